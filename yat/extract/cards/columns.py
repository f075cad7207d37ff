"""Tells which columns of a table are the front and the back of cards, or why it holds none."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from yat.errors import NothingToRead
from yat.text.dictionary import is_noun

_NAMES = {
    "front": r"front(?: side| text)?|side (?:1|a)|questions?|q|terms?|(?:key ?)?words?|prompt|concept|phrase"
    r"|vocab(?:ulary)?|frage|begriff|vorderseite|wort|recto|terme|mot|pregunta|término|palabra|вопрос|термин|слово|问题|单词|正面",
    "back": r"back(?: side| text)?|side (?:2|b)|answers?|a|definitions?|meanings?|translations?|response"
    r"|antwort|bedeutung|rückseite|übersetzung|verso|réponse|définition|traduction|respuesta|definición|traducción"
    r"|significado|ответ|определение|перевод|答案|释义|背面",
    "language": r"english|french|german|spanish|italian|portuguese|dutch|russian|polish|latin|greek|arabic|hebrew"
    r"|turkish|chinese|japanese|korean|hindi|deutsch|englisch|français|anglais|español|inglés|italiano",
    "hint": r"hints?",
    "chapter": r"deck|chapter|topic|unit|lesson|category",
    "unused": r"tags?|(?:card )?id|no\.?|#",
}
_NUMBER = re.compile(r"[-+−$€£]?[\d.,:/ eE+-]*\d[\d.,:/ TZ+-]*%?|n/?a|nan|null|true|false", re.IGNORECASE)
_NUMBER_CHARS = 40
_MOST, _FEW = 0.8, 0.25
_WIDEST = 4  # columns, where no header says which are the card
_SAMPLE, _ABOVE_A_HEADER = 200, 6  # rows


class Columns(NamedTuple):
    front: int
    back: int
    extra: Sequence[int] = ()
    hint: int | None = None
    chapter: int | None = None
    has_header: bool = False
    is_guess: bool = False  # that the first row is a header


def from_header_on(rows: list[list[str]]) -> list[list[str]]:
    """A sheet may have a title, or a few notes, above the row that names its columns."""
    headers = (
        place for place, row in enumerate(rows[:_ABOVE_A_HEADER]) if _by_header(dict(enumerate(map(_role_of, row))))
    )
    return rows[next(headers, 0) :]


def columns_of(rows: Sequence[Sequence[str]], places: Sequence[int]) -> Columns:
    """Of those `places`. Raises NothingToRead for a table of data."""
    named = {place: _role_of(rows[0][place]) for place in places if place < len(rows[0])}
    if columns := _by_header(named):
        return columns
    if len(places) > 2 and _counts_rows([row[places[0]] for row in rows[1:_SAMPLE]]):
        places = places[1:]
    cells = [
        [row[place].strip() for row in rows[1:_SAMPLE] if place < len(row) and row[place].strip()] for place in places
    ]
    numeric = [
        bool(some) and sum(bool(_NUMBER.fullmatch(cell[:_NUMBER_CHARS])) for cell in some) > _MOST * len(some)
        for some in cells
    ]
    has_header = _is_header(rows, places, numeric)
    if all(numeric[:2]) or sum(numeric) > 1:
        raise _no_cards("it is a table of numbers")
    if len(places) > _WIDEST or (len(places) > 2 and (has_header or any(numeric))):
        raise _no_cards(f"it is a table of {len(places)} columns")
    if has_header and named[places[1]] in ("chapter", "unused"):
        raise _no_cards(f"it is a list with a column of “{rows[0][places[1]].strip()}”")
    if len(cells[0]) > _WIDEST and len(set(cells[0])) < len(cells[0]) / 2:
        raise _no_cards("it is a table whose first column repeats itself")
    return Columns(places[0], places[1], places[2:], has_header=has_header, is_guess=has_header)


def _no_cards(cause: str) -> NothingToRead:
    return NothingToRead(f"{cause}, and not flashcards. To have it read as cards, head two columns Front and Back.")


def _role_of(name: str) -> str:
    return next((role for role, names in _NAMES.items() if re.fullmatch(names, name.strip(" :*"), re.IGNORECASE)), "")


def _by_header(named: dict[int, str]) -> Columns | None:
    def first(*roles: str, but: int | None = None) -> int | None:
        return next((place for role in roles for place, own in named.items() if own == role and place != but), None)

    front = first("front", "language")
    back = first("back", "language", but=front)
    if front is None or back is None:
        return None
    extra = [
        place
        for place, role in named.items()
        if place not in (front, back) and role not in ("hint", "chapter", "unused")
    ]
    return Columns(front, back, extra, first("hint"), first("chapter"), has_header=True)


def _counts_rows(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and any(cells == [str(start + n) for n in range(len(cells))] for start in (0, 1, 2))


def _is_header(rows: Sequence[Sequence[str]], places: Sequence[int], numeric: Sequence[bool]) -> bool:
    """Whether the first row is unlike the rest: a word over numbers, or everyday nouns, as in "Country, Capital"."""

    def names_things(row: Sequence[str]) -> bool:
        cells = [row[place].strip() if place < len(row) else "" for place in places]
        return all(
            len(parts := re.split("[ _]", cell)) <= 2 and (is_noun(parts[-1].lower()) or _role_of(cell))
            for cell in cells
        )

    first = [rows[0][place].strip() if place < len(rows[0]) else "" for place in places]
    if len(rows) < 3 or not all(first):
        return False
    if any(is_numeric and not re.search(r"\d", cell) for is_numeric, cell in zip(numeric, first, strict=True)):
        return True
    is_marked = len(places) > 2 or all(cell[0].isupper() for cell in first)
    others = rows[1:_SAMPLE]
    return is_marked and names_things(rows[0]) and sum(map(names_things, others)) <= _FEW * len(others)
