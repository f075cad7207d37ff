"""Fits FSRS to a learner's earlier reviews, tests the fit on their later ones, and folds the result."""

import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise

from yat.records import kinds
from yat.records.kinds import SchedulerFitted
from yat.records.record import Record
from yat.rules.mastery.practice import Practice
from yat.rules.scheduling.intervals import Review, cards_after, fsrs_with, moment_of

KINDS = (SchedulerFitted,)
ENOUGH = 400  # reviews, for 21 parameters
_GROWTH = 1.25  # of the reviews, before another try
_EARLIER = 0.8  # the share that the fit sees
_SURE = 1e-6

History = Sequence[Review]  # of one point, from its gate on


def apply(practice: Practice, record: Record) -> None:
    match record.data:
        case kinds.SchedulerFitted(parameters=parameters, reviews=reviews, kept=kept):
            practice.fitted_on, practice.parameters = reviews, parameters if kept else practice.parameters


def review_days(histories: Sequence[History]) -> list[date]:
    """Of each review that came a day or more after the one before. Only those tell how memory fades."""
    return sorted(now.day for history in histories for before, now in pairwise(history) if now.day > before.day)


def is_worth_fitting(reviews: int, fitted_on: int) -> bool:
    return reviews >= max(ENOUGH, _GROWTH * fitted_on)


def fit(histories: Sequence[History], current: tuple[float, ...]) -> SchedulerFitted:
    """The parameters that fit the earlier reviews, and how they and the `current` ones do on the rest."""
    days = review_days(histories)
    first_later = days[int(_EARLIER * len(days))]
    parameters = _best_for([[review for review in history if review.day < first_later] for history in histories])
    before = after = log_loss(histories, current, first_later)
    with suppress(ValueError):  # the scheduler's bounds are narrower than the optimiser's
        after = log_loss(histories, parameters, first_later)
    return SchedulerFitted(
        parameters=parameters, reviews=len(days), loss_before=before, loss_after=after, kept=after < before
    )


def _best_for(histories: Sequence[History]) -> tuple[float, ...]:
    from fsrs_rs_python import DEFAULT_PARAMETERS, FSRS, FSRSItem, FSRSReview  # only a nightly run fits

    items = []
    for history in histories:
        gaps = [0, *((now.day - before.day).days for before, now in pairwise(history))]
        reviews = [FSRSReview(3 if one.passed else 1, max(0, gap)) for one, gap in zip(history, gaps, strict=False)]
        items += [(one.day, FSRSItem(reviews[: n + 1])) for n, one in enumerate(history) if gaps[n] > 0]
    items.sort(key=lambda item: item[0])  # it weighs the latest most
    found = FSRS(DEFAULT_PARAMETERS).compute_parameters([item for _, item in items]) if items else ()
    return tuple(round(value, 4) for value in found)


def log_loss(histories: Sequence[History], parameters: tuple[float, ...], since: date) -> float:
    """How badly these parameters predict the reviews from that day on. Lower is better."""
    losses = []
    for history in filter(None, histories):
        for card, (before, now) in zip(cards_after(history, parameters), pairwise(history), strict=False):
            if now.day > before.day and now.day >= since:
                chance = fsrs_with(parameters).get_card_retrievability(card, moment_of(now.day))
                losses.append(-math.log(max(_SURE, chance if now.passed else 1 - chance)))
    return round(sum(losses) / len(losses), 4)
