"""A typed formula is shown as the grader reads it."""

import pytest

from yat.rules.forms.keys import grade
from yat.rules.grading.algebra.preview import preview


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        ("1/x+2", r"\frac{1}{x} +2"),
        ("1/(x+2)", r"\frac{1}{x +2}"),
        ("-x^2", "-{x}^{2}"),
        ("(-x)^2", r"{\left(-x\right)}^{2}"),
        ("2^(3^x)", "{2}^{{3}^{x}}"),
        ("(2^3)^x", r"{\left({2}^{3}\right)}^{x}"),
        ("x_1^2", "{x_{1}}^{2}"),
        ("2*3", r"2 \cdot 3"),
        ("3e-8", r"3 \times 10^{-8}"),
        ("sqrt(x)", r"\sqrt{x}"),
    ],
)
def test_it_shows_what_belongs_to_what(typed, latex):
    assert preview(typed) == latex


@pytest.mark.parametrize(
    "typed",
    [
        *("a-(b-c)", "a-(b+c)", "a*(-b)", "2*(x+1)^2", "(a/b)^2", "a/b/c", "a/(b/c)"),
        *("2*(1/2)", "x*2", "(n+1)!", "|x-1|/2", "sin(x)^2", "log_2(x)", "y = 2*x+1", "x <= 1/2", "[1/2, 3)"),
    ],
)
def test_the_grader_takes_what_is_shown_for_what_was_typed(typed):
    assert grade(typed, [f"${preview(typed)}$"]) == "correct"


@pytest.mark.parametrize("typed", ["", "x^", "(1/2", "and/or so on, I think"])
def test_what_is_no_formula_has_none(typed):
    assert preview(typed) is None
