"""Brings a staged warehouse up to date with the journal."""

from dataclasses import dataclass, replace

from yat.home.paths import Home
from yat.records.kinds import DataCheck, FlowFinished, FlowStarted, ModelCalled, QuestionsPrepared
from yat.records.scan import BadLine, Scan
from yat.warehouse.checks import CheckFailedError, check, refusal
from yat.warehouse.connection import Connection
from yat.warehouse.load import fold_tables
from yat.warehouse.load.journal_rows import load_tail, reload
from yat.warehouse.lost_records import rescue_records
from yat.warehouse.unpublished_records import appended

_OUTSIDE_THE_GRAPH = (FlowStarted, FlowFinished, ModelCalled, QuestionsPrepared)


@dataclass(frozen=True)
class LoadResult:
    new_records: int
    quarantined: list[BadLine]
    checks_passed: int = 0
    refused: str | None = None  # why the new records were left out, if they were


def load_records(connection: Connection, home: Home) -> LoadResult:
    """Loads the new records for a command. If they fail a check they stay out, and the rest of the publish goes on."""
    connection.commit().begin()
    loaded = _load(connection, home, maps_too=True)
    if why := refusal(connection, "records"):
        connection.rollback().begin()
        return LoadResult(0, loaded.quarantined, refused=why)
    return loaded


def load_and_check(connection: Connection, home: Home, log: list[DataCheck], *, maps_too: bool = True) -> LoadResult:
    """Loads the new records for a flow, adds each check to `log`, and raises CheckFailedError if one fails.

    Without `maps_too`, an edit to a map or a plan waits for a record that could change the graph.
    """
    loaded = _load(connection, home, maps_too=maps_too)
    return replace(loaded, checks_passed=check(connection, "records", log))


def _load(connection: Connection, home: Home, *, maps_too: bool) -> LoadResult:
    before = _count(connection)
    if new := appended(connection, home.tracker):
        load_tail(connection, new)
    else:
        rescue_records(home)
        reload(connection, home.tracker)
    if maps_too or not new or _bears_on_the_graph(new):
        fold_tables.rebuild(connection, home)
    rows = connection.execute("SELECT file, line, reason FROM quarantine ORDER BY file, line").fetchall()
    return LoadResult(max(0, _count(connection) - before), [BadLine(*row) for row in rows])


def load_appended(connection: Connection, home: Home, only: str) -> None:
    """Loads the files whose names start with `only`, unless the journal needs a full reload."""
    if new := appended(connection, home.tracker, only):
        load_tail(connection, new)
        if _bears_on_the_graph(new):
            fold_tables.rebuild(connection, home)
            if why := refusal(connection, "records"):
                raise CheckFailedError(why)


def _bears_on_the_graph(new: Scan) -> bool:
    return not all(isinstance(entry.record.data, _OUTSIDE_THE_GRAPH) for entry in new.entries)


def _count(connection: Connection) -> int:
    return int(connection.execute("SELECT count(*) FROM records").fetchall()[0][0])
