"""Reads new and changed files in media/, a task for each, and publishes them."""

from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from yat.errors import describe
from yat.home.paths import Home
from yat.memory.ingest import publish_sources
from yat.memory.ledger import Report, recorded_run
from yat.study.media import read_file
from yat.study.sources import find_changes

from .runner import WATCH

_read = task(task_run_name="read {path.name}", cache_policy=NO_CACHE)(read_file)
_publish = task(cache_policy=NO_CACHE)(publish_sources)


@flow(name="ingest")
def ingest(home: Path, post: bool = True) -> Report:
    with recorded_run(Home(home), "ingest", post=post) as run:
        changes = find_changes(run.home)
        readings = []
        for file in changes.pending:
            state = _read(run.home, file.env, file.path, file.encoding, WATCH.get()(file.path), return_state=True)
            outcome = state.result(raise_on_failure=False)
            if isinstance(outcome, Exception):
                run.report.problems.append(describe(outcome))
            else:
                readings.append(outcome)
        _publish(run, changes, readings)
    return run.report.or_raise()
