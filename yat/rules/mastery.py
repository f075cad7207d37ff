"""What do a point's outcomes amount to: which events, which state, and when is its next review?"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal, NamedTuple

from yat.records.kinds import LEARNER
from yat.rules.state import Outcome

State = Literal["new", "introduced", "explained", "recalled"]
Scheduler = Literal["ladder", "fsrs"]
STATES: tuple[State, ...] = ("new", "introduced", "explained", "recalled")
LADDER = (1, 3, 7, 14, 30, 60)  # days


class Event(NamedTuple):
    kind: Literal["introduced", "explained", "recalled", "reviewed"]
    day: date
    record: str
    correct: bool | None = None  # of a review
    self_assessed: bool = False
    order: int = 0  # among the events of all points


@dataclass(frozen=True)
class Standing:
    events: tuple[Event, ...] = ()
    state: State = "new"
    self_assessed: bool = False  # the state rests on a pass that the learner graded
    next_review: date | None = None

    @property
    def is_explained(self) -> bool:
        return self.state in ("explained", "recalled")


def standing(outcomes: Iterable[Outcome], scheduler: Scheduler) -> Standing:
    events = tuple(events_of(outcomes))
    gates = [event for event in events if event.kind == "explained"]
    if not gates:
        return Standing(events, "introduced" if events else "new")
    latest = next(event for event in reversed(events) if event is gates[0] or _moves_recall(event))
    is_recalled = latest.kind == "recalled"
    since = [event for event in events if event.correct and event.day >= latest.day and event.order >= latest.order - 1]
    self_assessed = all(gate.self_assessed for gate in gates) or (is_recalled and all(e.self_assessed for e in since))
    return Standing(events, "recalled" if is_recalled else "explained", self_assessed, next_review(events, scheduler))


def states_after(events: Iterable[Event]) -> Iterator[State]:
    """The state that each of a point's events left it in."""
    state: State = "introduced"
    for event in events:
        if event.kind == "recalled":
            state = "recalled"
        elif event.correct is False or (event.kind == "explained" and state == "introduced"):
            state = "explained"
        yield state


def _moves_recall(event: Event) -> bool:
    return event.kind == "recalled" or event.correct is False


def events_of(outcomes: Iterable[Outcome]) -> Iterator[Event]:
    shown_on: date | None = None  # the day of the first gate, or of the last miss since
    is_recalled = False
    for index, outcome in enumerate(sorted(outcomes, key=lambda outcome: outcome.seq)):
        day, order = outcome.day, 3 * outcome.seq
        if index == 0:
            yield Event("introduced", day, outcome.record, order=order)
        event = Event("explained", day, outcome.record, None, outcome.grader == LEARNER, order + 1)
        if outcome.kind == "passed_gate":
            shown_on = shown_on or day
            yield event
        elif shown_on and outcome.kind == "miss":
            shown_on, is_recalled = max(shown_on, day), False
            yield event._replace(kind="reviewed", correct=False)
        elif shown_on and outcome.kind == "correct":
            yield event._replace(kind="reviewed", correct=True)
            if day > shown_on and not is_recalled:
                is_recalled = True
                yield event._replace(kind="recalled", order=order + 2)


def next_review(events: Sequence[Event], scheduler: Scheduler) -> date:
    """For a point that has passed a gate. Only its first gate and its reviews count."""
    gate = next(event.day for event in events if event.kind == "explained")
    reviews = [(event.day, bool(event.correct)) for event in events if event.kind == "reviewed"]
    return _by_fsrs(gate, reviews) if scheduler == "fsrs" else _by_ladder(gate, reviews)


def _by_ladder(gate: date, reviews: list[tuple[date, bool]]) -> date:
    rung, due = 0, gate + timedelta(LADDER[0])
    for day, correct in reviews:
        if not correct or day >= due:
            rung = min(rung + 1, len(LADDER) - 1) if correct else 0
            due = day + timedelta(LADDER[rung])
    return due


def _by_fsrs(gate: date, reviews: list[tuple[date, bool]]) -> date:
    from fsrs import Card, Rating, Scheduler  # only an env that asks for it pays for the import

    # Steps of minutes mean nothing to events that are known by their day.
    scheduler = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    card = Card(card_id=1, due=datetime.combine(gate, time(), UTC))
    for day, correct in [(gate, True), *reviews]:
        moment = datetime.combine(day, time(), UTC)
        card, _ = scheduler.review_card(card, Rating.Good if correct else Rating.Again, moment)
    return card.due.date()
