"""Detects what turns a meaning around while leaving most of its letters: a denial, or a word's opposite."""

import re

from yat.rules.grading.numbers import plain
from yat.text.patterns import regex
from yat.text.tokens import search_terms, stems

_DENIAL = regex(
    r"\b(?:not|no|never|non|neither|nor|without|other than|nicht|keine?"
    r"|can(?:no)?t|(?:is|are|was|do|does|did)nt)\b|n't\b"
)
# Words that make a value into a bound, or into another value.
_QUALIFIER = regex(
    r"\b(?:(?:more|less|greater|fewer|bigger|smaller) than|at (?:least|most)|(?:over|under|above|below|up to)(?= \W?\d)"
    r"|twice|double|half(?= of| \d)|times(?= [\w(])|plus(?! or)|(?<=\w )(?<!or )minus|minus(?= [a-z(])"
    r"|divided|root|dozens?|(?<=\d )(?:hundred|thousand|million|third|quarter|tenth|halve)s"
    r"|(?<=\d )(?:squared|cubed)|(?<=\b[a-z] )(?<!/s )(?<![\d ]m )(?:squared|cubed)|factorial|except|wrong)\b"
)
_DENYING_PREFIXES = ("a", "an", "anti", "de", "dis", "il", "im", "in", "ir", "non", "un")
_OPPOSED_PREFIXES = """endo/exo hyper/hypo homo/hetero inter/intra intra/extra micro/macro in/ex im/ex in/de in/out
    en/de pre/post sub/super over/under up/down min/max ab/ad af/ef as/des con/di"""
# The two ends of everyday scales.
_SCALES = """high/low; big large/small; long/short; fast quick/slow; hot warm/cold cool; heavy/light; strong/weak;
    hard/soft; tight/loose; loud/quiet; thick/thin; wide/narrow; near close/far; wet/dry; early/late; more/less few;
    rise increase/fall decrease; up/down; left/right; north/south; east/west; positive/negative; same/different;
    open/closed; true/false; attract/repel; before/after; above/below; inside/outside"""


def _forms(bases: str) -> frozenset[str]:
    endings = ("", "er", "est")
    roots = [(base, root) for base in bases.split() for root in (base.rstrip("e"), base + base[-1], base[:-1] + "i")]
    return frozenset(stems([root + ending if ending else base for base, root in roots for ending in endings]))


_ENDS = [tuple(map(_forms, scale.split("/"))) for scale in _SCALES.split(";")]
_PREFIX_PAIRS = [tuple(pair.split("/")) for pair in _OPPOSED_PREFIXES.split()] + [("", p) for p in _DENYING_PREFIXES]


def denials(text: str) -> int:
    """How often a `plain` text says "not"."""
    return len(_DENIAL.findall(text))


def is_qualified(answer: str, besides: str = "") -> bool:
    """Whether it denies, bounds or changes a value, by a word that the text `besides` does not have."""
    answer, besides = plain(answer), plain(besides)
    return denials(answer) > denials(besides) or bool({*_QUALIFIER.findall(answer)} - {*_QUALIFIER.findall(besides)})


def opposed_by_prefix(one: str, other: str) -> bool:
    """Whether they are opposites as "endothermic" and "exothermic" are, or "mutable" and "immutable"."""
    return any(
        a.startswith(first) and len(a) > len(first) + 2 and b == second + a[len(first) :]
        for first, second in _PREFIX_PAIRS
        for a, b in ((one, other), (other, one))
    )


def reversals(said: set[str], wanted: set[str]) -> int:
    """On how many scales two sets of stems stand at opposite ends, and only there."""
    on_scales = sum(
        bool(wanted & one and said & other and not wanted & other and not said & one)
        for ends in _ENDS
        for one, other in (ends, ends[::-1])
    )
    return on_scales + sum(any(opposed_by_prefix(a, b) for a in said - wanted) for b in wanted - said)


def contradicts(one: str, other: str) -> bool:
    """Of two texts with much the same words: one denies the other, reverses it, or gives other figures."""
    one, other = plain(one), plain(other)
    return (
        denials(one) != denials(other)
        or re.findall(r"\d+", one) != re.findall(r"\d+", other)
        or reversals(set(search_terms(one)), set(search_terms(other))) > 0
    )
