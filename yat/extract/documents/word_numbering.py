"""Works out the numbers that Word puts before list items and headings, which are not stored with their text."""

import re
from collections import defaultdict

from yat.extract.documents.archive import Element
from yat.extract.maths.office_math import value_of
from yat.text.numerals import item_mark

_LEVELS = 9
_KINDS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


class WordNumbering:
    def __init__(self, definitions: Element | None) -> None:
        found = [] if definitions is None else list(definitions)
        self._abstract = {_id_of(part): part for part in found if str(part.tag).endswith("}abstractNum")}
        self._lists = {_id_of(part): part for part in found if str(part.tag).endswith("}num")}
        self._counts = defaultdict[str, dict[int, int]](dict)  # lists of one definition count on from one another
        self._begun: set[tuple[str, int]] = set()

    def next_mark(self, list_id: str, depth: int) -> str:
        """Empty for a bullet, and for what is in no list."""
        if (own := self._lists.get(list_id)) is None or not 0 <= depth < _LEVELS:
            return ""
        counts, level = self._counts[value_of(own.find("{*}abstractNumId"))], self._level(own, depth)
        restart = _at(own, "lvlOverride", depth, "startOverride") if (list_id, depth) not in self._begun else None
        first = _number(value_of(restart if restart is not None else _find(level, "start")))
        counts[depth] = counts[depth] + 1 if depth in counts and restart is None else first
        for deeper in range(depth + 1, _LEVELS):
            counts.pop(deeper, None)
        self._begun.add((list_id, depth))
        if value_of(_find(level, "numFmt")) in ("bullet", "none", ""):
            return ""

        def written(place: re.Match[str]) -> str:
            outer = int(place[1]) - 1
            form = value_of(_find(self._level(own, outer), "numFmt"))
            return item_mark(counts.get(outer, 1), _KINDS.get(form, ""))

        return re.sub(r"%([1-9])", written, value_of(_find(level, "lvlText")))[:40]

    def _level(self, own: Element, depth: int) -> Element | None:
        if (overriding := _at(own, "lvlOverride", depth, "lvl")) is not None:
            return overriding
        abstract = self._abstract.get(value_of(own.find("{*}abstractNumId")))
        return None if abstract is None else _at(abstract, "lvl", depth)


def _id_of(element: Element) -> str:
    return next((value for key, value in element.items() if re.search(r"\}(?:abstractNumId|numId|ilvl)$", key)), "")


def _at(holder: Element, tag: str, depth: int, inner: str = "") -> Element | None:
    found = next((part for part in holder.iterfind(f"{{*}}{tag}") if _id_of(part) == str(depth)), None)
    return _find(found, inner) if inner else found


def _find(element: Element | None, tag: str) -> Element | None:
    return None if element is None else element.find(f"{{*}}{tag}")


def _number(text: str) -> int:
    return int(text) if re.fullmatch(r"\d{1,6}", text, re.ASCII) else 1
