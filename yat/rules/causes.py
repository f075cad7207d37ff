"""How did each question end, and why did an attempt fail?

The fold decides what a pass and a miss are. This watches it settle each question, and reads the circumstances.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from yat.home.point_map import PointMap
from yat.records.kinds import LEARNER
from yat.records.record import Record
from yat.rules.board import Board
from yat.rules.definitions import term_id
from yat.rules.grading import grade
from yat.rules.mastery import events_of
from yat.rules.progress import apply, to_apply
from yat.rules.state import Asked, Progress

Cause = Literal["forgot", "never_had", "gave_up", "half", "confused", "slipped", "helped"]
CAUSES: dict[Cause, str] = {
    "forgot": "Forgot after a gap",
    "never_had": "Not learned yet",
    "gave_up": "Asked to see the answer",
    "half": "Part of an explanation",
    "confused": "Gave another point's answer",
    "slipped": "Missed on the day of a pass",
    "helped": "Answered only with help",
}


class Settled(NamedTuple):
    """All that the records say of how a question ended. Its cause depends on the map too."""

    record: str  # the one that settled it
    day: date
    asked: Asked  # as it stood then
    seq: int  # the number of outcomes that came before it


@dataclass(frozen=True)
class Ending:
    point: str  # by its present id; the question's, if it has no point
    title: str
    cause: Cause | None  # None for an unaided pass
    last_pass: date | None
    mistaken_for: str  # the title of the point whose answer was given


@dataclass(frozen=True)
class Attempt(Ending):
    record: Record
    asked: Asked

    @property
    def is_miss(self) -> bool:
        return self.cause not in (None, "helped")

    @property
    def is_self_assessed(self) -> bool:
        return self.asked.graded is not None and self.asked.graded.grader == LEARNER


class _Term(NamedTuple):
    letters: str
    point: str


@dataclass(frozen=True)
class EnvHistory:
    env: str
    records: Sequence[Record]  # retracted ones too, in the order of the fold
    board: Board
    attempts: Sequence[Attempt]


def history_of(env: str, records: Sequence[Record], point_map: PointMap) -> EnvHistory:
    """`records` are sorted. No review date is read, so the scheduler makes no difference."""
    progress = Progress()
    settled = list(settle(progress, records))
    board, by_id = Board(point_map, progress, "ladder"), {record.id: record for record in records}
    attempts = [Attempt(**vars(end), record=by_id[one.record], asked=one.asked) for one, end in endings(board, settled)]
    return EnvHistory(env, records, board, attempts)


def settle(progress: Progress, records: Sequence[Record]) -> Iterator[Settled]:
    """Folds the sorted `records` into `progress`, and yields each question as it is settled."""
    for record in to_apply(progress, records):
        before, seq = progress.asked.get(record.cites[0]) if record.cites else None, progress.seq
        apply(progress, record)
        after = progress.asked.get(before.record) if before and not before.is_settled else None
        if after and after.is_settled:
            yield Settled(record.id, record.day, after, seq)


def endings(board: Board, settled: Iterable[Settled]) -> Iterator[tuple[Settled, Ending]]:
    """`settled` is all of an env's, in order."""
    terms: dict[str, _Term] = {}  # by key
    for one in settled:
        question = one.asked.question
        if one.asked.purpose != "placement" or not one.asked.missed:  # the fold holds that to be no mistake
            yield one, _ending(board, one, terms)
        for key in question.keys:
            if question.point and any(map(str.isalpha, key)):  # two sums with one result are no confusion
                terms[key] = _Term(term_id(key), question.point)


def _ending(board: Board, settled: Settled, terms: Mapping[str, _Term]) -> Ending:
    _, day, asked, seq = settled
    name = asked.question.point or asked.question.id
    status = board.find(name)
    names = status.names if status else (name,)
    earlier = [outcome for old in names for outcome in board.progress.outcomes.get(old, ()) if outcome.seq <= seq]
    events = list(events_of(earlier))
    last_pass = max((event.day for event in events if event.kind == "explained" or event.correct), default=None)
    other = next((point for point in _answered_instead(asked, terms) if point not in names), None)
    mistaken_for = _title_of(board, other) if other else ""
    title = _title_of(board, name) if asked.question.point else asked.question.prompt
    cause = _cause(asked, day, last_pass, is_confused=bool(mistaken_for))
    return Ending(names[0], title, cause, last_pass, mistaken_for)


def _answered_instead(asked: Asked, terms: Mapping[str, _Term]) -> Iterator[str]:
    """The points met so far for which a wrong answer would have been right."""
    if asked.missed and asked.answer and asked.question.keys and not asked.question.options:
        answer, letters = asked.answer.text, term_id(asked.answer.text)
        # The letters are only a quick way to leave most keys ungraded.
        yield from (t.point for key, t in terms.items() if t.letters in letters and grade(answer, [key]) == "correct")


def _cause(asked: Asked, day: date, last_pass: date | None, *, is_confused: bool) -> Cause | None:
    """The most telling one, where several hold."""
    if not asked.missed:
        return "helped" if (asked.graded and asked.graded.aided) or (asked.answer and asked.answer.aided) else None
    if not asked.graded:
        return "gave_up"
    if is_confused:
        return "confused"
    if asked.question.ideas and any(asked.met):
        return "half"
    if last_pass is None:
        return "never_had"
    return "forgot" if last_pass < day else "slipped"


def _title_of(board: Board, point: str) -> str:
    status = board.find(point)
    return status.point.title if status else point
