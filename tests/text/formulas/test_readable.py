"""A formula on a terminal says what the printed one says."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yat.text.formulas.readable import in_unicode, readable, readable_lines


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\frac{1}{2}at^2", "½at²"),
        (r"v^{2} = v_{0}^{2} + 2a(x - x_{0})", "v² = v₀² + 2a(x − x₀)"),
        (r"\bar{v} = \frac{v_0 + v}{2}", "v̄ = (v₀ + v)/2"),
        (r"\frac{1}{2a}", "1/(2a)"),
        (r"x\frac{a}{b}c", "x(a/b)c"),
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"\sqrt{2}x + \sqrt[3]{x+1}", "√(2)x + ³√(x+1)"),
        (r"e^{i\pi}", "e^(iπ)"),
        (r"F_\text{net}x", "F_(net)x"),
        (r"\binom{5}{3} \notin \mathbb{Z}", "(5 choose 3) ∉ ℤ"),
        (r"\overline{A \cup B}", "overline(A ∪ B)"),
        (r"\Delta x = 9.80\text{ m/s}^2", "Δx = 9.80 m/s²"),
        (r"{x^2}^3 + \mathbf{D}", "(x²)³ + 𝐃"),
        (r"3\frac{5}{11}", "3⁵⁄₁₁"),
        (r"\underbrace{a+b}_{n} + c", "[n: a+b] + c"),
        (r"\begin{pmatrix}1 & 2\\3 & 4\end{pmatrix}", "(1, 2; 3, 4)"),
    ],
)
def test_brackets_are_added_wherever_one_line_would_change_the_meaning(latex, shown):
    assert in_unicode(latex) == shown


@pytest.mark.parametrize("text", [r"$\mystery{x}$", "$\\frac{1$", "It costs $5, or $6 with tax.", "$HOME/$USER"])
def test_what_is_no_formula_that_yat_knows_stays_as_it_was_written(text):
    assert readable(text) == text


def test_working_keeps_a_line_for_each_step_unless_it_is_in_a_sentence():
    steps = r"$\left.\begin{aligned}v &= \frac{d}{t} \\ &= 3\end{aligned}\right\}$"
    assert (readable_lines(steps), readable_lines(f"So {steps}.")) == ("v = d/t\n= 3", "So v = d/t; = 3.")


def test_the_rule_under_a_sum_in_columns_is_no_division():
    column = r"$\begin{aligned}7 \\ \frac{+3}{10}\end{aligned}$"
    assert readable_lines(column) == "7\n+3\n────\n10"


def value_of(text):
    return eval(text.replace("−", "-").replace("½", "(1/2)").replace("×", "*"), {})


NUMBERS = st.sampled_from("279").map(lambda digit: (digit, int(digit)))
SUMS = st.recursive(
    NUMBERS,
    lambda inner: st.one_of(
        st.tuples(inner, inner).map(lambda p: (f"{p[0][0]} + {p[1][0]}", p[0][1] + p[1][1])),
        st.tuples(inner, inner).map(lambda p: (rf"\frac{{{p[0][0]}}}{{{p[1][0]}}}", p[0][1] / p[1][1])),
        st.tuples(inner, inner).map(lambda p: (rf"\frac{{{p[0][0]}}}{{7}} \times ({p[1][0]})", p[0][1] / 7 * p[1][1])),
    ),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(SUMS)
def test_nested_fractions_keep_their_value(formula):
    latex, value = formula
    assert value_of(in_unicode(latex)) == pytest.approx(value)
