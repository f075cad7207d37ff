"""Is a phrase really on a page? And which part of a page speaks of a query?"""

import re

from yat.errors import YatError
from yat.reading.document import clean
from yat.reading.tokens import LETTER, search_terms, sentence_spans, shorten, whole_words

MAX_PHRASE_CHARS = 2000
MAX_SENTENCES = 3
_SENTENCE_CHARS = 400  # code and tables have no full stops to end a "sentence"
_SNIPPET_CHARS = 280

_PIECE = re.compile(rf"(\s*)(?:({LETTER}+)|(\S))")
_QUOTES = "\"'‘’“”„‚«»"
_DASHES = "-‐‑–—−"


def find_phrase(text: str, phrase: str) -> tuple[int, int] | None:
    """Line breaks, case, the style of quotes and dashes, and hyphenation may differ. A word may not."""
    if len(phrase) > MAX_PHRASE_CHARS:
        raise YatError(f"That phrase is too long to be a quote. The limit is {MAX_PHRASE_CHARS} characters.")
    phrase = re.sub(r"(?<=\w)-[ \t]*\r?\n\s*", "-", phrase).replace("`", "")
    pieces = _PIECE.findall(clean(phrase).strip())
    if not any(character.isalnum() for character in phrase):
        return None
    pattern, after_word = "", False
    for (space, word, mark), following in zip(pieces, [*pieces[1:], (" ", "", "")], strict=True):
        if pattern:
            pattern += r"[\s`]+" if word and after_word else r"[\s`]*"
        if word:
            pattern += (r"(?:-\s*)?" if word.isalpha() else "").join(map(re.escape, word))
        elif mark in _DASHES:
            inside_word = after_word and not space and not following[0] and following[1].isalpha()
            pattern += f"[{_DASHES}]" + "?" * inside_word
        else:
            pattern += f"[{_QUOTES}]" if mark in _QUOTES else re.escape(mark)
        after_word = bool(word)
    return next((match.span() for match in whole_words(pattern, text)), None)


def quote(text: str, phrase: str) -> str | None:
    """The sentences that hold the phrase, three at most, or None if it is not there."""
    found = find_phrase(text, phrase)
    if not found:
        return None
    spans = [(start, end) for start, end in sentence_spans(text) if start < found[1] and end > found[0]]
    start, end = spans[0][0], spans[:MAX_SENTENCES][-1][1]
    return text[max(start, found[0] - _SENTENCE_CHARS) : min(end, found[1] + _SENTENCE_CHARS)].strip()


def best_snippet(text: str, weights: dict[str, float]) -> tuple[float, str]:
    """The weight of the query terms in the best sentence, and the text from that sentence on."""
    scored = [
        (sum(weights.get(term, 0) for term in set(search_terms(text[start:end]))), start)
        for start, end in sentence_spans(text)
    ]
    weight, start = max(scored, key=lambda item: item[0], default=(0, 0))
    return weight, shorten(text[start : start + 2 * _SNIPPET_CHARS], _SNIPPET_CHARS)
