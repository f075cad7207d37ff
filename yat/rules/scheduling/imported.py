"""Schedules a card that has a history in Anki."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from yat.rules.scheduling.intervals import LADDER, Review


class Imported(NamedTuple):
    """A card's history, as the fold keeps it. Only the first review of a day tells what was remembered."""

    due: date | None = None
    interval: int = 0  # days
    days: tuple[int, ...] = ()  # ordinals, in order, and negative for a miss; years of dates would be slow to load
    review_count: int = 0
    latest: int = 0  # the time of the last one, in milliseconds
    suspended: bool = False

    @property
    def reviews(self) -> list[Review]:
        return [Review(date.fromordinal(abs(day)), day > 0) for day in self.days]

    @property
    def last_day(self) -> date:
        return date.fromordinal(abs(self.days[-1])) if self.days else date.min


def merged(imported: Imported, own: Sequence[Review]) -> tuple[Review, ...]:
    """The learner may go on using both programs."""
    return tuple(sorted([*imported.reviews, *own], key=lambda review: review.day))


def due_by_ladder(due: date, interval: int, since: Sequence[Review]) -> date:
    """The card joins the ladder at the gap that it had reached. One above the top rung is kept until a miss."""
    for day, passed in since:
        if not passed or day >= due:
            interval = next((gap for gap in LADDER if gap > interval), interval) if passed else LADDER[0]
            due = day + timedelta(interval)
    return due
