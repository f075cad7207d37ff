"""Runs one of the night's stages, with a task for each of its steps."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from yat.home.paths import Home
from yat.pipeline.nightly import STEPS, run_stage
from yat.pipeline.run_ledger import Report


def run_as_tasks(home: Path, stage: str, *, post: bool) -> Report:
    tasks = map(task(cache_policy=NO_CACHE), STEPS[stage])
    return run_stage(Home(home), stage, *tasks, post=post).or_raise()
