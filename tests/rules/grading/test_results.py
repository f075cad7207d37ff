import pytest
from hypothesis import given
from hypothesis import strategies as st

from yat.rules.grading.results import grade_results


@pytest.mark.parametrize(
    ("answer", "key", "ruling"),
    [
        ("64.29 m", "64.3 m", "correct"),
        ("3.0e8 m/s", r"$3.00 \times 10^{8}$ m/s", "correct"),
        ("7 m, 30 s", "(a) 7.0 m (b) 30 s", "correct"),
        ("(a) 7 m (b) 90 s", "(a) 7.0 m (b) 30 s", "wrong"),
        ("7 m", "(a) 7.0 m (b) 30 s", "unsure"),
        ("1.5 km", "1500 m", "unsure"),
        ("-9.8 m/s", "9.8 m/s", "unsure"),
        ("255", "256", "wrong"),
        ("12", "There are 12 ways, or 24 if order counts.", "unsure"),
    ],
)
def test_a_ruling_needs_evidence(answer, key, ruling):
    assert grade_results(answer, key) == ruling


@given(st.lists(st.decimals(1, 9999, places=2), min_size=2, max_size=4), st.sampled_from(["m", "kg", "m/s", "N"]))
def test_every_part_must_be_right(values, unit):
    def written(numbers):
        return " ".join(f"({letter}) {number} {unit}" for letter, number in zip("abcd", numbers, strict=False))

    assert grade_results(written(values), written(values)) == "correct"
    assert grade_results(written([*values[:-1], 2 * values[-1]]), written(values)) == "wrong"
