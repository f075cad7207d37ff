"""Kappa, its interval, and what a judge must show before it counts."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yat.rules.evals.agreement import confusion, interval, kappa, shortfall

PAIRS = st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=30)


def pairs(both_pass, only_label, only_judge, both_fail):
    counts = {(True, True): both_pass, (True, False): only_label, (False, True): only_judge, (False, False): both_fail}
    return [pair for pair, count in counts.items() for _ in range(count)]


@given(PAIRS)
def test_kappa_is_the_agreement_beyond_chance(found):
    observed = sum(label == verdict for label, verdict in found) / len(found)
    labels, verdicts = (sum(side) / len(found) for side in zip(*found, strict=True))
    chance = labels * verdicts + (1 - labels) * (1 - verdicts)
    assert kappa(confusion(found)) == (None if chance == 1 else pytest.approx((observed - chance) / (1 - chance)))


@given(st.lists(st.booleans(), max_size=200), st.booleans())
def test_a_judge_that_always_says_the_same_never_counts(labels, verdict):
    assert shortfall(confusion((label, verdict) for label in labels), 0)


@pytest.mark.parametrize(
    ("counts", "unscored", "reason"),
    [
        ((16, 4, 4, 16), 4, ""),
        ((16, 4, 5, 15), 0, "kappa below 0.6"),
        ((20, 0, 0, 19), 0, "fewer than 40 scored labels"),
        ((91, 0, 0, 9), 0, "fewer than 10 labelled fails"),
        ((9, 0, 0, 91), 0, "fewer than 10 labelled passes"),
        ((20, 0, 0, 20), 5, "over 10% unscored"),
    ],
)
def test_a_judge_counts_only_with_enough_agreement_on_enough_labels(counts, unscored, reason):
    assert shortfall(confusion(pairs(*counts)), unscored) == reason


def test_the_interval_matches_the_large_sample_formula_and_widens_for_replies_that_are_alike():
    found = pairs(80, 20, 20, 80)  # kappa 0.6, with a standard error of 0.057
    low, high = interval([[pair] for pair in found], random.Random(0).randrange)
    assert (low, high) == pytest.approx((0.49, 0.71), abs=0.02)
    wide_low, wide_high = interval([found[n : n + 10] for n in range(0, 200, 10)], random.Random(0).randrange)
    assert wide_low < low - 0.1 and wide_high > high + 0.1
    assert interval([found], random.Random(0).randrange) is None
