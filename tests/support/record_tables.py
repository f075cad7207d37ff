"""Publishes a home's records at a fixed time, and reads every table that comes of them."""

from datetime import UTC, datetime

from yat.home.settings import Clock
from yat.warehouse.connection import Warehouse
from yat.warehouse.load.records import load_records
from yat.warehouse.publish import publishing

START = datetime(2027, 3, 1, 9, tzinfo=UTC)
TABLES = (
    "records",
    "quarantine",
    "attempts",
    "question_outcomes",
    "lessons",
    "facts",
    "edges",
    "points",
    "mastery_events",
    "mistakes",
    "notes",
    "summaries",
    "gaps",
    "flow_runs",
)


def publish(home):
    with publishing(home, Clock(START)) as staged:
        load_records(staged, home)


def rows(home):
    with Warehouse(home.warehouse).read() as connection:
        return {table: connection.execute(f"FROM {table} ORDER BY ALL").fetchall() for table in TABLES}
