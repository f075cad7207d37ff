"""Works out a number that an answer leaves as arithmetic, as in "sqrt(60*9.8) m/s"."""

import re
from fractions import Fraction

from yat.rules.grading.algebra.parser import parse
from yat.rules.grading.algebra.tasks import sets_a_form
from yat.rules.grading.algebra.tree import Node, NotMathematicsError
from yat.rules.grading.algebra.values import as_fraction, value_of
from yat.rules.grading.quantities.reading import is_a_number, normal
from yat.text.patterns import regex

# It opens a result, so that the power of a unit is never its start. An inverse sine or a logarithm is left out, since
# the angle's unit or the base would be a guess.
_EXPRESSION = regex(
    r"(?:^|(?<=[=:;\n])|(?<=, )|(?<=\band )|(?<=\bis )|(?<=\babout )) ?"
    r"((?:\d{1,3}(?:,\d{3})+(?!\d)|[\d.]+(?:[eE][-+]?\d+)?|sqrt|cbrt|sin|cos|tan|pi(?![a-z])|°(?= ?\))"
    r"|[xX](?= ?[\d(])|[-+*/^×·⋅÷√∛π() ])++)(?!,\d)"
)
_OPERATOR = regex(r"[+*/^×·⋅÷xX√∛πa-df-z]|-.*-|\).*\(|\(.*\d ?-")  # "10-20" may be a range, and "5.2(3)" an error
_SCIENTIFIC = regex(r"(?:[×x*·⋅] ?)?\b10\^\(?-?\d+\)?")
_SETS_ARITHMETIC = regex(
    r"[\d)](?: ?[^\W\d]+(?:/[^\W\d]+)?)?(?: ?[+*×·⋅÷] ?| [-x/] | (?:times|plus|minus|over) )[\d(]|\d[/^]\(?\d|[√∛]"
    r"|\b(?:sqrt|sin|cos|tan)(?![a-z])|\b[a-z]\(\w\) ?=|(?:%|per ?cent) of \d|\b(?:divided|multiplied) by"
    r"|\b(?:root|square|cube|sum|product|quotient|(?:co)?sine) of -?\d|\b(?:add|subtract|divide) -?\d"
    r"|\b(?:decimal|scientific notation)\b",
    re.IGNORECASE,
)


def sets_arithmetic(prompt: str) -> bool:
    """Whether doing the sum may be the task itself, so that to write it down is no answer."""
    return sets_a_form(prompt) or bool(_SETS_ARITHMETIC.search(_SCIENTIFIC.sub("", normal(prompt))))


def worked_out(answer: str) -> str:
    """With each closed expression as its value, to more digits than any key has."""

    def written(found: re.Match[str]) -> str:
        text = found[1].strip().rstrip(".")
        value = _value(text.replace(",", "")) if _OPERATOR.search(text) and not is_a_number(text) else None
        return found[0] if value is None else f" {float(value):.11e} "

    return _EXPRESSION.sub(written, normal(answer))


def _value(text: str) -> Fraction | None:
    """None if it can be read in two ways, as 1/2(9.8) and sin(30) can."""
    try:
        node = parse(text, frozenset())
        if not node.is_expression or any(map(_has_a_bare_angle, node.walk())):
            return None
        loose, tight = (value_of(one) for one in (node, parse(text, frozenset(), tight=True)))
    except NotMathematicsError:
        return None
    if loose is None or tight is None or (value := as_fraction(loose)) != as_fraction(tight):
        return None
    return value


def _has_a_bare_angle(node: Node) -> bool:
    """The parser writes degrees with π."""
    is_bare = node.kind in ("sin", "cos", "tan") and Node("symbol", text="π") not in node.walk()
    return is_bare or node.kind.startswith("arc")
