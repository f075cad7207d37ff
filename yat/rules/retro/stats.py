"""Counts the outcomes of a run of lessons: attempts, reviews, points and mistakes, and never time."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from yat.records import kinds
from yat.rules.mastery.counts import unsuspended
from yat.rules.mastery.outcomes import STATES, Standing, standing
from yat.rules.retro.causes import CAUSES, Cause, EnvHistory


@dataclass(frozen=True)
class EnvStats:
    env: str
    lessons: int
    attempts: int  # the sum of the next three
    unaided: int
    helped: int
    missed: int
    self_assessed: int  # of the attempts
    reviews: int
    reviews_passed: int
    points_introduced: int
    points_explained: int
    points_recalled: int
    mistakes_closed: int
    mistakes_open: int  # at the end, whenever they were made
    causes: dict[Cause, int]


def stats_of(history: EnvHistory, counted: Collection[str]) -> EnvStats:
    """`counted` are the ids of the records to count. The rest of the history gives them their meaning."""
    progress, mastery = history.mastery.progress, history.mastery
    attempts = [attempt for attempt in history.attempts if attempt.record.id in counted]
    causes = Counter(attempt.cause for attempt in attempts)
    standings = [status.standing for status in mastery.covered()]
    off_the_map = (track for name, track in progress.practice.outcomes.items() if not mastery.find(name))
    standings += [standing((track,), mastery.scheduler) for track in off_the_map]
    events = [[event for event in point.events if event.record in counted] for point in standings]
    points = Counter(kind for status in unsuspended(mastery.covered()) for kind in _reached(status.standing, counted))
    reviews = [event for of_point in events for event in of_point if event.kind == "reviewed"]
    return EnvStats(
        env=history.env,
        lessons=sum(isinstance(r.data, kinds.LessonOpened) and r.id in counted for r in history.records),
        attempts=len(attempts),
        unaided=causes[None],
        helped=causes["helped"],
        missed=sum(attempt.is_miss for attempt in attempts),
        self_assessed=sum(attempt.is_self_assessed for attempt in attempts),
        reviews=len(reviews),
        reviews_passed=sum(bool(review.correct) for review in reviews),
        points_introduced=points["introduced"],
        points_explained=points["explained"],
        points_recalled=points["recalled"],
        mistakes_closed=sum(m.records[-1] in counted for m in progress.practice.closed_mistakes),
        mistakes_open=len(progress.practice.mistakes),
        causes={cause: causes[cause] for cause in CAUSES if causes[cause]},
    )


def _reached(point: Standing, counted: Collection[str]) -> set[str]:
    """The states that it came to in those records and still holds, so that all time adds up to the map's counts."""
    held = STATES[: STATES.index(point.state) + 1]
    firsts = {event.kind: event for event in reversed(point.events)}
    latest = {event.kind: event for event in point.events if event.kind == "recalled"}
    return {kind for kind, event in (firsts | latest).items() if kind in held and event.record in counted}


def rows_of(stats: EnvStats) -> list[tuple[str, str]]:
    """The figures as (label, value), as a table shows them."""
    return [
        ("Lessons", f"{stats.lessons}"),
        ("Right, unaided", f"{stats.unaided} of {stats.attempts}"),
        ("Right, with help", f"{stats.helped}"),
        ("Missed", f"{stats.missed}"),
        ("Graded by you", f"{stats.self_assessed}"),
        ("Reviews passed", f"{stats.reviews_passed} of {stats.reviews}"),
        ("Points met", f"{stats.points_introduced}"),
        ("Points explained", f"{stats.points_explained}"),
        ("Points recalled", f"{stats.points_recalled}"),
        ("Mistakes closed", f"{stats.mistakes_closed}"),
        ("Mistakes open", f"{stats.mistakes_open}"),
    ]
