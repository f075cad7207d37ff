"""The gaps between a point's reviews."""

import math
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from fsrs import Card, Scheduler

LADDER = (1, 3, 7, 14, 30, 60)  # days
_PART = 0.5  # of the time since a review, which a pass that counts in part wins back
_LONGEST = 2  # times its own gap; a point that is only ever used must still be asked


class Review(NamedTuple):
    day: date
    passed: bool


def postponed(due: date, answered_on: date, practised: Sequence[date]) -> date:
    """The day of a review, after the days on which a pass counted for its point in part."""
    won = 0.0
    for day in practised:
        won += _PART * max(0.0, (day - answered_on).days - won)
    return due + timedelta(min(math.ceil(won), (_LONGEST - 1) * max(0, (due - answered_on).days)))


@lru_cache(maxsize=8)
def fsrs_with(parameters: tuple[float, ...]) -> "Scheduler":
    """With no parameters it has the defaults. It raises ValueError if one is out of bounds."""
    from fsrs.scheduler import DEFAULT_PARAMETERS, Scheduler  # a lesson with no passed point opens without it

    # Steps of minutes mean nothing to events that are known by their day.
    return Scheduler(parameters or DEFAULT_PARAMETERS, learning_steps=(), relearning_steps=(), enable_fuzzing=False)


def moment_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def cards_after(reviews: Sequence[Review], parameters: tuple[float, ...]) -> Iterator["Card"]:
    """What FSRS knows of the point after each review."""
    from fsrs import Card, Rating

    card = Card(card_id=1, due=moment_of(reviews[0].day))
    for day, passed in reviews:
        card, _ = fsrs_with(parameters).review_card(card, Rating.Good if passed else Rating.Again, moment_of(day))
        yield card


@lru_cache(maxsize=8192)  # a plan is laid out again for each page, with the same reviews ahead
def due_by_fsrs(reviews: tuple[Review, ...], parameters: tuple[float, ...]) -> date:
    *_, card = cards_after(reviews, parameters)
    return card.due.date()
