"""The one fold: where a learner stands in an env, as a function of its records.

Records of no env fold the same way, into the profile and the list of retros.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from datetime import UTC, datetime, time
from functools import cache

from yat.records import kinds
from yat.records.record import Record
from yat.rules import clock_errors, knowledge_base, spending
from yat.rules.drafting import revisions
from yat.rules.mastery import attempts
from yat.rules.memory import facts, habits, profile
from yat.rules.progress import Grill, Note, Place, Progress
from yat.rules.project import solving, subtasks
from yat.rules.read_along import bookmarks

HISTORY_LINES = 100
_OPEN_AT_ONCE = 8  # chats
_THE_REST = (
    kinds.Moved,
    kinds.CorrectionWritten,
    kinds.PointSuspended,
    kinds.GrillStarted,
    kinds.GrillFinished,
    kinds.NoteKept,
    kinds.NoteDropped,
    kinds.ModelAnswered,
    kinds.QuestionsPrepared,
    kinds.SourceAdded,
    kinds.SourceRemoved,
    kinds.RetroHeld,
    kinds.Simulated,
)


def retracted_ids(records: Iterable[Record]) -> set[str]:
    return {cited for record in records if isinstance(record.data, kinds.Retracted) for cited in record.cites}


def replay(records: Sequence[Record]) -> Progress:
    return extend(Progress(), sorted(records, key=lambda record: record.order))


def can_extend(progress: Progress, tail: Sequence[Record]) -> bool:
    """False if the sorted `tail` has a late record, or retracts one that is folded already."""
    is_late = tail and progress.folded_to and tail[0].order <= progress.folded_to
    return not is_late and retracted_ids(tail) <= {record.id for record in tail}


def extend(progress: Progress, records: Sequence[Record]) -> Progress:
    """Folds the sorted `records` into `progress`, and returns it."""
    retracted = retracted_ids(records)
    for record in records:
        apply(progress, record, retracted)
    return progress


def apply(progress: Progress, record: Record, retracted: Container[str] = ()) -> None:
    """The fold's place moves past a retracted record too."""
    progress.folded_to = record.order
    if record.env and (not progress.days or progress.days[-1].written != record.day):
        clock_errors.begin_day(progress, record.day)
    if record.id not in retracted:
        for part in _parts_for(type(record.data)):
            part(progress, record)


@cache
def _parts_for(kind: type[kinds.Data]) -> list[Callable[[Progress, Record], None]]:
    return [part for part, its_kinds in PARTS if issubclass(kind, its_kinds)]


def _apply_talk(progress: Progress, record: Record) -> None:
    match record.data:
        case kinds.LessonOpened():
            is_on_time = abs((record.at.date() - record.day).days) <= 1  # not if it follows a clock that ran ahead
            progress.last_visit = record.at if is_on_time else datetime.combine(record.day, time(), UTC)
            progress.revisions = []
            progress.opened = [*progress.opened[1 - _OPEN_AT_ONCE :], record.lesson or ""]
        case kinds.LearnerSaid(text=text, clock=clock):
            progress.clock_behind = record.at - (clock or record.at)
            progress.history += [text] * bool(text.strip())
            del progress.history[:-HISTORY_LINES]
        case kinds.TutorSaid(text=text, model=model) if model:
            progress.heard = [*progress.heard[1 - HISTORY_LINES :], text]


def _apply_the_rest(progress: Progress, record: Record) -> None:
    match record.data:
        case kinds.Moved(stem=stem, location=location, chapter=chapter):
            progress.place = Place(stem=stem, location=location, chapter=chapter)
        case kinds.CorrectionWritten(text=text):
            for key, mistake in progress.mistakes.items():
                if not set(record.cites).isdisjoint(mistake.records):
                    update = {"correction": text, "records": (*mistake.records, record.id)}
                    progress.mistakes[key] = mistake.model_copy(update=update)
        case kinds.PointSuspended(point=point, suspended=True):
            progress.suspended[point] = record.id
        case kinds.PointSuspended(point=point):
            progress.suspended.pop(point, None)
        case kinds.GrillStarted(grill=kind, questions=questions, units=units):
            progress.grill = Grill(record=record.id, kind=kind, questions=questions, units=units, day=record.day)
        case kinds.GrillFinished(tested_out=units) if progress.grill and progress.grill.record in record.cites:
            progress.grill = None
            progress.tested_out |= dict.fromkeys(units, record.id)
        case kinds.NoteKept() as note if record.actor == "learner":
            _keep(progress, record, note)
        case kinds.NoteDropped():
            progress.pending = {key: note for key, note in progress.pending.items() if note.record not in record.cites}
        case kinds.ModelAnswered(key=key, text=text):
            progress.drafts[key] = text
        case kinds.QuestionsPrepared() as prepared:
            progress.bank[prepared.subject] = prepared.model_copy(update={"questions": ()})
        case kinds.SourceAdded() as source:
            progress.sources[source.stem] = source
            others = [old for old in progress.versions if (old.stem, old.sha256) != (source.stem, source.sha256)]
            progress.versions = [*others, source]
        case kinds.SourceRemoved(stem=stem):
            progress.sources.pop(stem, None)
        case kinds.RetroHeld() as retro:
            progress.retros.append(retro)
        case kinds.Simulated():
            progress.simulated = True


def _keep(progress: Progress, record: Record, kept: kinds.NoteKept) -> None:
    """A note outlives a retraction of its gate, since its words are still the learner's."""
    gate = next((note for note in progress.pending.values() if note.record in record.cites), None)
    if gate:
        del progress.pending[gate.point]
    note = Note(record=record.id, point=kept.point, origin=kept.origin, text=kept.text, day=record.day)
    progress.notes.append(
        note.model_copy(update={"self_assessed": bool(gate and gate.self_assessed), "earlier": kept.earlier})
    )


# Each part, in the order that they act, with the kinds that it acts on. Showing every record to every part would
# treble the time of a replay.
PARTS: tuple[tuple[Callable[[Progress, Record], None], tuple[type[kinds.Data], ...]], ...] = (
    (attempts.apply, attempts.KINDS),
    (bookmarks.apply, bookmarks.KINDS),
    (_apply_talk, (kinds.LessonOpened, kinds.LearnerSaid, kinds.TutorSaid)),
    (_apply_the_rest, _THE_REST),
    (facts.apply, facts.KINDS),
    (revisions.apply, revisions.KINDS),
    (habits.apply, habits.KINDS),
    (profile.apply, profile.KINDS),
    (spending.apply, spending.KINDS),
    (subtasks.apply, subtasks.KINDS),
    (solving.apply, solving.KINDS),
    (knowledge_base.apply, knowledge_base.KINDS),
)
