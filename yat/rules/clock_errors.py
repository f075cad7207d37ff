"""Finds the days that were recorded under a wrong clock, and gives each the date that it counts as.

The records are in their true order whatever the clock said, so their days should never go back. Where they do, the
latest day is believed, and so are as many earlier ones as can be. A day keeps the date that it was written with, so
that all is undone if the latest day turns out to be the wrong one.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import date, timedelta

from yat.rules.mastery.outcomes import track_of
from yat.rules.mastery.practice import Practice, StudyDay

_ZONES = timedelta(2)  # a change of time zone can take the date back by this much
_DAY = timedelta(1)


def begin_day(practice: Practice, day: date) -> None:
    """Starts a new study day. The fold calls it before a record whose day differs from the last one's."""
    is_out_of_order = _needs_redating(practice.days, day)
    practice.days.append(StudyDay(day, _reached(practice.days, day), day, practice.seq))
    if is_out_of_order:
        _redate(practice)


def look_from(practice: Practice, today: date) -> None:
    """Does what today's first record would do, so that the dates are right before one is written."""
    if _needs_redating(practice.days, today):
        begin_day(practice, today)


def _reached(days: Sequence[StudyDay], day: date) -> date:
    return days[-1].reached if days and timedelta(0) < days[-1].reached - day <= _ZONES else day


def _needs_redating(days: Sequence[StudyDay], day: date) -> bool:
    """Whether the date has gone back, or has caught up with one that was taken for wrong."""
    if not days:
        return False
    last, reached = days[-1].reached, _reached(days, day)
    return reached < last or any(last < earlier.reached <= reached for earlier in days)


def _redate(practice: Practice) -> None:
    counted = _counted(practice.days, _believed([day.reached for day in practice.days]))
    if counted == [day.counted for day in practice.days]:
        return
    practice.days = [day._replace(counted=its) for day, its in zip(practice.days, counted, strict=True)]
    starts = [day.seq for day in practice.days]
    for point, track in practice.outcomes.items():
        outcomes = track.outcomes()
        moved = [outcome._replace(day=counted[bisect_left(starts, outcome.seq) - 1]) for outcome in outcomes]
        if moved != outcomes:
            practice.outcomes[point] = track_of(moved)
    for key, mistake in practice.mistakes.items():
        opened, latest = (counted[place] for place in mistake.study_days)
        practice.mistakes[key] = mistake.model_copy(update={"opened": opened, "day": latest})


def _believed(dates: Sequence[date]) -> set[int]:
    """The places of the longest series that never goes back and ends on the last date. A tie goes to the earlier."""
    ends: list[date] = []  # the earliest date that a series of each length can end on
    places: list[list[int]] = []  # by the length of the longest series that ends there
    for place, day in enumerate(dates):
        length = bisect_right(ends, day)
        ends[length : length + 1] = [day]
        if length == len(places):
            places.append([])
        places[length].append(place)
    series = [len(dates) - 1]
    for shorter in reversed(places[:length]):
        series.append(next(place for place in shorter if place < series[-1] and dates[place] <= dates[series[-1]]))
    return set(series)


def _counted(days: Sequence[StudyDay], believed: set[int]) -> list[date]:
    """A wrong day counts as the one after the last right one, or at the start, as the one before the first."""
    counted, right = [day.written for day in days], sorted(believed)
    for place in reversed(range(right[0])):
        gap = _gap(days, place + 1) if place + 1 < right[0] else _DAY
        counted[place] = counted[place + 1] - min(gap, counted[place + 1] - date.min)
    for place in range(right[0], len(days)):
        if place not in believed:
            gap = _DAY if place - 1 in believed else _gap(days, place)
            next_right = days[right[bisect_left(right, place)]].written
            counted[place] = counted[place - 1] + min(gap, next_right - counted[place - 1])
    return counted


def _gap(days: Sequence[StudyDay], place: int) -> timedelta:
    """A wrong clock still runs, so it tells the time between two of its own days."""
    return max(days[place].written - days[place - 1].written, timedelta(0))
