"""Reads new and changed files in media/, a task for each, and publishes them."""

from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from yat.home.paths import Home
from yat.pipeline.nightly import run_stage
from yat.pipeline.run_ledger import RunReport
from yat.sources.media import ExtractedFile, read_file

from .runtime.runner import WATCH


@task(task_run_name="read {path.name}", cache_policy=NO_CACHE)
def _read(home: Home, env: str, path: Path, encoding: str | None) -> ExtractedFile:
    return read_file(home, env, path, encoding, WATCH.get()(path))


@flow(name="ingest")
def ingest(home: Path, post: bool = True) -> RunReport:
    return run_stage(Home(home), "ingest", post=post, read=_read).or_raise()
