"""Puts the journal's records and their folds into a staged warehouse: the new ones, or all of them again."""

from collections.abc import Container, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import partial
from itertools import islice
from pathlib import Path

import polars as pl

from yat.extract.pdf.workers import count_cores
from yat.records.columns import Columns
from yat.records.scan import BadLine, Bookmark, Entry, Scan
from yat.records.stream import Stream, read_whole
from yat.rules.fold import retracted_ids
from yat.warehouse.connection import ONE_OF, Connection, listed
from yat.warehouse.load import question_outcomes, record_tables
from yat.warehouse.load.bulk_insert import TEXT, TEXTS, column_of, empty, frame_of, insert
from yat.warehouse.load.replay import Fold, LocalReplay, Replay, SubprocessFailedError, fold_onto, replay_in_subprocess
from yat.warehouse.unpublished_records import Tail, fold_from

FOLD_IN_SUBPROCESS_BYTES = 20_000_000  # of journal; a shorter one hardly repays the start of a process

_ROWS_AT_ONCE = 4096
_COLUMNS = {  # those of Columns come first
    **{"id": TEXT, "kind": TEXT, "actor": TEXT, "written_at": pl.Datetime("us"), "day": pl.Date()},
    **{"env": TEXT, "lesson": TEXT, "cites": TEXTS, "data": pl.Binary()},
    **{"file": TEXT, "line": pl.Int32(), "retracted": pl.Boolean()},
}
_BOOKMARKS = {"file": TEXT, "byte_offset": pl.Int64(), "modified_ns": pl.Int64(), "sha256": TEXT}


def load_tail(connection: Connection, new: Scan) -> None:
    for scope, records in Tail(new, from_scratch=False).by_scope().items():
        progress, to_fold, retracted = fold_from(connection, scope, records)
        is_replay = not progress.folded_to
        _store_fold(connection, scope, fold_onto(progress, to_fold, retracted), is_replay=is_replay)
    records = [entry.record for entry in new.entries]
    retracted = retracted_ids(records)
    if records:
        insert(connection, "records", _frame(new.entries, Columns.of(records), retracted))
    if stored := retracted - {record.id for record in records}:
        connection.execute(f"UPDATE records SET retracted = true WHERE id {ONE_OF}", [listed(stored)])
    _note_reading(connection, new.bad, new.bookmarks)
    record_tables.update(connection, None if stored else records)


def reload(connection: Connection, tracker: Path) -> None:
    with suppress(SubprocessFailedError):
        return read_whole(tracker, partial(_load_and_fold, connection, cores=count_cores()))
    return read_whole(tracker, partial(_load_and_fold, connection, cores=1))


def _load_and_fold(connection: Connection, stream: Stream, cores: int) -> None:
    for table in ("records", "quarantine", "question_outcomes"):
        empty(connection, table)
    for table in ("bookmarks", "progress", "settled", "explained"):
        connection.execute(f"DELETE FROM internal.{table}")
    is_shared = cores > 1 and stream.size > FOLD_IN_SUBPROCESS_BYTES
    with replay_in_subprocess(stream.retracted) if is_shared else nullcontext(LocalReplay(stream.retracted)) as replay:
        _load_rows(connection, stream, replay)
        _note_reading(connection, stream.bad, stream.bookmarks)
        for scope, fold in replay.folds().items():
            _store_fold(connection, scope, fold, is_replay=True)
    record_tables.update(connection, None)


def _load_rows(connection: Connection, stream: Stream, replay: Replay) -> None:
    retracted, entries = set[str]().union(*stream.retracted.values()), iter(stream.entries)
    inserting: Future[None] | None = None
    with ThreadPoolExecutor(1) as beside:  # DuckDB takes one batch while the next is read
        while batch := list(islice(entries, _ROWS_AT_ONCE)):
            columns = Columns.of(entry.record for entry in batch)
            frame = _frame(batch, columns, retracted)  # here, since on the thread it would hold this one up
            if inserting:
                inserting.result()
            inserting = beside.submit(insert, connection, "records", frame)
            replay.take(columns)
    if inserting:
        inserting.result()


def _store_fold(connection: Connection, scope: str, fold: Fold, *, is_replay: bool) -> None:
    connection.execute("DELETE FROM internal.progress WHERE env = ?", [scope])
    connection.execute("INSERT INTO internal.progress VALUES (?, ?)", [scope, fold.progress])
    question_outcomes.store_settled(connection, scope, fold.settled, is_replay=is_replay)


def _frame(entries: Sequence[Entry], columns: Columns, retracted: Container[str]) -> pl.DataFrame:
    files, lines, _ = zip(*entries, strict=True)
    values = zip(_COLUMNS.items(), (*columns, files, lines, [name in retracted for name in columns.ids]), strict=True)
    return pl.DataFrame({name: column_of(some, kind) for (name, kind), some in values}).cast({"data": TEXT})


def _note_reading(connection: Connection, bad: Iterable[BadLine], bookmarks: Mapping[str, Bookmark]) -> None:
    with connection.appender("quarantine") as quarantine:
        for file, line, reason, ids in bad:
            quarantine.append_row(file, line, reason, list(ids))
    frame = frame_of([(file, *bookmark) for file, bookmark in bookmarks.items()], _BOOKMARKS)
    connection.execute(f"DELETE FROM internal.bookmarks WHERE file {ONE_OF}", [listed(bookmarks)])
    insert(connection, "internal.bookmarks", frame)
