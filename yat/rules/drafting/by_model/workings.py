"""Works out the arithmetic that a model gives for a numeric answer, and holds the result against that answer."""

from fractions import Fraction

from yat.rules.grading.algebra.parser import parse
from yat.rules.grading.algebra.tree import NotMathematicsError
from yat.rules.grading.algebra.values import as_fraction, value_of
from yat.rules.grading.mark import CORRECT
from yat.rules.grading.printed_keys import results_of
from yat.rules.grading.quantities.directions import directions_in
from yat.rules.grading.quantities.precision import mark_value
from yat.rules.grading.quantities.reading import Quantity
from yat.rules.grading.quantities.units import unit_in

_NEAR = Fraction(1, 10**40)  # a third, to sixty digits, is a third


def quantities_of(answer: str) -> list[Quantity]:
    return [quantity for result in results_of(answer) for quantity in result.quantities]


def worked_out(working: str) -> Fraction | None:
    """None unless it is arithmetic on numbers alone. What follows an equals sign is a claim, and is left out."""
    try:
        node = parse(working.partition("=")[0])
        value = value_of(node) if node.is_expression else None
    except NotMathematicsError:
        return None
    return None if value is None else as_fraction(value)


def comes_to(value: Fraction, answer: str) -> bool:
    """Whether the answer states this value, to the precision that the grader allows a learner."""
    return any(_is_value_of(value, quantity) for quantity in quantities_of(answer))


def _is_value_of(value: Fraction, stated: Quantity) -> bool:
    values = [value, *[value / 100] * stated.is_percent]
    if directions_in(unit_in(stated.tail).rest)[0]:  # "5 m south" may be worked out as -5
        values.append(-value)
    return any(
        abs(one - stated.value) <= _NEAR * abs(one)
        or mark_value(one, Fraction(0), stated, stated, "", is_measured=bool(stated.tail)) == CORRECT
        for one in values
    )
