"""Loads the learner's current state: the folds in the warehouse, with any newer records applied."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial

from yat.home.paths import Home
from yat.records.kinds import FilesLeftOut, FolderLinked, Retracted, SourceAdded, SourceRemoved
from yat.records.record import Record
from yat.records.scan import BadLine, Entry, Scan, admit, content_of, journal_files, mentioning, precedence
from yat.records.stream import Stream, read_whole
from yat.rules.fold import apply, replay
from yat.rules.progress import Progress
from yat.warehouse.connection import Connection, Warehouse
from yat.warehouse.unpublished_records import SHARED, Tail, appended, every_record, fold_from, read_tail

_ON_SOURCES = (SourceAdded, SourceRemoved, FolderLinked, FilesLeftOut, Retracted)
_Days = Counter[date | None]  # unpublished records, by the day of their lesson


@dataclass(frozen=True)
class CurrentState:
    envs: dict[str, Progress]
    shared: Progress
    published_at: datetime | None  # None without a usable warehouse
    oldest_unpublished_lesson: date | None
    newly_bad: list[BadLine]
    unpublished: int  # records
    tail: Scan | None  # what was folded onto the warehouse, if that is how it was loaded


def load_state(
    home: Home, warehouse: Warehouse, envs: Collection[str], as_of: date | None = None, first_folder: str = ""
) -> CurrentState:
    """`first_folder` is for a caller that knows the earlier days to have nothing new."""
    scopes, new = [*envs, SHARED], None
    with warehouse.read() as connection:
        built = connection.execute("SELECT published_at FROM internal.build").fetchall() if connection else []
        if as_of:
            tail = read_tail(connection, home.tracker)
            past = {scope: every_record(connection, tail, scope) for scope in scopes}
            folds = {scope: replay([r for r in records if r.day <= as_of]) for scope, records in past.items()}
            days, bad = _days_of(tail.new.entries), tail.new.bad
        elif connection and (new := appended(connection, home.tracker, first_folder=first_folder)):
            folds, days, bad = _onto_stored(connection, new, scopes), _days_of(new.entries), new.bad
        else:
            folds, days, bad = read_whole(home.tracker, partial(_replay, scopes))
    return CurrentState(
        envs={env: folds[env] for env in envs},
        shared=folds[SHARED],
        published_at=built[0][0].replace(tzinfo=UTC) if built else None,
        oldest_unpublished_lesson=min(filter(None, days), default=None),
        newly_bad=bad,
        unpublished=days.total(),
        tail=new,
    )


def load_sources(home: Home, warehouse: Warehouse, envs: Collection[str]) -> dict[str, Progress]:
    """Folds in which only the sources can be relied on. It avoids a full replay by reading only their records."""
    with warehouse.read() as connection:
        if connection and (new := appended(connection, home.tracker)):
            return _onto_stored(connection, new, envs)
    found = Scan()
    for file in sorted(journal_files(home.tracker), key=precedence):
        found.entries += mentioning(file, content_of(home.tracker, file), *_ON_SOURCES)
    records = Tail(admit(found), from_scratch=True).by_scope()
    return {env: replay(records.get(env, [])) for env in envs}


def _onto_stored(connection: Connection, new: Scan, scopes: Iterable[str]) -> dict[str, Progress]:
    records = Tail(new, from_scratch=False).by_scope()
    return {scope: _folded(*fold_from(connection, scope, records.get(scope, []))) for scope in scopes}


def _days_of(entries: Iterable[Entry]) -> _Days:
    return _Days(record.day if record.lesson else None for _, _, record in entries)


def _folded(progress: Progress, records: Iterable[Record], retracted: set[str]) -> Progress:
    for record in records:
        apply(progress, record, retracted)
    return progress


def _replay(scopes: list[str], stream: Stream) -> tuple[dict[str, Progress], _Days, list[BadLine]]:
    folds, days = {scope: Progress() for scope in scopes}, _Days()
    for _, _, record in stream.entries:
        days[record.day if record.lesson else None] += 1
        if (progress := folds.get(record.env or SHARED)) is not None:
            apply(progress, record, stream.retracted[record.env or None])
    return folds, days, stream.bad


def records_of(home: Home, warehouse: Warehouse, env: str) -> list[Record]:
    """All the records of an env, retracted ones too, in the order of the fold."""
    with warehouse.read() as connection:
        records = every_record(connection, read_tail(connection, home.tracker), env)
    return sorted(records, key=lambda record: record.order)
