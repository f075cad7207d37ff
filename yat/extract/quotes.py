"""Finds a quoted phrase in a page's text, whatever its line breaks, case and punctuation style."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from yat.errors import YatError
from yat.text.cleaning import clean
from yat.text.formulas.readable import readable
from yat.text.formulas.spans import FORMULA
from yat.text.patterns import regex
from yat.text.tokens import UNSPACED, sentence_spans

MAX_PHRASE_CHARS = 2000
MAX_SENTENCES = 3
_SENTENCE_CHARS = 400  # code and tables have no full stops to end a "sentence"

_SAME = (
    dict.fromkeys("\"'‘’‛“”‟„‚«»‹›「」『』ʼ´′", "'")
    | dict.fromkeys("-‐‑‒–—―−", "-")
    | dict.fromkeys("`•\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\xad", "")
    | {"ˆ": "^", "˜": "~", "∼": "~", "∗": "*", "İ": "i", "。": ".", "、": ",", "″": "'"}
)
_CELL_GAP = "\0"  # stands for the bar between two cells of a table, which is not printed in the book
_GAP = f"[ {_CELL_GAP}]"
_TABLE_ROW = regex(r"^\| .* \|$", re.MULTILINE)
_TABLE_MARK = regex(r"(?<!\\)\||(?<=\| )---(?= \|)")
_POWER = regex("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")  # 10³ is not 103, and is typed as 10^3
_LINE_END_HYPHEN = regex(r"(?<=\w)[-‐‑\xad][ \t]*\r?\n\s*|\ufffe")
_UNSPACED = regex(f"[{UNSPACED}]")
_BROKEN = "(?:- *)?"
_PIECE = regex(r"( ?)(-+|'+|\d+(?:[.,]\d+)*|[^ ])")
_INSIDE_TOKEN = regex(r"(?<=\+)\+|(?<=[^\W\d]-)-(?= |$)|(?<=\d)[.,]\d|(?<=\d[.,])\d")
_AFTER_MINUS = regex(r"(?<=-)(?<![\w)-]-)\d")  # a match that started here would drop a number's sign


def find_phrase(text: str, phrase: str) -> tuple[int, int] | None:
    """The span of the phrase in the text. Line breaks, case, hyphenation, quotes and dashes may differ, but no word."""
    if len(phrase) > MAX_PHRASE_CHARS:
        raise YatError(f"That phrase is too long to be a quote. The limit is {MAX_PHRASE_CHARS} characters.")
    if not any(map(str.isalnum, phrase)):
        return None
    wanted = " ".join(
        _folded(clean(_LINE_END_HYPHEN.sub("-", phrase).replace("\r", " ").replace("\f", " ")))[0].split()
    )
    page, places = _folded(text, cells=True)
    if not wanted or _letters(wanted) not in _letters(page):  # far quicker than making the pattern
        return None
    for start, end in _matches(page, wanted):
        if not (_cuts_word(page, start) or _cuts_word(page, end) or _AFTER_MINUS.match(page, start)):
            last = FORMULA.match(text, places[end - 1])  # a formula is quoted whole
            return places[start], last.end() if last else places[end - 1] + 1
    return None


def _matches(page: str, wanted: str) -> Iterator[tuple[int, int]]:
    """Most quotes are there to the letter, and need no pattern, which takes milliseconds to make."""
    if (start := page.find(wanted)) >= 0:
        yield start, start + len(wanted)
    pattern, position = re.compile(_pattern(wanted)), 0
    while match := pattern.search(page, position):
        yield match.span()
        position = match.start() + 1


def quote(text: str, phrase: str) -> str | None:
    """The sentences that hold the phrase, three at most, or None if it is not there."""
    found = find_phrase(text, phrase)
    if not found:
        return None
    spans = [(start, end) for start, end in sentence_spans(text) if start < found[1] and end > found[0]]
    start, end = spans[0][0], spans[:MAX_SENTENCES][-1][1]
    return text[max(start, found[0] - _SENTENCE_CHARS) : min(end, found[1] + _SENTENCE_CHARS)].strip()


@lru_cache(maxsize=64)
def _folded(text: str, *, cells: bool = False) -> tuple[str, list[int]]:
    """The text without the differences that do not count, and the place in `text` of each character."""
    if cells:
        text = _TABLE_ROW.sub(lambda row: _TABLE_MARK.sub(lambda mark: _CELL_GAP * len(mark[0]), row[0]), text)
    parts = list(map(_fold, text))
    for found in _POWER.finditer(text):
        parts[found.start()] = "^" + parts[found.start()]
    for found in re.finditer(r"\\[$|]", text):
        parts[found.start()] = ""
    for found in FORMULA.finditer(text) if "$" in text else ():
        printed = "".join(map(_fold, _POWER.sub(r"^\g<0>", readable(found[0]))))
        parts[found.start() : found.end()] = [printed, *[""] * (len(found[0]) - 1)]
    return "".join(parts), [place for place, part in enumerate(parts) for _ in part]


@cache
def _fold(character: str) -> str:
    if character.isspace():
        return " "
    if character in _SAME:
        return _SAME[character]
    return "".join(_SAME.get(part, part) for part in unicodedata.normalize("NFKD", character).casefold())


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _is_letter(character: str) -> bool:
    """Of a script that puts spaces between its words. Accents and the vowel signs of Indic scripts count."""
    return bool(character) and unicodedata.category(character)[0] in "LM" and not _UNSPACED.match(character)


def _is_wordy(character: str) -> bool:
    return _is_letter(character) or character.isdigit() or character == "_"


def _pattern(phrase: str) -> str:
    """For a folded page. Spaces count between words and inside numbers, and nowhere else."""
    pattern, before = "", ""
    pieces = _PIECE.findall(phrase)
    for (space, piece), (next_space, following) in zip(pieces, [*pieces[1:], ("", " ")], strict=True):
        if piece == "-" and not space and _is_letter(before) and _is_letter(following[0]):
            pattern, before = pattern + "(?:- *|---?)?", ""  # the page may have one word, but not two
            continue
        if _is_wordy(before) and _is_wordy(piece[0]):
            pattern += f"{_GAP}+" if space else _BROKEN * (_is_letter(before) and _is_letter(piece[0]))
        elif before:
            pattern += f"{_GAP}*"
        if piece[0] == "-":
            # "--" is a typed dash between words, but an operator or an option next to anything else.
            is_dash = _is_letter(before) and _is_letter(following[0]) and bool(space) == bool(next_space)
            pattern += "-{1,3}" if is_dash else piece
        else:
            pattern += {"'": "'{1,6}+", "|": f"[|{_CELL_GAP}]"}.get(piece[0], re.escape(piece))
        before = piece[-1]
    return pattern


def _cuts_word(page: str, place: int) -> bool:
    """Does a match that starts or ends here take only a part of a word, a number or an operator?"""
    if _is_wordy(page[max(0, place - 1) : place]) and _is_wordy(page[place : place + 1]):
        return True
    return bool(_INSIDE_TOKEN.match(page, place))
