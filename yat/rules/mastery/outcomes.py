"""Turns a point's passes and misses into its state, its history of events, and the day of its next review."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property, lru_cache, reduce
from typing import Literal, NamedTuple

from pydantic_core import from_json, to_json

from yat.records.kinds import LEARNER, RULES
from yat.rules.scheduling.imported import Imported, due_by_ladder, merged
from yat.rules.scheduling.intervals import LADDER, Review, due_by_fsrs, postponed

State = Literal["new", "introduced", "explained", "recalled"]
Scheduler = Literal["ladder", "fsrs"]
STATES: tuple[State, ...] = ("new", "introduced", "explained", "recalled")
_CACHED_POINTS = 8192


class Outcome(NamedTuple):
    """What the records say of a point, before the rules of mastery read anything into it."""

    kind: Literal["met", "passed_gate", "correct", "practised", "miss", "changed"]
    record: str
    day: date
    seq: int
    grader: str = RULES


class Tally(NamedTuple):
    """All that the rules remember of a point's outcomes."""

    state: State = "new"
    is_answered: bool = False
    shown_on: date | None = None  # the day of the first gate, or of the last miss since
    recalled_on: date | None = None
    own_gates: bool = True  # the learner graded every one
    own_recall: bool = False  # and every pass since the recall
    rung: int = 0
    due: date | None = None  # by the ladder
    gate: str = ""  # the records of its latest gate and its latest recall
    recall: str = ""
    answered_on: date | None = None  # the day of its latest pass or miss, from the gate on
    practised: tuple[date, ...] = ()  # the days since then on which a pass counted for it in part


class Track(NamedTuple):
    """A point's outcomes and their tally. The outcomes stay packed, since a lesson seldom reads years of them."""

    packed: str = ""
    tally: Tally = Tally()

    def after(self, outcome: Outcome) -> "Track":
        row = to_json((outcome.kind, outcome.record, outcome.day.toordinal(), outcome.seq, outcome.grader)).decode()
        return Track(f"{self.packed},{row}", advance(self.tally, outcome))

    def outcomes(self) -> list[Outcome]:
        rows = from_json(f"[{self.packed[1:]}]")
        return [Outcome(kind, record, date.fromordinal(day), seq, grader) for kind, record, day, seq, grader in rows]


class MasteryEvent(NamedTuple):
    kind: Literal["introduced", "explained", "recalled", "reviewed", "changed"]
    day: date
    record: str
    correct: bool | None = None  # of a review
    self_assessed: bool = False
    seq: int = 0  # of its outcome


@dataclass(frozen=True)
class Standing:
    """What a point's outcomes amount to: its state, its events and its next review."""

    track: Track
    scheduler: Scheduler
    parameters: tuple[float, ...] = ()  # of FSRS
    imported: Imported | None = None  # which sets its reviews, and has no part in its state

    @property
    def state(self) -> State:
        return self.track.tally.state

    @property
    def is_explained(self) -> bool:
        return self.track.tally.shown_on is not None

    @property
    def self_assessed(self) -> bool:
        """The state rests on a pass that the learner graded."""
        tally = self.track.tally
        return self.is_explained and (tally.own_gates or (tally.state == "recalled" and tally.own_recall))

    @property
    def rests_on(self) -> str:
        """The record of the pass that its state rests on, if any: a later miss supersedes a recall."""
        return self.track.tally.recall if self.state == "recalled" else self.track.tally.gate

    @cached_property
    def next_review(self) -> date | None:
        tally, due = self.track.tally, self.track.tally.due
        if self.imported and (carried := self._due_after(self.imported)):
            due = carried
        elif self.scheduler == "fsrs" and self.is_explained:
            due = due_by_fsrs(tuple(self.reviews), self.parameters)
        return postponed(due, tally.answered_on, tally.practised) if due and tally.answered_on else due

    def _due_after(self, imported: Imported) -> date | None:
        """None if the card is still new in Anki, or has passed its gate here on an answer that it lacked there."""
        if not imported.due or not self.track.packed:
            return imported.due
        outcomes, last = self.track.outcomes(), imported.last_day
        if changed := [outcome.day for outcome in outcomes if outcome.kind == "changed" and outcome.day >= last]:
            return None if self.is_explained else min(imported.due, changed[-1] + timedelta(LADDER[0]))
        own = [
            Review(one.day, one.kind != "miss") for one in outcomes if one.kind in ("passed_gate", "correct", "miss")
        ]
        since = [review for review in own if review.day >= last]
        by_ladder = due_by_ladder(imported.due, imported.interval, since)
        if self.scheduler != "fsrs" or not (since and imported.days):
            return by_ladder
        # Its log may lack its early years, and a pass must not shorten the gap that it had earned.
        by_fsrs = due_by_fsrs(merged(imported, own), self.parameters)
        return max(by_fsrs, by_ladder) if all(review.passed for review in since) else by_fsrs

    @property
    def is_carried_over(self) -> bool:
        """Whether it was learned in Anki, so that it comes back as a review and is never taught as new."""
        return bool(self.imported and self.imported.due)

    @property
    def reviews(self) -> list[Review]:
        """The first gate on the point's present answer, and the reviews since."""
        tally, reviews = Tally(), list[Review]()
        for outcome in self.track.outcomes():
            before, tally = tally, advance(tally, outcome)
            if not tally.shown_on:
                reviews = []
            elif not before.shown_on or outcome.kind in ("correct", "miss"):
                reviews.append(Review(outcome.day, outcome.kind != "miss"))
        return reviews

    @cached_property
    def events(self) -> tuple[MasteryEvent, ...]:
        return tuple(_events_of(self.track.outcomes()))


