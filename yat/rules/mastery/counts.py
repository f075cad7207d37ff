"""The counts that screens, reports and tables show. Each is defined here, and nowhere else.

A point counts if it is on the map and not suspended. A review is due if today's lesson will ask it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from yat.records.kinds import LEARNER
from yat.rules.mastery import reviews_due
from yat.rules.mastery.mastery_map import MasteryMap, PointStatus
from yat.rules.mastery.outcomes import STATES, State
from yat.rules.mastery.practice import Asked


@dataclass(frozen=True)
class PointCounts:
    by_state: dict[State, int]
    self_assessed: int
    suspended: int  # which are in no other count

    @property
    def total(self) -> int:
        return sum(self.by_state.values())

    @property
    def passed(self) -> int:
        """Those that have passed their gate, whether or not they were recalled since."""
        return self.by_state["explained"] + self.by_state["recalled"]


@dataclass(frozen=True)
class Score:
    """Questions by the last mark that the learner saw on each, whatever it earned."""

    correct: int
    missed: int
    ungraded: int  # answered, but put away before a verdict or after a disputed one
    unanswered: int  # skipped, dropped or left
    # Of the correct:
    self_assessed: int
    with_help: int
    after_a_miss: int


def score_of(asked: Sequence[Asked]) -> Score:
    passes = [one.graded for one in asked if one.graded and not one.missed]
    put_right = sum(one.is_put_right for one in asked)
    unsettled = [one for one in asked if not one.is_settled]
    ungraded = sum(bool(one.answer or one.verdicts) for one in unsettled)
    return Score(
        correct=len(passes) + put_right,
        missed=sum(one.missed for one in asked) - put_right,
        ungraded=ungraded,
        unanswered=len(unsettled) - ungraded,
        self_assessed=sum(graded.grader == LEARNER for graded in passes),
        with_help=sum(graded.aided for graded in passes),
        after_a_miss=put_right,
    )


def unsuspended(statuses: Iterable[PointStatus]) -> list[PointStatus]:
    """The points that count: all but the suspended ones."""
    return [status for status in statuses if not status.suspended]


def point_counts(statuses: Iterable[PointStatus]) -> PointCounts:
    every = list(statuses)
    standings = [status.standing for status in unsuspended(every)]
    states = Counter(standing.state for standing in standings)
    own = sum(standing.self_assessed for standing in standings)
    return PointCounts({state: states[state] for state in STATES}, own, len(every) - len(standings))


def owed_from(status: PointStatus) -> date | None:
    """The day from which its review is owed, which may have passed. A miss comes back even before its gate."""
    if status.suspended:
        return None
    return status.mistake.returns_on if status.mistake else status.standing.next_review


def review_days(mastery: MasteryMap, today: date, cap: int) -> dict[str, date]:
    """The day on which each review will be asked, given a lesson a day. By point id, or else by question id."""
    days = {_name(due): today for due in reviews_due.due_today(mastery, today, cap)}
    owed = [(day, status.point.id) for status in mastery.covered() if (day := owed_from(status))]
    owed += [(due, card) for card, due, _ in mastery.carried_over]
    owed += [(m.returns_on, name) for name, m in mastery.progress.practice.mistakes.items() if name == m.question.id]
    day, room = today, 0
    for since, name in sorted(owed):
        if name not in days and cap:
            if since > day or not room:
                day, room = max(since, day + timedelta(1)), cap
            days[name], room = day, room - 1
    return days


def _name(due: reviews_due.DueReview) -> str:
    return due.status.point.id if due.status else due.mistake.question.id if due.mistake else ""
