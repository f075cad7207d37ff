"""Reads the direction that follows a quantity, as in "12 m/s north" and "25° S of E"."""

import re
from fractions import Fraction

_COMPASS = {"north": 0, "east": 90, "south": 180, "west": 270}
_OPPOSED = (
    ("up", "down"),
    ("right", "left"),
    ("forward", "backward"),
    ("above", "below"),
    ("north", "south"),
    ("east", "west"),
)
_NAMES = {name[0]: name for name in _COMPASS}
_DIRECTION = re.compile(
    rf"\b(?:(?i:({'|'.join(name for pair in _OPPOSED for name in pair)})(?:ward)?s?|(north|south)-?(east|west)"
    r"|([nsew]) of ([nsew]))|([NSEW])([EW])?)\b"
)
NEGATIVE = frozenset(pair[1] for pair in _OPPOSED)


def directions_in(text: str) -> tuple[tuple[str, ...], str]:
    """Its words of direction, and the text without them."""
    found = [part.lower() for match in _DIRECTION.finditer(text) for part in match.groups() if part]
    return tuple(_NAMES.get(name, name) for name in found), _DIRECTION.sub(" ", text)


def are_opposed(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether they cannot be one direction. Up and north may be."""
    is_on_compass = bool(one and other) and {*one, *other} <= _COMPASS.keys() and set(one) != set(other)
    return is_on_compass or any({*one} & {a} and {*other} & {b} for pair in _OPPOSED for a, b in (pair, pair[::-1]))


def from_other_axis(degrees: Fraction, said: tuple[str, ...], keyed: tuple[str, ...]) -> Fraction | None:
    """26.5° east of south is 63.5° south of east. None unless the two name the same quarter from different sides."""
    is_turned = len(said) == 2 and said == keyed[::-1] != keyed and set(said) <= _COMPASS.keys()
    return 90 - degrees if is_turned else None
