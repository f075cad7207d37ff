"""Compares equations, inequalities and intervals by the numbers that satisfy them. Only this loads sympy."""

from typing import Any

from yat.rules.grading.algebra.tree import Node, NotMathematicsError
from yat.rules.grading.algebra.values import Sameness, is_close, samples, value_of

# sympy has no time limit, so it is given only what it solves at once.
_MOST_NODES, _HIGHEST_DEGREE, _SOLVED_DEGREE, _LONGEST_NUMBER = 60, 8, 2, 9
_TURNED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤", "=": "=", "≠": "≠"}


def same_condition(given: Node, wanted: Node) -> Sameness:
    try:
        if len(given.variables | wanted.variables) > 1:
            return _same_relation(given, wanted)
        if given.kind == wanted.kind == "relation" and _same_relation(given, wanted) == "same":
            return "same"
        one, other = _solutions(given), _solutions(wanted)
    except NotMathematicsError:
        return "unknown"
    if one == other:
        return "same" if one else "unknown"  # all that have no real solution would be alike
    return "different" if one.symmetric_difference(other).is_empty is False else "unknown"


def _same_relation(given: Node, wanted: Node) -> Sameness:
    """With everything on one side, one is a multiple of the other."""
    if not all(node.kind == "relation" and len(node.parts) == 2 for node in (given, wanted)):
        return "unknown"
    one, other = (Node("+", (node.parts[0], Node("-", node.parts[1:]))) for node in (given, wanted))
    if given.variables != wanted.variables or not (one.is_expression and other.is_expression):
        return "unknown"
    pairs = [pair for some in samples(one, other).values() for pair in some if not is_close(pair[1], 0)]
    ratios = [top / bottom for top, bottom in pairs]
    if (
        len(ratios) > 3
        and not (is_close(ratios[0], 0) or ratios[0].imag)
        and all(is_close(r, ratios[0]) for r in ratios)
    ):
        return "same" if (given.text if ratios[0] > 0 else _TURNED[given.text]) == wanted.text else "different"
    if len(given.variables) == 1:
        return "unknown"
    tops = [_symbolic(side).together().as_numer_denom()[0].as_poly() for side in (one, other)]
    if not all(tops):
        return "unknown"
    if given.text == wanted.text == "=" and (tops[0].as_expr() / tops[1].as_expr()).cancel().is_number:
        return "same"  # as y = 1/x and xy = 1 are
    return "different" if any(top.total_degree() == 1 for top in tops) and _is_plain(one, other) else "unknown"


def _is_plain(*sides: Node) -> bool:
    return not any(node.kind in ("abs", "root") for side in sides for node in side.walk())


def _solutions(node: Node) -> Any:
    import sympy

    if node.kind == "brackets" and len(node.parts) == 2:
        low, high = map(_constant, node.parts)
        return sympy.Interval(low, high, node.text[0] == "(", node.text[1] == ")")
    if node.kind == "set":
        return sympy.FiniteSet(*map(_constant, node.parts))
    if node.kind in ("union", "list"):
        parts = list(map(_solutions, node.parts))
        is_both = node.text in ("and", ",") and not all(part.is_finite_set for part in parts)
        return sympy.Intersection(*parts) if is_both else sympy.Union(*parts)
    if node.kind != "relation":
        return sympy.FiniteSet(_constant(node))
    return sympy.Intersection(*(_solved(node.parts[n], node.parts[n + 1], sign) for n, sign in enumerate(node.text)))


def _solved(left: Node, right: Node, sign: str) -> Any:
    import sympy

    variables = left.variables | right.variables
    if len(variables) != 1:
        raise NotMathematicsError
    relate = {"=": sympy.Eq, "≠": sympy.Ne, "<": sympy.Lt, ">": sympy.Gt, "≤": sympy.Le, "≥": sympy.Ge}
    for name, bound, way in ((left, right, sign), (right, left, _TURNED[sign])):
        if name.kind == "symbol" and not bound.variables:
            end = _constant(bound)
            below, above = sympy.Interval.open(-sympy.oo, end), sympy.Interval.open(end, sympy.oo)
            pieces = [below] * (way in "<≤≠") + [above] * (way in ">≥≠") + [sympy.FiniteSet(end)] * (way in "=≤≥")
            return sympy.Union(*pieces)
    if left.kind == "abs" and not right.variables and sign in "=<>≤≥" and _constant(right) > 0:
        halves = _solved(left.parts[0], right, sign), _solved(left.parts[0], Node("-", (right,)), _TURNED[sign])
        return sympy.Intersection(*halves) if sign in "<≤" else sympy.Union(*halves)
    symbol, difference = sympy.Symbol(variables.pop(), real=True), _symbolic(left) - _symbolic(right)
    polynomial = difference.as_poly(symbol)
    if not polynomial or not 0 < polynomial.degree() <= _SOLVED_DEGREE or not polynomial.domain.is_Numerical:
        raise NotMathematicsError
    return sympy.solveset(relate[sign](polynomial.as_expr(), 0), symbol, sympy.S.Reals)


def _constant(node: Node) -> Any:
    if node.variables or not node.is_expression or (value := value_of(node)) is None or value.imag:
        raise NotMathematicsError
    return _symbolic(node).expand()


def _symbolic(node: Node) -> Any:
    if len(list(node.walk())) > _MOST_NODES or _degree(node) > _HIGHEST_DEGREE:
        raise NotMathematicsError
    return _built(node)


def _degree(node: Node) -> int:
    """An upper bound, in which a root or a constant counts as a variable does."""
    degrees = list(map(_degree, node.parts))
    if node.kind == "^":
        power = node.parts[1]
        if power.kind != "number" or not power.text.isdigit():
            raise NotMathematicsError
        return max(1, degrees[0]) * int(power.text)
    if node.kind == "+":
        return max(degrees) + sum(part.kind == "/" for term in node.parts for part in term.walk() if part.variables)
    return sum(degrees) + (node.kind in ("symbol", "root"))


def _built(node: Node) -> Any:
    import sympy

    parts = list(map(_built, node.parts))
    match node.kind:
        case "number" if len(str(node.value)) <= _LONGEST_NUMBER:
            return sympy.Rational(node.value)
        case "symbol" if node.text != "i":
            return {"π": sympy.pi, "e": sympy.E, "∞": sympy.oo}.get(node.text) or sympy.Symbol(node.text, real=True)
        case "+":
            return sympy.Add(*parts)
        case "*":
            return sympy.Mul(*parts)
        case "-":
            return -parts[0]
        case "/" if parts[1] != 0:
            return parts[0] / parts[1]
        case "^":
            return parts[0] ** parts[1]
        case "root" if node.parts[1].text in ("2", "3") and not node.variables:
            return sympy.root(*parts)
    raise NotMathematicsError
