"""The part of the fold that follows a read-along: the place in each source, and the step within its stretch."""

from typing import Any

from yat.records import kinds
from yat.records.record import Record
from yat.rules.progress import Bookmark, Progress, Put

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


def apply(progress: Progress, record: Record) -> None:
    data = record.data
    if isinstance(data, kinds.StretchOpened):
        _open(progress, record, data)
    elif isinstance(data, _ENDINGS) or (isinstance(data, kinds.SourceRemoved) and progress.reading == data.stem):
        progress.reading = None
    elif (mark := progress.stretch_in_hand()) and mark.record in record.cites:
        _follow(progress, record, mark)


def _open(progress: Progress, record: Record, opened: kinds.StretchOpened) -> None:
    spot = opened.spot
    mark = Bookmark(record=record.id, spot=spot, day=record.day)
    old = progress.bookmarks.pop(spot.stem, None)
    if old and old.spot == spot and not old.finished and old.stage != "predicting":
        # A question that was left open is put again, and after a night the text comes first.
        left_open = {
            asked.record for asked in progress.asked.values() if not asked.is_settled and asked.stage != "done"
        }
        update = {
            "stage": old.stage if old.day == record.day or old.stage == "told" else "reading",
            "prediction": old.prediction,
            "put": tuple(put for put in old.put if put.record not in left_open),
        }
        mark = mark.model_copy(update=update)
    progress.bookmarks[spot.stem], progress.reading = mark, spot.stem


def _follow(progress: Progress, record: Record, mark: Bookmark) -> None:
    update: dict[str, Any] = {}
    match record.data:
        case kinds.Predicted(text=text):
            update = {"stage": "reading", "prediction": text}
        case kinds.StretchAdvanced(to=stage):
            update = {"stage": stage}
        case kinds.QuestionAsked(question=question):
            update = {"put": (*mark.put, Put(record.id, question.point or question.id, bool(question.ideas)))}
        case kinds.Retold():
            update = {"stage": "told"}
        case kinds.ReadingStopped(finished=finished):
            update, progress.reading = {"finished": finished}, None
    progress.bookmarks[mark.spot.stem] = mark.model_copy(update=update)
