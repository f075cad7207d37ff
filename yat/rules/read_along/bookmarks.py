"""Folds a read-along: the place in each source, and the step within its stretch."""

from datetime import date
from typing import Any, Literal, NamedTuple

from yat.records import kinds
from yat.records.kinds import Frozen
from yat.records.record import Record
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.practice import Practice
from yat.rules.progress_part import ProgressPart

_ENDINGS = (kinds.LessonOpened, kinds.LessonClosed, kinds.Moved, kinds.GrillStarted)

KINDS = (
    *_ENDINGS,
    kinds.StretchOpened,
    kinds.SourceRemoved,
    kinds.Predicted,
    kinds.StretchAdvanced,
    kinds.QuestionAsked,
    kinds.Retold,
    kinds.ReadingStopped,
)


class AskedOnStretch(NamedTuple):
    record: str
    name: str  # of its point, or else of the question
    is_explanation: bool


class Bookmark(Frozen):
    """A read-along's place in one source."""

    record: str
    spot: kinds.Spot
    day: date
    stage: Literal["predicting", "reading", "answering", "retelling", "told"] = "predicting"
    prediction: str = ""
    asked: tuple[AskedOnStretch, ...] = ()
    finished: bool = False

    @property
    def has_explanation(self) -> bool:
        return any(question.is_explanation for question in self.asked)


class Reading(ProgressPart):
    bookmarks: dict[str, Bookmark] = {}  # by stem; the latest last
    stem: str | None = None  # of the read-along that is going on

    def stretch_in_hand(self) -> Bookmark | None:
        return self.bookmarks.get(self.stem or "")


def apply(reading: Reading, record: Record, practice: Practice) -> None:
    data = record.data
    if isinstance(data, kinds.StretchOpened):
        _open(reading, record, data, practice)
    elif isinstance(data, _ENDINGS) or (isinstance(data, kinds.SourceRemoved) and reading.stem == data.stem):
        reading.stem = None
    elif (mark := reading.stretch_in_hand()) and mark.record in record.cites:
        _follow(reading, record, mark)


def _open(reading: Reading, record: Record, opened: kinds.StretchOpened, practice: Practice) -> None:
    spot = opened.spot
    mark = Bookmark(record=record.id, spot=spot, day=record.day)
    old = reading.bookmarks.pop(spot.stem, None)
    if old and old.spot == spot and not old.finished and old.stage != "predicting":
        # A question that was left open is asked again, and after a night the text comes first.
        left_open = {a.record for a in practice.asked.values() if not a.is_settled and a.stage != "done"}
        update = {
            "stage": old.stage if old.day == record.day or old.stage == "told" else "reading",
            "prediction": old.prediction,
            "asked": tuple(question for question in old.asked if question.record not in left_open),
        }
        mark = mark.model_copy(update=update)
    reading.bookmarks[spot.stem], reading.stem = mark, spot.stem


def _follow(reading: Reading, record: Record, mark: Bookmark) -> None:
    update: dict[str, Any] = {}
    match record.data:
        case kinds.Predicted(text=text):
            update = {"stage": "reading", "prediction": text}
        case kinds.StretchAdvanced(to=stage):
            update = {"stage": stage}
        case kinds.QuestionAsked(question=question):
            asked = AskedOnStretch(record.id, question.point or question.id, form_of(question).in_own_words)
            update = {"asked": (*mark.asked, asked)}
        case kinds.Retold():
            update = {"stage": "told"}
        case kinds.ReadingStopped(finished=finished):
            update, reading.stem = {"finished": finished}, None
    reading.bookmarks[mark.spot.stem] = mark.model_copy(update=update)
