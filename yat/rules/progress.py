"""The one fold: where a learner stands in an env, as a function of its records.

It answers: where did the reading stop, which questions are behind them, which misses are open, and
which sources are there? Records of no env fold the same way, into preferences and the last flow runs.
"""

from collections.abc import Iterable, Sequence
from datetime import date, datetime

from pydantic import BaseModel, ConfigDict

from yat.records import kinds
from yat.records.kinds import Frozen, Question
from yat.records.record import Record

HISTORY_LINES = 100


class Place(Frozen):
    stem: str
    location: str
    chapter: str
    chosen: bool = False  # by /goto, as opposed to reached by reading on


class Miss(Frozen):
    question: Question
    day: date
    records: tuple[str, ...]  # the evidence, oldest first
    corrected_on: date | None = None  # a correct answer that was too early, or too aided, to close it


class ClosedMiss(Frozen):
    prompt: str
    records: tuple[str, ...]


class Progress(BaseModel):
    model_config = ConfigDict(defer_build=True)

    folded_to: tuple[datetime, str] | None = None
    last_visit: datetime | None = None
    place: Place | None = None
    on_screen: dict[str, Question] = {}  # the last question of each lesson that has not closed
    settled: dict[str, date] = {}  # questions answered, shown or skipped
    introduced: dict[str, date] = {}  # points of the map
    misses: dict[str, Miss] = {}  # by question, the latest last
    closed_misses: list[ClosedMiss] = []
    sources: dict[str, kinds.SourceAdded] = {}
    history: list[str] = []
    preferences: dict[str, str] = {}  # by record
    last_runs: dict[str, kinds.FlowFinished] = {}

    def source_in(self, file: str) -> kinds.SourceAdded | None:
        return next((source for source in self.sources.values() if source.file == file), None)

    def state_of(self, point: str) -> str:
        return "introduced" if point in self.introduced else "new"

    def due_misses(self, today: date) -> list[Miss]:
        """The latest first. One that was put right today can wait for tomorrow."""
        return [miss for miss in reversed(self.misses.values()) if miss.corrected_on != today]


def retracted_ids(records: Iterable[Record]) -> set[str]:
    return {cited for record in records if isinstance(record.data, kinds.Retracted) for cited in record.cites}


def replay(records: Sequence[Record]) -> Progress:
    progress, retracted = Progress(), retracted_ids(records)
    for record in sorted(records, key=lambda record: record.order):
        if record.id not in retracted:
            apply(progress, record)
        progress.folded_to = record.order
    return progress


def extend(progress: Progress, tail: Sequence[Record]) -> Progress | None:
    """`progress` after the sorted `tail`, or None if a late or retracting record calls for a replay."""
    if retracted_ids(tail) or (tail and progress.folded_to and tail[0].order <= progress.folded_to):
        return None
    # The containers are copied; what they hold is frozen.
    extended = progress.model_copy(
        update={name: value.copy() for name, value in progress if isinstance(value, dict | list)}
    )
    for record in tail:
        apply(extended, record)
    return extended


def apply(progress: Progress, record: Record) -> None:
    progress.folded_to = record.order
    match record.data:
        case kinds.LessonOpened():
            progress.last_visit = record.at
        case kinds.LessonClosed():
            progress.on_screen.pop(record.lesson or "", None)
        case kinds.LearnerSaid(text=text):
            progress.history = [*progress.history[1 - HISTORY_LINES :], text] if text.strip() else progress.history
        case kinds.QuestionAsked(question=question, chapter=chapter, review=review):
            progress.on_screen[record.lesson or ""] = question
            if not review:
                chosen = bool(progress.place and progress.place.chosen and progress.place.chapter == chapter)
                where = question.citation
                progress.place = Place(stem=where.stem, location=where.location, chapter=chapter, chosen=chosen)
            if question.point:
                progress.introduced.setdefault(question.point, record.day)
        case kinds.AnswerGraded(question_id=question_id, verdict="correct", aided=aided):
            _correct(progress, record, question_id, aided)
        case kinds.AnswerGraded(question_id=question_id, verdict="wrong") | kinds.KeyShown(question_id=question_id):
            _miss(progress, record, question_id)
        case kinds.QuestionSkipped(question_id=question_id):
            progress.settled[question_id] = record.day
        case kinds.Moved(stem=stem, location=location, chapter=chapter, reopened=reopened):
            progress.place = Place(stem=stem, location=location, chapter=chapter, chosen=True)
            for question_id in reopened:
                progress.settled.pop(question_id, None)
        case kinds.SourceAdded() as source:
            progress.sources[source.stem] = source
        case kinds.PreferenceStated(text=text):
            progress.preferences[record.id] = text
        case kinds.FlowFinished() as run:
            progress.last_runs[run.flow] = run


def _miss(progress: Progress, record: Record, question_id: str) -> None:
    question = progress.on_screen.get(record.lesson or "")
    if question and question.id == question_id:
        progress.settled[question_id] = record.day
        earlier = progress.misses.pop(question_id, None)
        records = (*(earlier.records if earlier else ()), record.id)
        progress.misses[question_id] = Miss(question=question, day=record.day, records=records)


def _correct(progress: Progress, record: Record, question_id: str, aided: bool) -> None:
    """Only an unaided answer on a later day closes a miss: on the same day, the key was just on screen."""
    progress.settled[question_id] = record.day
    if miss := progress.misses.get(question_id):
        if record.day > max(miss.day, miss.corrected_on or miss.day) and not aided:
            del progress.misses[question_id]
            progress.closed_misses.append(ClosedMiss(prompt=miss.question.prompt, records=(*miss.records, record.id)))
        else:
            progress.misses[question_id] = miss.model_copy(update={"corrected_on": record.day})
