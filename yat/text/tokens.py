"""Cuts text into words, stems and sentences, the same way in sources, queries and answers."""

import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence

import Stemmer

from yat.text.formulas.readable import readable
from yat.text.patterns import regex

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
# Combining marks are no letters to `\w`, and Indic scripts write their vowels with them.
_WORD = regex(r"\w[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]*(?:\+\+|#(?!\w))?")
_UNSPACED_RUN = regex(f"[{UNSPACED}]+")
LETTER = rf"[^\W{UNSPACED}]"  # of a script that puts spaces between its words
_INSIDE_WORD = regex(LETTER * 2)
_SENTENCE_END = regex(
    r"""(?<![.!?।])[.!?।]+["'”’“»)\]]*(?:(?<!\d\.)\d|[⁰¹²³⁴-⁹]{0,3})\s+(?![\sa-zäöüéèà])"""
    r"|[。！？]+[”」』）]*\s*|\n\n+"
)
_ABBREVIATION = regex(
    r"(?:(?<![\w/'’+#-])[^\W\d]|\b(?:cf|etc|vs|fig|eq|no|pp|mrs?|ms|dr|st|bzw|vgl|ca))\.$", re.IGNORECASE
)

STOP_WORDS = frozenset(
    """a about after all also an and any are as at be because been before but by can could did do does each for
    from had has have he her him his how i if in into is it its me more most my no nor not of on one only or other
    our she should so some such than that the their them then there these they this those to us very was we were
    what when where which while who whom why will with would you your""".split()  # noqa: SIM905
)

_stemmers = threading.local()  # a Stemmer must stay on one thread


def words(text: str) -> list[str]:
    """Lower-case words. Scripts without spaces are cut into overlapping pairs of characters."""
    text = readable(text)
    if text.isascii():
        return _WORD.findall(text.lower())
    text = unicodedata.normalize("NFKC", text).casefold()
    runs = _UNSPACED_RUN.findall(text)
    pairs = [run[start : start + 2] for run in runs for start in range(max(1, len(run) - 1))]
    return _WORD.findall(_UNSPACED_RUN.sub(" ", text)) + pairs


def lowered(text: str) -> str:
    """In lower case, with single spaces and straight apostrophes, as the patterns for messages expect it."""
    return " ".join(text.replace("’", "'").casefold().split())


def singular(word: str) -> str:
    """The same for a noun and its regular plural. A stemmer would also merge "compile" and "compiler"."""
    if len(word) <= 3:
        return word
    return re.sub(r"(?<=[sxz])es?$|(?<=[cs]h)es?$|(?<![su])s$", "", re.sub(r"ies$", "y", word))


def whole_words(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """The matches, in any case, that neither start nor end in the middle of a word."""
    compiled, position = re.compile(pattern, re.IGNORECASE), 0
    while (match := compiled.search(text, position)) and position < len(text):
        if any(edge and _INSIDE_WORD.match(text, edge - 1) for edge in match.span()):
            position = match.start() + 1
        else:
            yield match
            position = max(match.end(), position + 1)


def stems(unstemmed: list[str]) -> list[str]:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 50_000)
    return list(_stemmers.english.stemWords(unstemmed))


def search_terms(text: str) -> list[str]:
    """The stems of all its words. Stop words stay: in a programming book, people look for `if` and `while`."""
    return stems(words(text))


def content_terms(text: str) -> list[str]:
    """The stems of its words, without stop words."""
    return stems([word for word in words(text) if word not in STOP_WORDS])


def sentence_spans(text: str) -> list[tuple[int, int]]:
    spans, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        if "\n\n" in end[0] or not _ABBREVIATION.search(text[max(0, end.start() - 6) : end.start() + 1]):
            spans.append((start, end.start() + len(end[0].rstrip())))
            start = end.end()
    return [(start, end) for start, end in [*spans, (start, len(text.rstrip()))] if end > start]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’“»)]」』） ").endswith((".", "!", "?", ":", "。", "！", "？", "।"))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def some_of(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def shorten(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1].rsplit(" ", 1)[0] + "…"
