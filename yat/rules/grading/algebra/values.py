"""Works out an expression at fixed points, to hundreds of digits. Every step is bounded, so no input takes long."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache, reduce
from math import comb, perm
from operator import mul
from typing import Any, Literal

from yat.rules.grading.algebra.tree import Node, NotMathematicsError

Value = Any  # one of mpmath's numbers
Sameness = Literal["same", "different", "unknown"]

_DIGITS, _AGREE_TO, _LARGEST = 420, 330, 300  # so that two whole numbers which differ by one are never the same
_MOST_TO_COUNT = 1000
_ENOUGH_POINTS = 3
_SAMPLES = {
    "whole": (7, 3, 11, 4, 9, 6, 2, 13),
    "positive": tuple(Fraction(top, 97) for top in (131, 47, 293, 619, 71, 1013, 23, 389)),
    "mixed": tuple(Fraction(top, 89) for top in (-157, 61, -37, -431, 229, -983, -67, 311)),
}
_COUNTERS = frozenset("nkmj")  # variables that stand for whole numbers


@cache
def _mpmath() -> Any:
    import mpmath  # sympy's arithmetic, which loads in a tenth of sympy's time

    context = mpmath.MPContext()
    context.dps = _DIGITS
    return context


def value_of(node: Node, at: Mapping[str, Fraction | int] | None = None) -> Value | None:
    """None where it is undefined, or is not real and has no i."""
    is_complex = Node("symbol", text="i") in node.walk()
    try:
        return _worked_out(node, at or {}, is_complex)
    except (ArithmeticError, ValueError):
        return None


def is_close(one: Value, other: Value) -> bool:
    mp = _mpmath()
    return bool(one == other or abs(one - other) <= mp.mpf(10) ** -_AGREE_TO * max(1, abs(one), abs(other)) < mp.inf)


def as_fraction(value: Value) -> Fraction | None:
    mp = _mpmath()
    return Fraction(mp.nstr(value.real, 60)) if not value.imag and mp.isfinite(value) else None


def samples(*nodes: Node) -> dict[str, list[tuple[Value, ...]]]:
    """For each kind of point, the values of all the nodes at each point where all are defined."""
    names = sorted(set().union(*(node.variables for node in nodes)))
    found: dict[str, list[tuple[Value, ...]]] = {}
    for kind, numbers in _SAMPLES.items():
        found[kind] = []
        for turn in range(len(numbers) if names else 1):
            at = {name: numbers[(turn + 3 * place) % 8] + place // 8 for place, name in enumerate(names)}
            try:
                values = tuple(value_of(node, at) for node in nodes)
            except NotMathematicsError:  # too large here, though perhaps not at a smaller point
                continue
            found[kind] += [values] * all(value is not None for value in values)
    return found


def sameness(one: Node, other: Node, *, up_to_a_constant: bool = False) -> Sameness:
    """Two that differ only below zero, as x and √x² do, may be the same for the question."""
    if not (one.is_expression and other.is_expression):
        return "unknown"
    found = samples(one, other)
    gap = next((pair[0] - pair[1] for pair in found["positive"] if up_to_a_constant), 0)
    agree = {kind: [is_close(said - gap, keyed) for said, keyed in pairs] for kind, pairs in found.items()}
    if any(node.kind == "abs" for node in other.walk()):  # ln x is not ln |x|
        agree["mixed"].append(len(found["mixed"]) == len(samples(other)["mixed"]))
    variables = one.variables | other.variables
    deciding = agree["whole"] + ([] if variables <= _COUNTERS and agree["whole"] else agree["positive"])
    if not all(deciding):
        return "different"
    is_enough = len(deciding) >= (_ENOUGH_POINTS if variables else 1)
    return "same" if is_enough and all(agree["positive"] + agree["mixed"]) else "unknown"


def _worked_out(node: Node, at: Mapping[str, Fraction | int], is_complex: bool) -> Value:
    mp = _mpmath()
    if node.kind in ("number", "symbol"):
        constants = {"π": mp.pi, "e": mp.e, "i": mp.j, "∞": mp.inf}
        if node.text in constants:
            return +constants[node.text]
        if node.kind == "symbol" and node.text not in at:
            raise NotMathematicsError
        exact = node.value if node.kind == "number" else Fraction(at[node.text])
        return mp.mpf(exact.numerator) / exact.denominator
    parts = [_worked_out(part, at, is_complex) for part in node.parts]
    if node.kind not in ("-", "+") and not all(map(mp.isfinite, parts)):
        raise ValueError
    value = _applied(node.kind, parts)
    if mp.isnan(value) or (value.imag and not is_complex) or (mp.isinf(value) and node.kind not in ("-", "+")):
        raise ValueError
    if mp.isfinite(value) and abs(value) > mp.mpf(10) ** _LARGEST:
        raise NotMathematicsError
    return value


def _applied(kind: str, parts: list[Value]) -> Value:
    if not parts:
        raise NotMathematicsError
    mp, first, last = _mpmath(), parts[0], parts[-1]
    match kind:
        case "+":
            return mp.fsum(parts)
        case "-":
            return -first
        case "*":
            return reduce(mul, parts)
        case "/":
            if is_close(last, 0):
                raise ZeroDivisionError
            return first / last
        case "^" | "exp" | "root":
            return _raised(mp.e if kind == "exp" else first, 1 / last if kind == "root" else last)
        case "factorial" | "binom" | "permutations":
            whole, chosen = _whole(first), _whole(last)
            return mp.mpf(comb(whole, chosen) if kind == "binom" else perm(whole, chosen))
        case "log":
            return mp.ln(first) / mp.ln(last)
        case "abs":
            return abs(first)
        case "ln":
            return mp.ln(first)
    if not hasattr(mp, name := kind.replace("arc", "a")) or abs(first) > 10**6:
        raise NotMathematicsError
    return getattr(mp, name)(first)


def _raised(base: Value, power: Value) -> Value:
    mp = _mpmath()
    if abs(power) > 10**6 or (base and abs(power * mp.ln(base)) > 10**6):
        raise NotMathematicsError
    if power and not (base.imag or power.imag) and base < 0:  # an odd root of a negative number is real
        exact = (as_fraction(power) or Fraction()).limit_denominator(99)
        if exact.denominator % 2 and is_close(power, mp.mpf(exact.numerator) / exact.denominator):
            return (-1) ** (exact.numerator % 2) * _raised(-base, power)
    if base and abs(value := base**power) < mp.mpf(10) ** -_LARGEST:
        raise NotMathematicsError
    return value if base else base**power


def _whole(value: Value) -> int:
    if abs(value) > _MOST_TO_COUNT:
        raise NotMathematicsError
    if not is_close(value, whole := int(_mpmath().nint(value.real))):
        raise ValueError
    return whole
