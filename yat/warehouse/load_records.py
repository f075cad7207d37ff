"""Brings a staged warehouse up to date with the journal."""

from dataclasses import dataclass

import polars as pl

from yat.home.paths import Home
from yat.records.record import Record
from yat.records.scan import BadLine, Scan
from yat.rules.causes import settle
from yat.rules.progress import retracted_ids
from yat.rules.state import Progress
from yat.warehouse import tables
from yat.warehouse.connection import Connection
from yat.warehouse.tail import Tail, appended, fold_from, read_tail

_COLUMNS: dict[str, pl.DataType] = {
    **dict.fromkeys(("id", "kind", "actor", "env", "lesson", "data", "file"), pl.String()),
    "written_at": pl.Datetime(),
    "day": pl.Date(),
    "cites": pl.List(pl.String),
    "line": pl.Int32(),
}


@dataclass(frozen=True)
class Loaded:
    new_records: int
    quarantined: list[BadLine]


def load_records(connection: Connection, home: Home) -> Loaded:
    before = _count(connection)
    _load(connection, home, read_tail(connection, home.tracker))
    rows = connection.execute("SELECT file, line, reason FROM quarantine ORDER BY file, line").fetchall()
    return Loaded(max(0, _count(connection) - before), [BadLine(*row) for row in rows])


def load_appended(connection: Connection, home: Home, only: str) -> None:
    """Loads the files whose names start with `only`, unless the journal needs a full reload."""
    if new := appended(connection, home.tracker, only):
        _load(connection, home, Tail(new, from_scratch=False))


def _count(connection: Connection) -> int:
    return int(connection.execute("SELECT count(*) FROM records").fetchall()[0][0])


def _load(connection: Connection, home: Home, tail: Tail) -> None:
    if tail.from_scratch:
        for table in ("records", "quarantine", "internal.bookmarks", "internal.progress", "internal.settled"):
            connection.execute(f"DELETE FROM {table}")
    for scope, new in tail.by_scope().items():
        _fold(connection, scope, *fold_from(connection, tail, scope, new))
    _insert(connection, tail.new)
    tables.rebuild(connection, home)


def _fold(connection: Connection, scope: str, progress: Progress, records: list[Record]) -> None:
    if not progress.folded_to:
        connection.execute("DELETE FROM internal.settled WHERE env = ?", [scope])
    with connection.appender("internal.settled") as settled:
        for record, day, asked, seq in settle(progress, records):
            settled.append_row(scope, record, day, asked.model_dump_json(exclude={"said"}), seq)
    connection.execute("INSERT OR REPLACE INTO internal.progress VALUES (?, ?)", [scope, progress.model_dump_json()])


def _insert(connection: Connection, new: Scan) -> None:
    rows = [
        {
            **entry.record.model_dump(include={"id", "kind", "actor", "day", "env", "lesson"}),
            "written_at": entry.record.at.replace(tzinfo=None),
            "cites": list(entry.record.cites),
            "data": entry.record.data.model_dump_json(),
            "file": entry.file,
            "line": entry.line,
        }
        for entry in new.entries
    ]
    tables.insert(connection, "records", pl.DataFrame(rows, _COLUMNS))
    if retracted := retracted_ids(entry.record for entry in new.entries):
        query = "UPDATE records SET retracted = true WHERE id IN (SELECT unnest(?::VARCHAR[]))"
        connection.execute(query, [list(retracted)])
    with connection.appender("quarantine") as quarantine:
        for file, line, reason, ids in new.bad:
            quarantine.append_row(file, line, reason, list(ids))
    query = "DELETE FROM internal.bookmarks WHERE file IN (SELECT unnest(?::VARCHAR[]))"
    connection.execute(query, [list(new.bookmarks)])
    with connection.appender("internal.bookmarks") as bookmarks:
        for file, bookmark in new.bookmarks.items():
            bookmarks.append_row(file, *bookmark)
