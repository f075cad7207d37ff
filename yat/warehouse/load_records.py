"""Brings a staged warehouse up to date with the journal."""

from dataclasses import dataclass
from datetime import UTC

import polars as pl

from yat.home.paths import Home
from yat.records.scan import BadLine, Scan
from yat.rules.progress import retracted_ids
from yat.warehouse import tables
from yat.warehouse.connection import Connection
from yat.warehouse.tail import Tail, appended, fold, read_tail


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
    progress = fold(connection, tail, tail.by_scope())
    if tail.from_scratch:
        for table in ("records", "quarantine", "internal.bookmarks", "internal.progress"):
            connection.execute(f"DELETE FROM {table}")
    _insert(connection, tail.new)
    for scope, state in progress.items():
        connection.execute(
            "INSERT OR REPLACE INTO internal.progress VALUES (?, ?)", [scope, state.model_dump_json()]
        )
    tables.rebuild(connection, home)


def _insert(connection: Connection, new: Scan) -> None:
    text = pl.String()
    rows = [
        (
            r.id,
            r.kind,
            r.actor,
            r.at.astimezone(UTC).replace(tzinfo=None),
            r.day,
            r.env,
            r.lesson,
            list(r.cites),
        )  # noqa: RUF005
        + (r.data.model_dump_json(), file, line)
        for file, line, r in new.entries
    ]
    columns = {
        **{
            "id": text,
            "kind": text,
            "actor": text,
            "written_at": pl.Datetime(),
            "day": pl.Date(),
            "env": text,
        },
        **{"lesson": text, "cites": pl.List(text), "data": text, "file": text, "line": pl.Int32()},
    }
    tables.insert(connection, "records", pl.DataFrame(rows, columns, orient="row"))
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
