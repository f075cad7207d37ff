"""Finds how each question ended, and the cause of each failed attempt.

The fold decides what a pass and a miss are. This watches it settle each question, and reads the circumstances.
"""

from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache, partial
from itertools import accumulate
from typing import Literal, NamedTuple

from yat.home.env.point_map import PointMap
from yat.records.kinds import LEARNER
from yat.records.record import Record
from yat.rules.drafting.definitions import term_id
from yat.rules.fold import apply, retracted_ids
from yat.rules.forms.catalogue import form_type
from yat.rules.forms.keys import grade
from yat.rules.forms.short_answer import ShortAnswer
from yat.rules.mastery.mastery_map import MasteryMap
from yat.rules.mastery.outcomes import Track, standing
from yat.rules.mastery.practice import Asked
from yat.rules.progress import Progress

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
_How = Literal["passed", "helped", "gave_up", "half", "missed", "unplaced"]


class SettledQuestion(NamedTuple):
    """All that the records say of how a question ended. Its cause depends on the map too."""

    record: str  # the one that settled it
    day: date
    seq: int  # the number of outcomes that came before it
    question: str
    point: str | None
    keys: Sequence[str]
    how: _How
    wrong_answer: str  # if it was typed, and held against keys


@dataclass(frozen=True)
class QuestionEnding:
    point: str  # by its present id; the question's, if it has no point
    cause: Cause | None  # None for an unaided pass
    last_pass: date | None
    mistaken_for: str  # the title of the point whose answer was given


@dataclass(frozen=True)
class Attempt(QuestionEnding):
    title: str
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


class _Passes(NamedTuple):
    names: tuple[str, ...]  # of the point, its present id first
    seqs: list[int]
    latest: list[date | None]  # the day of the last pass, after none of them, one of them, and so on


@dataclass(frozen=True)
class EnvHistory:
    env: str
    records: Sequence[Record]  # retracted ones too, in the order of the fold
    mastery: MasteryMap
    attempts: Sequence[Attempt]


def history_of(env: str, records: Sequence[Record], point_map: PointMap) -> EnvHistory:
    """Replays an env's sorted records, and lists each attempt with its cause. No review date is read."""
    progress, retracted = Progress(), retracted_ids(records)
    found = {record.id: (record, *pair) for record in records if (pair := settle(progress, record, retracted))}
    mastery, attempts = MasteryMap(point_map, progress, "ladder"), []
    for one, ending in endings(mastery, (one for _, _, one in found.values())):
        record, asked, _ = found[one.record]
        title = _title_of(mastery, one.point) if one.point else asked.question.prompt
        attempts.append(Attempt(**vars(ending), title=title, record=record, asked=asked))
    return EnvHistory(env, records, mastery, attempts)


def settle(progress: Progress, record: Record, retracted: Container[str]) -> tuple[Asked, SettledQuestion] | None:
    """Folds one record into `progress`. Returns the question that it settled, as that stands now."""
    before, seq = progress.practice.asked.get(record.cites[0]) if record.cites else None, progress.practice.seq
    apply(progress, record, retracted)
    asked = progress.practice.asked.get(before.record) if before and not before.is_settled else None
    if not asked or not asked.is_settled:
        return None
    question = asked.question
    typed = asked.answer.text if asked.missed and asked.answer and issubclass(form_type(question), ShortAnswer) else ""
    return asked, SettledQuestion(
        record.id, record.day, seq, question.id, question.point, question.keys, _how(asked), typed
    )


def _how(asked: Asked) -> _How:
    if not asked.missed:
        return "helped" if (asked.graded and asked.graded.aided) or (asked.answer and asked.answer.aided) else "passed"
    if asked.purpose == "placement":  # the fold holds that to be no mistake
        return "unplaced"
    if not asked.graded:
        return "gave_up"
    return "half" if form_type(asked.question).in_own_words and any(asked.met) else "missed"


def endings(
    mastery: MasteryMap, settled: Iterable[SettledQuestion], earlier: Iterable[tuple[str | None, Sequence[str]]] = ()
) -> Iterator[tuple[SettledQuestion, QuestionEnding]]:
    """Each settled question with its cause. If they are not all of an env's, `earlier` has those before."""
    terms: dict[str, _Term] = {}  # by key
    passes = cache(partial(_passes_of, mastery))
    for point, keys in earlier:
        terms |= _terms_of(point, tuple(keys))
    for one in settled:
        if one.how != "unplaced":
            yield one, _ending(mastery, one, terms, passes(one.point or one.question))
        terms |= _terms_of(one.point, tuple(one.keys))


@lru_cache(maxsize=4096)
def _terms_of(point: str | None, keys: tuple[str, ...]) -> dict[str, _Term]:
    """Two sums with one result are no confusion, so a key needs a letter."""
    return {key: _Term(term_id(key), point) for key in keys if any(map(str.isalpha, key))} if point else {}


def _passes_of(mastery: MasteryMap, name: str) -> _Passes:
    status, outcomes = mastery.find(name), mastery.progress.practice.outcomes
    events = (status.standing if status else standing((outcomes.get(name, Track()),), mastery.scheduler)).events
    passes = [event for event in events if event.kind == "explained" or event.correct]
    days = accumulate((event.day for event in passes), max)
    return _Passes(status.names if status else (name,), [event.seq for event in passes], [None, *days])


def _ending(
    mastery: MasteryMap, settled: SettledQuestion, terms: Mapping[str, _Term], passes: _Passes
) -> QuestionEnding:
    last_pass = passes.latest[bisect_right(passes.seqs, settled.seq)]
    others = (point for point in _answered_instead(settled.wrong_answer, terms) if point not in passes.names)
    mistaken_for = _title_of(mastery, other) if settled.wrong_answer and (other := next(others, None)) else ""
    return QuestionEnding(
        passes.names[0], _cause(settled, last_pass, is_confused=bool(mistaken_for)), last_pass, mistaken_for
    )


def _answered_instead(answer: str, terms: Mapping[str, _Term]) -> Iterator[str]:
    """The points met so far for which a wrong answer would have been right."""
    letters = term_id(answer)  # only a quick way to leave most keys ungraded
    yield from (t.point for key, t in terms.items() if t.letters in letters and grade(answer, [key]) == "correct")


def _cause(settled: SettledQuestion, last_pass: date | None, *, is_confused: bool) -> Cause | None:
    """The cause of a failure, or None for a pass. Where several hold, it is the most telling."""
    match settled.how:
        case "passed":
            return None
        case "helped" | "gave_up" as cause:
            return cause
    if is_confused:
        return "confused"
    if settled.how == "half":
        return "half"
    if last_pass is None:
        return "never_had"
    return "forgot" if last_pass < settled.day else "slipped"


def _title_of(mastery: MasteryMap, point: str) -> str:
    status = mastery.find(point)
    return status.point.title if status else point
