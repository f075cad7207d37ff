"""Puts the journal's records and their folds into a staged warehouse: the new ones, or all of them again."""

from collections.abc import Container, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice
from pathlib import Path

import polars as pl

from yat.extract.pdf.workers import count_cores
from yat.records.scan import BadLine, Entry, Scan, journal_files
from yat.records.stream import Stream, read_whole
from yat.rules.fold import retracted_ids
from yat.warehouse.connection import ONE_OF, Connection, listed
from yat.warehouse.load import question_outcomes, record_tables
from yat.warehouse.load.bulk_insert import TEXT, TEXTS, empty, frame_of, insert
from yat.warehouse.load.replay import Bookmarks, Fold, Folds, folded_into, folding_in_subprocess
from yat.warehouse.unpublished_records import Tail, fold_from

FOLD_IN_SUBPROCESS_BYTES = 20_000_000  # of journal; a shorter one hardly repays the start of a process

_ROWS_AT_ONCE = 10_000
_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_COLUMNS = {
    **dict.fromkeys(("id", "kind", "actor", "env", "lesson", "data", "file"), TEXT),
    "line": pl.Int32(),
    "written_at": pl.Datetime("us"),
    "day": pl.Date(),
    "cites": TEXTS,
    "retracted": pl.Boolean(),
}
_BOOKMARKS = {"file": TEXT, "byte_offset": pl.Int64(), "modified_ns": pl.Int64(), "sha256": TEXT}


def load_tail(connection: Connection, new: Scan) -> None:
    for scope, records in Tail(new, from_scratch=False).by_scope().items():
        progress, to_fold, retracted = fold_from(connection, scope, records)
        fold, is_replay = Fold(progress), not progress.folded_to
        for record in to_fold:
            fold.take(record, retracted)
        _store_fold(connection, scope, fold, is_replay=is_replay)
    records = [entry.record for entry in new.entries]
    retracted = retracted_ids(records)
    insert(connection, "records", frame_of([_row(entry, retracted) for entry in new.entries], _COLUMNS))
    if stored := retracted - {record.id for record in records}:
        connection.execute(f"UPDATE records SET retracted = true WHERE id {ONE_OF}", [listed(stored)])
    _note_reading(connection, new.bad, new.bookmarks)
    record_tables.update(connection, None if stored else records)


def reload(connection: Connection, tracker: Path) -> None:
    folds = None
    if count_cores() > 1 and sum(size for size, _ in journal_files(tracker).values()) > FOLD_IN_SUBPROCESS_BYTES:
        with folding_in_subprocess(tracker) as folds_of:
            folds = folds_of(read_whole(tracker, partial(_load_rows, connection)))
    if folds is None:
        folds = read_whole(tracker, partial(_load_and_fold, connection))
    for scope, fold in folds.items():
        _store_fold(connection, scope, fold, is_replay=True)


def _load_and_fold(connection: Connection, stream: Stream) -> Folds:
    folds = Folds(Fold)
    _load_rows(connection, replace(stream, entries=folded_into(folds, stream)))
    return folds


def _load_rows(connection: Connection, stream: Stream) -> Bookmarks:
    for table in ("records", "quarantine", "question_outcomes"):
        empty(connection, table)
    for table in ("bookmarks", "progress", "settled", "explained"):
        connection.execute(f"DELETE FROM internal.{table}")
    retracted = set[str]().union(*stream.retracted.values())
    rows = (_row(entry, retracted) for entry in stream.entries)
    inserting: Future[None] | None = None
    with ThreadPoolExecutor(1) as beside:  # DuckDB takes one batch while the next is read
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            frame = frame_of(batch, _COLUMNS)  # here, since on the thread it would hold this one up at every read
            if inserting:
                inserting.result()
            inserting = beside.submit(insert, connection, "records", frame)
    if inserting:
        inserting.result()
    _note_reading(connection, stream.bad, stream.bookmarks)
    record_tables.update(connection, None)
    return stream.bookmarks


def _store_fold(connection: Connection, scope: str, fold: Fold, *, is_replay: bool) -> None:
    connection.execute("DELETE FROM internal.progress WHERE env = ?", [scope])
    connection.execute("INSERT INTO internal.progress VALUES (?, ?)", [scope, fold.progress.model_dump_json()])
    question_outcomes.store_settled(connection, scope, fold.settled, is_replay=is_replay)


def _row(entry: Entry, retracted: Container[str]) -> tuple[object, ...]:
    file, line, record = entry
    data = record.data.__pydantic_serializer__.to_json(record.data).decode()
    text = record.id, record.kind, record.actor, record.env, record.lesson, data, file
    return *text, line, (record.at - _EPOCH) // _MICROSECOND, record.day, record.cites, record.id in retracted


def _note_reading(connection: Connection, bad: Iterable[BadLine], bookmarks: Bookmarks) -> None:
    with connection.appender("quarantine") as quarantine:
        for file, line, reason, ids in bad:
            quarantine.append_row(file, line, reason, list(ids))
    frame = frame_of([(file, *bookmark) for file, bookmark in bookmarks.items()], _BOOKMARKS)
    connection.execute(f"DELETE FROM internal.bookmarks WHERE file {ONE_OF}", [listed(bookmarks)])
    insert(connection, "internal.bookmarks", frame)
