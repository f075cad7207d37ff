"""Builds or updates the warehouse with no model and no Prefect, for commands and the web app."""

from contextlib import suppress

from yat.errors import YatError
from yat.extract.readers import Watch, unwatched
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.records.journal import Journal
from yat.sources.changes import find_changes
from yat.sources.media import read_files
from yat.sources.storing import store
from yat.warehouse.checksum import discard_if_damaged
from yat.warehouse.connection import Warehouse
from yat.warehouse.load.records import load_records
from yat.warehouse.publish import publishing


def rebuild_warehouse(home: Home, clock: Clock, watch: Watch, *, may_skim: bool = False) -> list[str]:
    """Returns a message for each source that could not be read, and one if the records failed a check."""
    readings = read_files(home, find_changes(home, follow=False).pending, watch, may_skim=may_skim)
    failures = [message for _, message in readings.failed]
    with publishing(home, clock) as staged:
        store(staged, home, Journal(home.tracker, clock, "add"), readings.read, "flow")
        if refused := load_records(staged, home):
            failures.append(refused)
    return failures


def catch_up(home: Home, clock: Clock) -> list[str]:
    """Publishes the new records, and leaves changed media to the flows. Raises YatError if they fail a check."""
    if discard_if_damaged(home.warehouse) or not Warehouse(home.warehouse).is_usable():
        return rebuild_warehouse(home, clock, unwatched, may_skim=True)
    with publishing(home, clock) as staged:
        if refused := load_records(staged, home):
            raise YatError(refused)
    return []


def upgrade_warehouse(home: Home, clock: Clock) -> None:
    """For a warehouse that another release built. If reading the sources again fails, lessons work without one."""
    with suppress(YatError, OSError):
        rebuild_warehouse(home, clock, unwatched, may_skim=True)
