"""Lays out the days up to an exam: the new points and the reviews of each, and a mock exam on the last."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Literal, NamedTuple

from yat.home.env.env_file import WEEKDAYS
from yat.rules.mastery.outcomes import Outcome, Standing

LONGEST = timedelta(3 * 365)
_STRETCH = 2  # times the usual lesson, which is the most that a day can take


class PlanDay(NamedTuple):
    day: date
    new: int
    reviews: int
    is_mock: bool


def study_days(today: date, exam: date, weekdays: Collection[str]) -> list[date]:
    """From today up to the day before the exam."""
    days = (today + timedelta(n) for n in range(min(exam - today, LONGEST).days))
    return [day for day in days if WEEKDAYS[day.weekday()] in weekdays]


def learning_days(days: Sequence[date]) -> Sequence[date]:
    """The last is kept for the mock exam, unless it is the only one."""
    return days[:-1] or days


def room_in(days: Sequence[date], usual: int) -> int:
    """The most new points that these days can take."""
    return len(learning_days(days)) * _STRETCH * usual


def pace(points: int, days: Sequence[date], usual: int) -> int:
    """New points a day. With time to spare it is the `usual` lesson, so that the spare days go to reviews."""
    return min(_STRETCH * usual, max(usual, math.ceil(points / max(1, len(learning_days(days))))))


def lay_out(
    days: Sequence[date],
    new: Sequence[int],
    passed: Sequence[tuple[date, Standing]],
    unlearned: Standing,
    caps: Sequence[int],
) -> list[PlanDay]:
    """Each day takes its `new` points, and up to its cap of the reviews that are owed, which are taken to be passed.

    `passed` has the day from which each point that was met is owed. `unlearned` is the standing of a new point.
    """
    owed, plan = list(passed), []
    for day, count, cap in zip(days, new, caps, strict=True):
        owed.sort(key=lambda pair: pair[0])
        due = [standing for since, standing in owed[:cap] if since <= day]
        later = [_after(one, "correct" if one.is_explained else "passed_gate", day) for one in due]
        later += [_after(unlearned, "passed_gate", day)] * count
        owed[: len(due)] = [(max(one.next_review or day, day + timedelta(1)), one) for one in later]
        plan.append(PlanDay(day, count, len(due), is_mock=day == days[-1]))
    return plan


def spread(points: int, days: Sequence[date], usual: int, done_first: int) -> list[int]:
    """The new points of each day. The first day has had `done_first` of its share."""
    counts, learning = list[int](), len(learning_days(days))
    for place in range(len(days)):
        done = 0 if place else done_first
        share = pace(points + done, days[place:], usual) - done if points and place < learning else 0
        counts.append(max(0, min(points, share)))
        points -= counts[-1]
    return counts


def _after(standing: Standing, kind: Literal["correct", "passed_gate"], day: date) -> Standing:
    return replace(standing, track=standing.track.after(Outcome(kind, "", day, 0)))