@lru_cache(maxsize=_CACHED_POINTS)  # a turn changes one point, and asks after them all
def standing(
    tracks: tuple[Track, ...],
    scheduler: Scheduler,
    parameters: tuple[float, ...] = (),
    imported: Imported | None = None,
) -> Standing:
    """The standing of a point, from its track under each id that it has had."""
    track = tracks[0] if len(tracks) == 1 else track_of(outcome for track in tracks for outcome in track.outcomes())
    return Standing(track, scheduler, parameters, imported)


def track_of(outcomes: Iterable[Outcome]) -> Track:
    return reduce(Track.after, sorted(outcomes, key=lambda outcome: outcome.seq), Track())


def advance(tally: Tally, outcome: Outcome) -> Tally:
    """The tally after one more outcome. This is the one definition of the states and of the review ladder."""
    state, is_answered, shown_on, recalled_on, own_gates, own_recall, rung, due, gate, recall, _, _ = tally
    kind, day, is_own = outcome.kind, outcome.day, outcome.grader == LEARNER
    if kind == "changed":  # what was learned is no longer the answer, so it comes back as a gate
        return Tally("introduced", is_answered, due=due and min(due, day + timedelta(LADDER[0])))
    if kind == "practised":
        return tally._replace(practised=(*tally.practised, day)) if shown_on else tally
    if kind == "passed_gate":
        if not shown_on:
            state, shown_on, due = "explained", day, day + timedelta(LADDER[0])
        own_gates, gate = own_gates and is_own, outcome.record
    elif not shown_on or not due:
        state = "introduced"
    elif kind == "miss":
        state, shown_on, recalled_on = "explained", max(shown_on, day), None
        rung, due = 0, day + timedelta(LADDER[0])
    elif kind == "correct":
        if not recalled_on and day > shown_on:
            state, recalled_on, own_recall, recall = "recalled", day, is_own, outcome.record
        elif recalled_on and day >= recalled_on:
            own_recall = own_recall and is_own
        if day >= due:  # an early review moves nothing
            rung = min(rung + 1, len(LADDER) - 1)
            due = day + timedelta(LADDER[rung])
    is_answered = is_answered or kind != "met"
    is_review = shown_on and (kind in ("correct", "miss") or not tally.shown_on)
    latest = (day, ()) if is_review else (tally.answered_on, tally.practised)
    return Tally(state, is_answered, shown_on, recalled_on, own_gates, own_recall, rung, due, gate, recall, *latest)


def _events_of(outcomes: Iterable[Outcome]) -> Iterator[MasteryEvent]:
    after, is_met = Tally(), False
    for outcome in outcomes:
        before, after = after, advance(after, outcome)
        kind, record, day, seq, grader = outcome
        if not is_met and kind != "changed":  # a card that was learned in Anki may change before it is asked here
            is_met = True
            yield MasteryEvent("introduced", day, record, seq=seq)
        if kind == "changed":
            yield MasteryEvent("changed", day, record, seq=seq)
        elif kind == "passed_gate":
            yield MasteryEvent("explained", day, record, None, grader == LEARNER, seq)
        elif before.shown_on and kind in ("correct", "miss"):
            yield MasteryEvent("reviewed", day, record, kind == "correct", grader == LEARNER, seq)
        if after.recalled_on and not before.recalled_on:
            yield MasteryEvent("recalled", day, record, None, grader == LEARNER, seq)


def states_after(events: Iterable[MasteryEvent]) -> Iterator[State]:
    """The state that each of a point's events left it in."""
    state: State = "introduced"
    for event in events:
        if event.kind == "recalled":
            state = "recalled"
        elif event.kind == "changed":
            state = "introduced"
        elif event.correct is False or (event.kind == "explained" and state == "introduced"):
            state = "explained"
        yield state
