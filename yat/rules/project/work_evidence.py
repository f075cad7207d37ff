"""Does the work that a connector found show what a sub-task names?"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from yat.records.kinds import EvidenceVerdict
from yat.rules.project.web_routes import METHODS, Route, declared_in, is_test_file, with_parameters_named
from yat.text.tokens import content_terms, search_terms, shorten

_ABOUT_ROUTES = re.compile(r"\b(?:routes?|endpoints?)\b", re.IGNORECASE)
_ABOUT_AN_API = re.compile(r"\bapi\b", re.IGNORECASE)
_ABOUT_TESTS = re.compile(r"\btests? (?:for|of|cover)|^(?:test|(?:write|add) (?:\w+ )?tests)\b", re.IGNORECASE)
_IS_A_PATH = re.compile(r"(?:^|\s)/")
_JOINTS = re.compile(r"_|(?<=[a-z0-9])(?=[A-Z])")
_PARTICLES = re.compile(r"\b(log|sign|check|set|look|back)[ -](in|out|up|on|off)\b", re.IGNORECASE)
# Words that the work itself need not hold.
_KINDS_OF_WORK = set(search_terms("get route endpoint page screen frame section chapter function file work exist"))


class Piece(NamedTuple):
    name: str
    text: str
    is_empty: bool
    code: str = ""  # of a source file, all of it and not only what is new


class Sighting(NamedTuple):
    expected: str
    is_shown: bool
    where: str  # where it was seen, or the nearest thing to it


def sightings(expected: Sequence[str], pieces: Sequence[Piece], wording: str) -> list[Sighting]:
    """In code, only its declaration shows a route. A model, a variable or an empty router of that name does not."""
    has_code = any(piece.code for piece in pieces)
    if has_code and _ABOUT_TESTS.search(wording):
        return [_by_words(thing, [piece for piece in pieces if is_test_file(piece.name)]) for thing in expected]
    served = [piece for piece in pieces if not is_test_file(piece.name)]
    routes = [(piece.name, route) for piece in served for route in declared_in(piece.name, piece.code)]
    as_routes = [_as_route(thing, routes, pieces) for thing in expected]
    is_an_api = _ABOUT_AN_API.search(wording) and any(seen.is_shown for seen in as_routes)
    are_routes = is_an_api or _ABOUT_ROUTES.search(wording)
    return [
        seen if has_code and (are_routes or _IS_A_PATH.search(thing)) else _by_words(thing, pieces)
        for thing, seen in zip(expected, as_routes, strict=True)
    ]


def _as_route(thing: str, routes: Sequence[tuple[str, Route]], pieces: Sequence[Piece]) -> Sighting:
    methods = {word for word in thing.split() if word in METHODS}
    path = " ".join(word for word in thing.split() if word not in METHODS)
    wanted, nearest = _wanted(with_parameters_named(path)), ""
    for file, route in routes if wanted or methods else ():
        if wanted <= _terms(route.path):
            if methods <= route.methods:
                return Sighting(thing, True, f"{file}: {shorten(route.line, 60)}")
            nearest = nearest or f"{file} has it for {', '.join(sorted(route.methods))}"
    mention = _by_words(path, pieces)
    return Sighting(thing, False, nearest or (mention.where and f"no such route in {mention.where.split(': ')[0]}"))


def _by_words(thing: str, pieces: Sequence[Piece]) -> Sighting:
    wanted = _wanted(thing)
    for piece in sorted(pieces, key=lambda piece: (not wanted <= _terms(piece.name), piece.is_empty)) if wanted else ():
        rest = wanted - _terms(piece.name)
        if not rest:
            return Sighting(thing, not piece.is_empty, piece.name + ": empty" * piece.is_empty)
        starts = [term[:3] for term in rest]  # spares the stemmer nearly every line
        for line in piece.text.splitlines() if not piece.is_empty else ():
            if all(start in line.casefold() for start in starts) and rest <= _terms(line):
                return Sighting(thing, True, f"{piece.name}: {shorten(line, 60)}")
    return Sighting(thing, False, "")


def _wanted(thing: str) -> set[str]:
    terms = set(content_terms(_in_words(thing)))
    return terms - _KINDS_OF_WORK or terms or _terms(thing)


def _terms(text: str) -> set[str]:
    return set(search_terms(_in_words(text)))


def _in_words(text: str) -> str:
    """`parseDate` is two words, and "log in" is one."""
    return _PARTICLES.sub(r"\1\2", _JOINTS.sub(" ", text))


def verdict_on(seen: Sequence[Sighting], pieces: Sequence[Piece], *, is_complete: bool) -> EvidenceVerdict:
    """What was not found in a part of the work may be in the rest."""
    shown = sum(sighting.is_shown for sighting in seen)
    if seen and shown == len(seen):
        return "shown"
    if not seen and any(not piece.is_empty for piece in pieces):
        return "unclear"
    return "could_not_check" if not is_complete else "partly" if shown else "not_shown"
