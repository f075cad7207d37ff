"""Reads the flows' past runs from the records, and uses their locks to tell a running one from a killed one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from yat.home.paths import Home
from yat.records.kinds import FlowFinished, FlowStarted
from yat.records.scan import Scan, admit, scan
from yat.warehouse.connection import Warehouse
from yat.warehouse.unpublished_records import appended

RUN_FILES = "run"  # the label of a run's journal file
# The locks by which an erasure has the web app stop a run that it started by itself.
ERASING, UNASKED = "erasing", "unasked-run"
NIGHTLY = "nightly"
STAGES = ("ingest", "consolidate", "question_bank", "knowledge_base")

_LATEST = """
    SELECT run, flow, started_at, status, problems FROM flow_runs WHERE started_at <= ?
    QUALIFY row_number() OVER (PARTITION BY flow ORDER BY started_at DESC, run DESC) = 1
        OR (status = 'failed' AND run > max(run) FILTER (flow = 'nightly') OVER ())"""
_END_OF_TIME = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class PastRun:
    id: str
    flow: str
    started_at: datetime
    status: Literal["completed", "failed", "killed", "running", "unfinished"]  # the last only until its lock is tried
    problems: tuple[str, ...] = ()
    own_problems: tuple[str, ...] = ()  # of a night: those that none of its stages had


def lock_file(home: Home, name: str) -> Path:
    return home.root / ".locks" / name


def is_locked(home: Home, name: str) -> bool:
    """Whether a live process holds the lock. The system frees a lock when its process ends, however it ends."""
    if not lock_file(home, name).exists():
        return False
    with lock_if_free(home, name, patience=0) as was_free:
        return not was_free


@contextmanager
def lock_if_free(home: Home, name: str, patience: float = 0.5) -> Iterator[bool]:
    """Yields whether it got the lock. It waits a moment, since `is_locked` holds a lock while it tries it."""
    from filelock import FileLock, Timeout  # a lesson seldom needs it

    lock = FileLock(lock_file(home, name), timeout=patience)
    with suppress(Timeout):
        lock.acquire()
    try:
        yield lock.is_locked
    finally:
        lock.release()


def latest_runs(
    home: Home, warehouse: Warehouse, until: datetime = _END_OF_TIME, tail: Scan | None = None
) -> dict[str, PastRun]:
    """Each flow's last run that began by `until`. A caller that has read the unpublished records passes `tail`."""
    runs = _recorded(home, warehouse, until, tail)
    dead = {run.id for run in runs.values() if run.status == "unfinished" and not is_locked(home, run.flow)}
    if dead:
        runs = _recorded(home, warehouse, until)  # one may have ended well between the reading and the try
    return {
        flow: replace(run, status="killed" if run.id in dead else "running") if run.status == "unfinished" else run
        for flow, run in runs.items()
    }


def _recorded(home: Home, warehouse: Warehouse, until: datetime, tail: Scan | None = None) -> dict[str, PastRun]:
    runs: dict[str, PastRun] = {}
    with warehouse.read() as connection:
        new = (tail or appended(connection, home.tracker, f"{RUN_FILES}-")) if connection else None
        if connection and new:
            rows = connection.execute(_LATEST, [until.replace(tzinfo=None).isoformat()]).fetchall()
            for run, flow, started_at, status, problems in rows:
                runs[run] = PastRun(run, flow, started_at.replace(tzinfo=UTC), status, tuple(problems or ()))
    for _, _, record in (new or admit(scan(home.tracker, {}, f"{RUN_FILES}-"))).entries:
        match record.data:
            case FlowStarted(flow=flow) if record.at <= until:
                runs[record.id] = PastRun(record.id, flow, record.at, "unfinished")
            case FlowFinished(checks=checks) if checks and new and home.staged_warehouse.exists():
                pass  # it is written before the checked warehouse is renamed into place, which has yet to happen
            case FlowFinished(status=status, problems=problems) if record.cites and record.cites[0] in runs:
                runs[record.cites[0]] = replace(runs[record.cites[0]], status=status, problems=problems)
    latest = {run.flow: run for run in sorted(runs.values(), key=lambda run: (run.started_at, run.id))}
    if night := latest.get(NIGHTLY):
        of_stages = {one for run in runs.values() if run.flow in STAGES and run.id > night.id for one in run.problems}
        latest[NIGHTLY] = replace(night, own_problems=tuple(one for one in night.problems if one not in of_stages))
    return latest


def failure_notices(runs: dict[str, PastRun]) -> dict[str, str]:
    """A notice for each flow whose last run went wrong. A failed night is named by its stages, a killed one itself."""
    night = runs.get(NIGHTLY)
    told = {}
    for flow, run in runs.items():
        if run.status == "failed" and flow != NIGHTLY:
            told[flow] = f"The last {flow} run failed. {' '.join(run.problems)}"
        elif run.status == "killed" and not (flow in STAGES and night and night.status == "killed"):
            told[flow] = f"The last {flow} run was stopped before it finished. `yat run {flow}` takes it up again."
    if night and night.status == "failed" and night.own_problems:
        told[NIGHTLY] = f"The last {NIGHTLY} run failed. {' '.join(night.own_problems)}"
    return told
