"""No answer or key breaks the grader's parsers, and a key is always right for itself."""

from hypothesis import given
from hypothesis import strategies as st

from yat.rules.forms.keys import grade, reveals
from yat.rules.guard.context import GuardContext

PIECES = r"""0 1 2 9 10 999 0.5 1,000 1e99 1/0 x y n e i pi inf ^ ** * / + - ± ! = < >= , ; . ( ) [ ] { } \{ \} | _ $
% ° \frac \sqrt \binom \cup \text{m} \\ sqrt sin log ln abs C P choose or and to per m s km kg degC °F N north of ² ½ ₂
(a) (b) a) million yes no not H2O Ca(OH)2 -> ∅ squared"""
MATHEMATICS = st.lists(st.sampled_from([*PIECES.split(), " ", " ", " ", "\n"]), max_size=14).map("".join)
KEYS = st.sampled_from(
    [
        *("12 m/s north", "100 °C", "1000", "25%", "(a) 7 m (b) $2^n$", "H2O", "red, green and blue", "80 ± 3 kg"),
        *("$2x+2$", "$x > 2$", "$y = 2x + 1$", "$xy = 1$", r"$\{1, 2\}$", "$[1, 3)$", r"$x = \pm 2$", "$x = 3$"),
    ]
)


@given(MATHEMATICS | st.text(max_size=30), KEYS, st.sampled_from(["", "Factor x^2-1", "Simplify", "Solve 2x=6"]))
def test_no_answer_breaks_the_grader_or_the_guard(answer, key, prompt):
    assert grade(answer, [key], prompt) in ("correct", "partial", "wrong", "unsure")
    assert reveals(answer, key, GuardContext()) in (True, False)


@given(MATHEMATICS, MATHEMATICS, st.sampled_from(["{}", "${}$"]))
def test_no_key_breaks_the_grader(answer, written, shape):
    key = shape.format(written)
    assert grade(answer, [key], written) in ("correct", "partial", "wrong", "unsure")
    assert not key.strip() or grade(key, [key]) == "correct"
