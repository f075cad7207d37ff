"""What would show a sub-task done, which connector holds it, and does the work that it found show it?"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from yat.reading.tokens import content_terms, search_terms, shorten
from yat.records.kinds import EvidenceVerdict

_ITEM = r"[\w/'’-]+(?: (?!and\b)[\w/'’-]+){0,2}"
_LIST = re.compile(rf"{_ITEM}(?:, {_ITEM})*,? and {_ITEM}")
_ARTICLE = re.compile(r"\b(?:an?|the) ", re.IGNORECASE)
_NAMED = re.compile(r"`([^`]+)`|[“\"]([^”\"]+)[”\"]|(?<![\w/])(/[\w/-]+)")
_ABOUT_ROUTES = re.compile(r"\b(?:routes?|endpoints?)\b", re.IGNORECASE)
_SERVES_A_PATH = re.compile(r"""["'`][^"'`\s]*/""")
_JOINTS = re.compile(r"_|(?<=[a-z0-9])(?=[A-Z])")
# Words that the work itself need not hold. GET is what a route serves unless it says otherwise.
_KINDS_OF_WORK = set(search_terms("get route endpoint page screen frame section chapter function file work exist"))


class Piece(NamedTuple):
    name: str
    text: str
    is_empty: bool


class Sighting(NamedTuple):
    expected: str
    is_shown: bool
    where: str  # where it was seen, or the nearest thing to it


def expected_by(wording: str) -> list[str]:
    """The things that a sub-task's own words name or list. It gives none rather than guess."""
    named = ["".join(groups) for groups in _NAMED.findall(wording)]
    listed = _LIST.search(_NAMED.sub(lambda found: "/" if found[3] else "|", wording))
    return list(dict.fromkeys([*(_items_of(listed[0]) if listed else ()), *named]))


def _items_of(listed: str) -> list[str]:
    """The first and last items run into the sentence around them, so they are cut to the length of the others."""
    first, *between, last = (_ARTICLE.sub("", item).split() for item in re.split(r",? and |, ", listed))
    size = min(map(len, between), default=1) or 1
    items = [" ".join(item) for item in (first[-size:], *between, last[:size]) if item]
    is_of_things = between or all(item.endswith("s") for item in items)  # and not "written and pushed"
    return items if is_of_things and len(items) > 1 else []


def holder_of(wording: str, holds: Mapping[str, Sequence[str]]) -> str | None:
    """Of the connectors that are set up, the one whose words fit best. One that is alone needs no fit."""
    terms = set(search_terms(wording))
    fits = {name: len(terms.intersection(search_terms(" ".join(words)))) for name, words in holds.items()}
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and (fits[best] or len(fits) == 1) else None


def sightings(expected: Iterable[str], pieces: Sequence[Piece], wording: str) -> list[Sighting]:
    """A route is shown by a file named for it or a line with its path. A variable of that name is only a mention."""
    needs_path = bool(_ABOUT_ROUTES.search(wording))
    return [_sighting(thing, pieces, needs_path=needs_path or "/" in thing) for thing in expected]


def _sighting(thing: str, pieces: Sequence[Piece], *, needs_path: bool) -> Sighting:
    terms = set(content_terms(_JOINTS.sub(" ", thing)))
    wanted = terms - _KINDS_OF_WORK or terms or _terms(thing)
    nearest = ""
    for piece in sorted(pieces, key=lambda piece: (not wanted <= _terms(piece.name), piece.is_empty)) if wanted else ():
        rest = wanted - _terms(piece.name)
        if not rest:
            return Sighting(thing, not piece.is_empty, piece.name + " is empty" * piece.is_empty)
        starts = [term[:3] for term in rest]  # spares the stemmer nearly every line
        for line in piece.text.splitlines() if not piece.is_empty else ():
            if all(start in line.casefold() for start in starts) and rest <= _terms(line):
                if not needs_path or _SERVES_A_PATH.search(line):
                    return Sighting(thing, True, f"{piece.name}: {shorten(line, 60)}")
                nearest = nearest or f"only mentioned in {piece.name}"
    return Sighting(thing, False, nearest)


def _terms(text: str) -> set[str]:
    return set(search_terms(_JOINTS.sub(" ", text)))


def verdict_on(seen: Sequence[Sighting], pieces: Sequence[Piece], *, is_complete: bool) -> EvidenceVerdict:
    """What was not found in a part of the work may be in the rest."""
    shown = sum(sighting.is_shown for sighting in seen)
    if seen and shown == len(seen):
        return "shown"
    if not seen and any(not piece.is_empty for piece in pieces):
        return "unclear"
    return "could_not_check" if not is_complete else "partly" if shown else "not_shown"
