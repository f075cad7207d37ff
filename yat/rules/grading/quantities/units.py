"""Reads the unit that follows a number, and converts between units. pint takes a second to load, so it loads late."""

import re
import threading
from collections import Counter
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from yat.rules.grading import letter_case
from yat.text.dictionary import in_one_spelling, is_word
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, singular

_TOKEN = regex(r"\s*(°? ?[^\W\d_]+|[°/*·⋅()]|\^ ?\(?-?\d\)?|-?\d(?![\d.])|-(?=[^\W\d])|\S)")
_PHRASES = [
    (regex(pattern, re.IGNORECASE), unit)
    for pattern, unit in (
        (r"(?:°|deg(?:rees?)?) ?(?:c|celsius|centigrade)\b|\bcelsius\b", " degC"),
        (r"(?:°|deg(?:rees?)?) ?(?:f|fahrenheit)\b|\bfahrenheit\b", " degF"),
        (r"°|\bdegs?\b", " degree "),
        (r"\b([kc]?m)([sh])(?=\^?\(?-\d)", r"\1 \2"),  # ms⁻¹ is no millisecond
        (r"\bbpm\b", "beats/min"),
        (r"\blight[ -]years?\b", "ly"),
        (r"(?<=\w )(?:an?|each|every) (?=(?:second|minute|hour|day|year)\b)", "per "),
        (r"\bmillion (?:years|yrs?)\b", "Myr"),
    )
]
_ALIASES = {"My": "Myr", "y": "yr", "yrs": "yr", "hrs": "hr", "secs": "s", "mins": "min", "kmh": "kph", "kmph": "kph"}
_ALIASES |= {"rev": "turn", "revs": "turn", "kgs": "kg", "kms": "km", "kilos": "kg", "amps": "A", "Cal": "kcal"}
_POWERS = {"squared": 2, "cubed": 3}
_OF_LENGTH = {"square": 2, "sq": 2, "cubic": 3}
_LONE_LETTERS = "hdl"  # pint has many more, such as k and e for constants
_MOST_FACTORS = 6
_loading = threading.Lock()


class Unit(NamedTuple):
    factors: tuple[tuple[str, int], ...]  # by pint's name, with their powers
    per: tuple[str, ...]  # what else it is counted for each of, as in cells/human
    rest: str  # the words beside it


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def load() -> Any:
    """A front calls it from another thread while the learner thinks."""
    with _loading:
        return _registry()


@lru_cache(maxsize=1024)
def unit_in(tail: str, like: str = "") -> Unit:
    """The unit that opens the text. A symbol in the wrong case is read as in `like`, if it is no other unit."""
    tail = like if "/" in like and tail == like.upper() else tail
    tail = re.sub(r"^([CFcf])\b", r"°\1", tail) if re.match(r"° ?[CF]\b|K\b", like) else tail
    for pattern, instead in _PHRASES:
        tail = pattern.sub(instead, tail)
    factors, per, nouns = Counter[str](), list[str](), list[str]()
    sign, power, last, end, is_joined = 1, 1, ("", 0), 0, True
    for token in _TOKEN.finditer(tail):
        word = token[1].strip()
        if word in ("/", "per", "*", "·", "⋅", "-") or (word == "(" and sign < 0 and is_joined):
            sign, is_joined = -1 if word in ("/", "per") else sign, True
            continue
        if word in _OF_LENGTH:
            power = _OF_LENGTH[word]
        elif last[0] and (word in _POWERS or word[0] == "^" or (word[-1].isdigit() and token[0] == word)):
            factors[last[0]] += last[1] * ((_POWERS.get(word) or int(word.strip("^() "))) - 1) if word != "^" else 99
            last = "", 0
        elif word == ")" and "(" in tail[: token.start()]:
            pass
        elif (name := _name_of(word, tail[token.end() :], like)) and (is_joined or not _is_a_bearing(word, factors)):
            last = name, sign * power
            factors[name] += sign * power
            power = 1
        elif word.isalpha() and is_joined and (sign < 0 or re.match(r" ?(?:/|per\b)", tail[token.end() :])):
            (per if sign < 0 else nouns).append(singular(word.lower()))
        else:
            break
        end, is_joined = token.end(), False
    is_a_difference = len(factors) > 1 or set(factors.values()) != {1}  # the degrees of J/(g·°C) have no zero
    named = {f"delta_{name}" if is_a_difference and "degree_" in name else name: n for name, n in factors.items()}
    kept = tuple(sorted((name, n) for name, n in named.items() if n))
    return Unit(kept, tuple(per), " ".join([*nouns, tail[end:]])) if len(kept) <= _MOST_FACTORS else Unit((), (), tail)


def _is_a_bearing(word: str, before: Counter[str]) -> bool:
    """The N of "12 m/s N" and the S of "25° S of E"."""
    return word in ("N", "S", "E", "W") or "degree" in before


def _name_of(word: str, after: str, like: str) -> str:
    if word == "in":
        return "" if re.match(r" ?[^\W\d]", after) else "inch"
    if not word.isalpha() or word in STOP_WORDS:
        return ""
    for symbol in re.findall(r"[^\W\d_]+", like):
        is_recased = symbol != word and symbol.lower() == word.lower() and not letter_case.is_unit(word)
        if is_recased and (letter_case.is_same_unit(word, symbol) or (len(word) == 1 and word != "k")):
            word = symbol
    return _pints_name(_ALIASES.get(word, word)) or (_pints_name(word.lower()) if len(word) > 2 or word == "Kg" else "")


@lru_cache(maxsize=1024)
def _pints_name(word: str) -> str:
    """pint finds a unit in many a word: "pins" are picoinches, and "mass" is milliarcseconds."""
    if len(word) > 30 or (len(word) == 1 and not letter_case.is_unit(word) and word not in _LONE_LETTERS):
        return ""
    registry = load()
    for prefix, unit, plural in registry.parse_unit_name(word):
        if prefix and unit.startswith(("degree_", "decibel", "octave", "decade", "neper")):  # pint would raise
            continue
        is_spelt_out = (
            in_one_spelling(word.lower()).removesuffix("s").endswith(unit.rpartition("_")[2]) or word == "inches"
        )
        is_symbol = letter_case.is_unit(word) or not is_word(word.lower()) or not (prefix or plural)
        is_a_measure = registry.Unit(prefix + unit).dimensionality or unit in (
            "degree",
            "radian",
            "turn",
            "bit",
            "byte",
        )
        if (is_spelt_out or is_symbol) and is_a_measure:
            return str(prefix + unit)
    return ""


def converted(value: Fraction, unit: Unit, into: Unit) -> Fraction | None:
    """None if the two measure different things."""
    if unit.factors == into.factors:
        return value
    registry = load()
    import pint

    source, target = (registry.Unit(registry.UnitsContainer(dict(one.factors))) for one in (unit, into))
    if not source.dimensionality and _is_an_angle(unit) != _is_an_angle(into):
        return None
    try:
        return Fraction(f"{registry.Quantity(float(value), source).to(target).magnitude:.12g}")
    except (pint.PintError, OverflowError, ValueError):
        return None


def _is_an_angle(unit: Unit) -> bool:
    return any(name in ("degree", "radian", "turn") for name, _ in unit.factors)


def has_a_direction(unit: Unit) -> bool:
    """Whether its sign may depend on which way was called positive."""
    registry = load()
    return "[length]" in registry.Unit(registry.UnitsContainer(dict(unit.factors))).dimensionality or _is_an_angle(unit)
