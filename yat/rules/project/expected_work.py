"""Reads from a sub-task's wording what would show it done, and which connector would hold that work."""

import re
from collections.abc import Mapping, Sequence

from yat.rules.project.web_routes import METHODS
from yat.text.patterns import regex
from yat.text.tokens import search_terms

_ITEM = r"[\w/'’-]+(?: (?!and\b)[\w/'’-]+){0,2}"
_LIST = regex(rf"(?<![\w/'’-]){_ITEM}(?:, {_ITEM})*,? and {_ITEM}")
_ARTICLE = regex(r"\b(?:an?|the) ", re.IGNORECASE)
_METHOD = regex(rf"\b(?:{'|'.join(METHODS)})\b")
_METHODS = rf"(?:{_METHOD.pattern}(?:,? (?:and|or|on|to|for) |, |/(?=[A-Z])| ))*"
_NAMED = regex(rf"({_METHODS})(?:`([^`]+)`|[“\"]([^”\"]+)[”\"]|(?<![\w/])(/(?:[\w/{{}}<>-]|:\w)+))")
_QUALITY = regex(r"\w{3,}[^e]ed")  # "tested, documented and deployed" lists nothing that a file would hold


def expected_by(wording: str) -> list[str]:
    """The things that a sub-task's own words name or list. It gives none rather than guess."""
    named = [
        f"{method} {''.join(thing)}".strip()
        for methods, *thing in _NAMED.findall(wording)
        for method in _METHOD.findall(methods) or [""]
    ]
    listed = _LIST.search(_NAMED.sub("|", wording))
    return list(dict.fromkeys([*(_items_of(listed[0]) if listed else ()), *named]))


def _items_of(listed: str) -> list[str]:
    """The first and last items run into the sentence around them, so they are cut to the length of the others."""
    first, *between, last = (_ARTICLE.sub("", item).split() for item in re.split(r",? and |, ", listed))
    size = min(map(len, between), default=1) or 1
    items = [" ".join(item) for item in (first[-size:], *between, last[:size]) if item]
    is_of_things = between or all(item.endswith("s") for item in items)  # and not "written and pushed"
    return items if is_of_things and len(items) > 1 and not any(map(_QUALITY.fullmatch, items)) else []


def holder_of(wording: str, holds: Mapping[str, Sequence[str]]) -> str | None:
    """The name of the connector whose words fit the wording best. If only one is set up, it needs no fit."""
    terms = set(search_terms(wording))
    fits = {name: len(terms.intersection(search_terms(" ".join(words)))) for name, words in holds.items()}
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and (fits[best] or len(fits) == 1) else None
