"""Forecasts how many points will have passed their gate by the goal date, at the pace of the last four weeks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from yat.home.env.env_file import WEEKDAYS
from yat.rules.mastery.outcomes import Standing

_WINDOW = 28  # days
_ENOUGH_DAYS = 3  # a pace taken from fewer is mostly the first lesson's enthusiasm
_ENOUGH_REVIEWS = 10


Outlook = Literal["ready", "on_track", "behind", "too_early", "past"]


@dataclass(frozen=True)
class Forecast:
    goal_date: date
    outlook: Outlook
    points: int  # on the map
    undrafted: int  # an estimate of those that are still to come
    explained: int
    self_assessed: int
    lessons_left: int
    needed_per_lesson: int | None
    explained_by_then: int | None  # None while it is too early to tell
    recall_rate: float | None  # of recent reviews
    recalled_by_then: int | None


def forecast(
    standings: Sequence[Standing], undrafted: int, cadence: Sequence[str], today: date, goal: date, passed_over: int = 0
) -> Forecast:
    """`undrafted` estimates the points that are not on the map yet. No lesson will ask the `passed_over` ones."""
    total = len(standings) + undrafted - passed_over
    gates = [next(e.day for e in s.events if e.kind == "explained") for s in standings if s.is_explained]
    first = min((event.day for standing in standings for event in standing.events), default=today)
    start = max(first, today - timedelta(_WINDOW - 1))
    days, days_left = (today - start).days + 1, max(0, (goal - today).days)
    projected = None
    if days >= _ENOUGH_DAYS or len(gates) == total:
        projected = min(total, len(gates) + sum(day >= start for day in gates) * days_left // days)
    reviews = [bool(e.correct) for s in standings for e in s.events if e.kind == "reviewed" and e.day >= start]
    rate = round(sum(reviews) / len(reviews), 2) if len(reviews) >= _ENOUGH_REVIEWS else None
    weeks, rest = divmod(days_left, 7)
    lessons = weeks * len(set(cadence)) + sum(WEEKDAYS[(today.weekday() + n) % 7] in cadence for n in range(rest))
    outlook: Outlook = "behind"
    if total and len(gates) == total:
        outlook = "ready"
    elif goal < today:
        outlook = "past"
    elif projected is None or not total:
        outlook = "too_early"
    elif projected == total:
        outlook = "on_track"
    return Forecast(
        goal_date=goal,
        outlook=outlook,
        points=len(standings),
        undrafted=undrafted,
        explained=len(gates),
        self_assessed=sum(standing.self_assessed for standing in standings),
        lessons_left=lessons,
        needed_per_lesson=math.ceil((total - len(gates)) / lessons) if lessons else None,
        explained_by_then=projected,
        recall_rate=rate,
        recalled_by_then=None if rate is None or projected is None else round(projected * rate),
    )
