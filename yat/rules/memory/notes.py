"""Folds the notebook: the explanations that wait to be kept or dropped, and those that were kept."""

from datetime import date

from yat.records import kinds
from yat.records.kinds import Frozen, Origin
from yat.records.record import Record
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.practice import Asked, Practice
from yat.rules.progress_part import ProgressPart

KINDS = (kinds.GateJudged, kinds.NoteKept, kinds.NoteDropped)


class Note(Frozen):
    record: str  # the gate of a pending note; the keeping of a kept one
    point: str
    origin: Origin
    text: str
    day: date
    self_assessed: bool = False
    earlier: bool = False


class Notes(ProgressPart):
    pending: dict[str, Note] = {}  # by point
    kept: list[Note] = []


def apply(notes: Notes, record: Record, practice: Practice) -> None:
    match record.data:
        case kinds.GateJudged(grader=grader) if record.cites and (asked := practice.asked.get(record.cites[0])):
            if asked.is_gate and asked.earned_by == record.id:
                _offer(notes, record, asked, self_assessed=grader == kinds.LEARNER)
        case kinds.NoteKept() as kept if record.actor == "learner":
            _keep(notes, record, kept)
        case kinds.NoteDropped():
            notes.pending = {point: note for point, note in notes.pending.items() if note.record not in record.cites}


def _offer(notes: Notes, record: Record, passed: Asked, *, self_assessed: bool) -> None:
    point, words = passed.question.point, passed.answer
    if point and words and form_of(passed.question).is_worth_keeping(words.text):
        notes.pending[point] = Note(
            record=record.id, point=point, origin="gate", text=words.text, day=record.day, self_assessed=self_assessed
        )


def _keep(notes: Notes, record: Record, kept: kinds.NoteKept) -> None:
    """A note outlives a retraction of its gate, since its words are still the learner's."""
    gate = next((note for note in notes.pending.values() if note.record in record.cites), None)
    if gate:
        del notes.pending[gate.point]
    is_own = bool(gate and gate.self_assessed)
    given = kept.model_dump(include={"point", "origin", "text", "earlier"})
    notes.kept.append(Note(record=record.id, day=record.day, self_assessed=is_own, **given))
