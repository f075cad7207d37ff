"""The one fold: where a learner stands in an env, as a function of its records.

Records of no env fold the same way, into the profile and the list of retros.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache

from yat.records import kinds
from yat.records.record import Record
from yat.rules import clock_errors, knowledge_base, lessons, model_calls
from yat.rules.cards import history
from yat.rules.drafting import course, revisions
from yat.rules.mastery import attempts, doubts, exclusions
from yat.rules.memory import facts, habits, notes, profile
from yat.rules.progress import Progress
from yat.rules.project import solving, subtasks
from yat.rules.read_along import bookmarks
from yat.rules.scheduling import fitting

Fold = Callable[[Progress, Record], None]


def _solving(progress: Progress, record: Record) -> None:
    progress.solving = solving.after(progress.solving, record)


def _knowledge_base(progress: Progress, record: Record) -> None:
    progress.kb = knowledge_base.after(progress.kb, record)


# Each topic's fold, with the kinds of record that it acts on; showing it every record would treble a replay's time.
# A fold changes its first argument alone, and may read the topics above it.
TOPICS: tuple[tuple[tuple[type[kinds.Data], ...], Fold], ...] = (
    (lessons.KINDS, lambda now, record: lessons.apply(now.lessons, record)),
    (course.KINDS, lambda now, record: course.apply(now.course, record)),
    (attempts.KINDS, lambda now, record: attempts.apply(now.practice, record, now.lessons.clock_behind)),
    (doubts.KINDS, lambda now, record: doubts.apply(now.practice, record)),
    (exclusions.KINDS, lambda now, record: exclusions.apply(now.practice, record)),
    (fitting.KINDS, lambda now, record: fitting.apply(now.practice, record)),
    (revisions.KINDS, lambda now, record: revisions.apply(now.practice, record)),
    (history.KINDS, lambda now, record: history.apply(now.cards, record, now.practice)),
    (bookmarks.KINDS, lambda now, record: bookmarks.apply(now.read_along, record, now.practice)),
    (notes.KINDS, lambda now, record: notes.apply(now.notebook, record, now.practice)),
    (facts.KINDS, lambda now, record: facts.apply(now.memory, record, now.practice, now.lessons)),
    (habits.KINDS, lambda now, record: habits.apply(now.first_moves, record, now.practice, now.lessons)),
    (profile.KINDS, lambda now, record: profile.apply(now.profile, record)),
    (subtasks.KINDS, lambda now, record: subtasks.apply(now.project, record)),
    (solving.KINDS, _solving),
    (knowledge_base.KINDS, _knowledge_base),
    (model_calls.KINDS, lambda now, record: model_calls.apply(now.model_calls, record)),
)


def retracted_ids(records: Iterable[Record]) -> set[str]:
    return {cited for record in records if isinstance(record.data, kinds.Retracted) for cited in record.cites}


def replay(records: Sequence[Record]) -> Progress:
    return extend(Progress(), sorted(records, key=lambda record: record.order))


def can_extend(progress: Progress, tail: Sequence[Record]) -> bool:
    """Whether the sorted `tail` can be folded on top: none of it is late, or retracts a record folded already."""
    is_late = tail and progress.folded_to and tail[0].order <= progress.folded_to
    return not is_late and retracted_ids(tail) <= {record.id for record in tail}


def extend(progress: Progress, records: Sequence[Record]) -> Progress:
    """Folds the sorted `records` into `progress`, and returns it."""
    retracted = retracted_ids(records)
    for record in records:
        apply(progress, record, retracted)
    return progress


def apply(progress: Progress, record: Record, retracted: Container[str] = ()) -> None:
    """Folds one record into `progress`. A retracted record moves the fold's place and changes nothing else."""
    progress.folded_to = record.order
    if record.env and (not progress.practice.days or progress.practice.days[-1].written != record.day):
        clock_errors.begin_day(progress.practice, record.day)
    if record.id not in retracted:
        for fold in _folds_for(type(record.data)):
            fold(progress, record)


@cache
def _folds_for(kind: type[kinds.Data]) -> list[Fold]:
    return [fold for its_kinds, fold in TOPICS if issubclass(kind, its_kinds)]
