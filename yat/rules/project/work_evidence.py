"""Decides whether the work that a connector found shows each thing that a sub-task names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from yat.records.kinds import EvidenceVerdict
from yat.rules.project.web_routes import METHODS, WebRoute, declared_in, is_test_file, with_parameters_named
from yat.text.patterns import regex
from yat.text.tokens import content_terms, search_terms, shorten

_ABOUT_ROUTES = regex(r"\b(?:routes?|endpoints?)\b", re.IGNORECASE)
_ABOUT_AN_API = regex(r"\bapi\b", re.IGNORECASE)
_ABOUT_TESTS = regex(r"\btests? (?:for|of|cover)|^(?:test|(?:write|add) (?:\w+ )?tests)\b", re.IGNORECASE)
_IS_A_PATH = regex(r"(?:^|\s)/")
_JOINTS = regex(r"_|(?<=[a-z0-9])(?=[A-Z])")
_PARTICLES = regex(r"\b(log|sign|check|set|look|back)[ -](in|out|up|on|off)\b", re.IGNORECASE)
# Words that the work itself need not hold.
_KINDS_OF_WORK = set(search_terms("get route endpoint page screen frame section chapter function file work exist"))


class WorkItem(NamedTuple):
    name: str
    text: str
    is_empty: bool
    code: str = ""  # of a source file, all of it and not only what is new


class WorkMatch(NamedTuple):
    expected: str
    is_shown: bool
    where: str  # where it was seen, or the nearest thing to it


def find_in_work(expected: Sequence[str], items: Sequence[WorkItem], wording: str) -> list[WorkMatch]:
    """Where the work shows each expected thing. A route needs its declaration, and not just its name."""
    has_code = any(item.code for item in items)
    if has_code and _ABOUT_TESTS.search(wording):
        return [_by_words(thing, [item for item in items if is_test_file(item.name)]) for thing in expected]
    served = [item for item in items if not is_test_file(item.name)]
    routes = [(item.name, route) for item in served for route in declared_in(item.name, item.code)]
    as_routes = [_as_route(thing, routes, items) for thing in expected]
    is_an_api = _ABOUT_AN_API.search(wording) and any(seen.is_shown for seen in as_routes)
    are_routes = is_an_api or _ABOUT_ROUTES.search(wording)
    return [
        seen if has_code and (are_routes or _IS_A_PATH.search(thing)) else _by_words(thing, items)
        for thing, seen in zip(expected, as_routes, strict=True)
    ]


def _as_route(thing: str, routes: Sequence[tuple[str, WebRoute]], items: Sequence[WorkItem]) -> WorkMatch:
    methods = {word for word in thing.split() if word in METHODS}
    path = " ".join(word for word in thing.split() if word not in METHODS)
    wanted, nearest = _wanted(with_parameters_named(path)), ""
    for file, route in routes if wanted or methods else ():
        if wanted <= _terms(route.path):
            if methods <= route.methods:
                return WorkMatch(thing, True, f"{file}: {shorten(route.line, 60)}")
            nearest = nearest or f"{file} has it for {', '.join(sorted(route.methods))}"
    mention = _by_words(path, items)
    return WorkMatch(thing, False, nearest or (mention.where and f"no such route in {mention.where.split(': ')[0]}"))


def _by_words(thing: str, items: Sequence[WorkItem]) -> WorkMatch:
    wanted = _wanted(thing)
    for item in sorted(items, key=lambda item: (not wanted <= _terms(item.name), item.is_empty)) if wanted else ():
        rest = wanted - _terms(item.name)
        if not rest:
            return WorkMatch(thing, not item.is_empty, item.name + ": empty" * item.is_empty)
        starts = [term[:3] for term in rest]  # spares the stemmer nearly every line
        for line in item.text.splitlines() if not item.is_empty else ():
            if all(start in line.casefold() for start in starts) and rest <= _terms(line):
                return WorkMatch(thing, True, f"{item.name}: {shorten(line, 60)}")
    return WorkMatch(thing, False, "")


def _wanted(thing: str) -> set[str]:
    terms = set(content_terms(_in_words(thing)))
    return terms - _KINDS_OF_WORK or terms or _terms(thing)


def _terms(text: str) -> set[str]:
    return set(search_terms(_in_words(text)))


def _in_words(text: str) -> str:
    """`parseDate` is two words, and "log in" is one."""
    return _PARTICLES.sub(r"\1\2", _JOINTS.sub(" ", text))


def verdict_on(seen: Sequence[WorkMatch], items: Sequence[WorkItem], *, is_complete: bool) -> EvidenceVerdict:
    """The verdict of a check. Unless `is_complete`, what was not found may be in the rest of the work."""
    shown = sum(sighting.is_shown for sighting in seen)
    if seen and shown == len(seen):
        return "shown"
    if not seen and any(not item.is_empty for item in items):
        return "unclear"
    return "could_not_check" if not is_complete else "partly" if shown else "not_shown"
