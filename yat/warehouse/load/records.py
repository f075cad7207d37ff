"""Brings a staged warehouse up to date with the journal."""

from yat.home.paths import Home
from yat.warehouse.checks.holding_back import CheckFailedError, hold_back
from yat.warehouse.checks.invariants import check_invariants
from yat.warehouse.checks.suites import all_suites
from yat.warehouse.connection import Connection
from yat.warehouse.load import fold_tables, record_tables
from yat.warehouse.load.journal_rows import load_tail, reload
from yat.warehouse.lost_records import rescue_records
from yat.warehouse.unpublished_records import appended


def load_records(connection: Connection, home: Home) -> str | None:
    """Loads and checks the new records for a command. What fails stays out, and this returns why."""
    connection.commit().begin()
    load_unchecked(connection, home)
    suites = (suite for suite in all_suites() if suite.holds_back != "sources")
    try:
        held_back = hold_back(connection, check_invariants(connection, suites))
    except CheckFailedError as refusal:
        connection.rollback().begin()
        return str(refusal)
    return " ".join(held_back) or None


def load_unchecked(connection: Connection, home: Home) -> None:
    """For a flow, which runs the checks itself."""
    load_journal(connection, home)
    if connection.execute("DELETE FROM internal.held_back RETURNING env").fetchall():
        record_tables.update(connection, None)
    fold_tables.rebuild(connection, home)


def load_journal(connection: Connection, home: Home) -> None:
    """The records and their folds alone."""
    if new := appended(connection, home.tracker):
        load_tail(connection, new)
    else:
        rescue_records(home)
        reload(connection, home.tracker)


def load_appended(connection: Connection, home: Home, only: str, first_folder: str = "") -> None:
    """Loads the files whose names start with `only`, unless the journal needs a full reload."""
    if new := appended(connection, home.tracker, only, first_folder):
        load_tail(connection, new)
