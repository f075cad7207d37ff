"""Reads the direction that follows a quantity, as in "12 m/s north" and "25° S of E"."""

from fractions import Fraction

from yat.text.patterns import regex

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
_DIRECTION = regex(
    rf"\b(?:(?i:({'|'.join(name for pair in _OPPOSED for name in pair)})(?:ward)?s?|(north|south)-?(east|west)"
    r"|([nsew]) of ([nsew]))|([NSEW])([EW])?)\b"
)
_OPPOSITE = {one: other for pair in _OPPOSED for one, other in (pair, pair[::-1])}
_WAY, _SIGN = rf"(?P<way>{'|'.join(_OPPOSITE)})(?:ward)?s?", "(?P<sign>positive|negative)"
_CONVENTIONS = (
    regex(rf"\b{_WAY}(?: direction)? (?:(?:is|as|to|be|being|taken|chosen|the) ){{0,5}}{_SIGN}\b"),
    regex(rf"\b{_SIGN}(?: direction)? (?:is|as|to be) (?:to the )?{_WAY}\b"),
)


def directions_in(text: str) -> tuple[tuple[str, ...], str]:
    """Its words of direction, and the text without them."""
    found = [part.lower() for match in _DIRECTION.finditer(text) for part in match.groups() if part]
    return tuple(_NAMES.get(name, name) for name in found), _DIRECTION.sub(" ", text)


def said_to_be_negative(text: str) -> set[str]:
    """The directions that it gives a minus sign, by "west is negative" or by "take east to be positive"."""
    found = (match for pattern in _CONVENTIONS for match in pattern.finditer(text.lower()))
    return {match["way"] if match["sign"] == "negative" else _OPPOSITE[match["way"]] for match in found}


def are_negative(said: tuple[str, ...], stated: set[str]) -> bool:
    """By what is `stated`, or else by custom."""
    return set(said) <= (stated | {pair[1] for pair in _OPPOSED}) - {_OPPOSITE[way] for way in stated}


def are_opposed(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether they cannot be one direction. Up and north may be."""
    is_on_compass = bool(one and other) and {*one, *other} <= _COMPASS.keys() and set(one) != set(other)
    return is_on_compass or any({*one} & {a} and {*other} & {b} for pair in _OPPOSED for a, b in (pair, pair[::-1]))


def from_other_axis(degrees: Fraction, said: tuple[str, ...], keyed: tuple[str, ...]) -> Fraction | None:
    """26.5° east of south is 63.5° south of east. None unless the two name the same quarter from different sides."""
    is_turned = len(said) == 2 and said == keyed[::-1] != keyed and set(said) <= _COMPASS.keys()
    return 90 - degrees if is_turned else None
