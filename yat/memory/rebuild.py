"""Builds the warehouse of a home that has none, with no model and no Prefect."""

from collections.abc import Callable
from pathlib import Path

from yat.errors import YatError
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.reading.extract import OnProgress
from yat.records.journal import Journal
from yat.study.media import read_file
from yat.study.sources import find_changes, store
from yat.warehouse.load_records import load_records
from yat.warehouse.publish import publishing

Watch = Callable[[Path], OnProgress]


def rebuild_warehouse(home: Home, clock: Clock, watch: Watch) -> list[str]:
    """Returns a message for each source that could not be read."""
    readings, failures = [], []
    for pending in find_changes(home).pending:
        try:
            readings.append(read_file(home, pending.env, pending.path, pending.encoding, watch(pending.path)))
        except YatError as error:
            failures.append(str(error))
    with publishing(home, clock) as staged:
        store(staged, home, Journal(home.tracker, clock, "add"), readings, "flow")
        load_records(staged, home)
    return failures
