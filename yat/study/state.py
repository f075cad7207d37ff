"""Loads where the learner stands right now, whatever the age of the warehouse."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime

from yat.home.paths import Home
from yat.records.record import Record
from yat.records.scan import BadLine
from yat.rules.progress import replay
from yat.rules.state import Progress
from yat.warehouse.connection import Warehouse
from yat.warehouse.tail import SHARED, every_record, fold, read_tail


@dataclass(frozen=True)
class State:
    envs: dict[str, Progress]
    shared: Progress
    published_at: datetime | None  # None without a usable warehouse
    oldest_unpublished_lesson: date | None
    newly_bad: list[BadLine]
    unpublished: int  # records


def load_state(home: Home, warehouse: Warehouse, envs: Collection[str], as_of: date | None = None) -> State:
    with warehouse.read() as connection:
        tail = read_tail(connection, home.tracker)
        if as_of:
            past = {env: every_record(connection, tail, env) for env in [*envs, SHARED]}
            progress = {env: replay([r for r in records if r.day <= as_of]) for env, records in past.items()}
        else:
            progress = fold(connection, tail, [*envs, SHARED])
        built = connection.execute("SELECT published_at FROM internal.build").fetchall() if connection else []
    return State(
        envs={env: progress[env] for env in envs},
        shared=progress[SHARED],
        published_at=built[0][0].replace(tzinfo=UTC) if built else None,
        oldest_unpublished_lesson=min((e.record.day for e in tail.new.entries if e.record.lesson), default=None),
        newly_bad=tail.new.bad,
        unpublished=len(tail.new.entries),
    )


def load_records(home: Home, warehouse: Warehouse, env: str) -> list[Record]:
    """All of an env's, retracted ones too, in the order of the fold."""
    with warehouse.read() as connection:
        records = every_record(connection, read_tail(connection, home.tracker), env)
    return sorted(records, key=lambda record: record.order)
