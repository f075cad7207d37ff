"""Drafts the coming points, reads new lessons for facts, and folds the new records into the warehouse."""

from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from yat.home.paths import Home
from yat.pipeline.nightly import run_stage
from yat.pipeline.run_ledger import RunReport


@flow(name="consolidate")
def consolidate(home: Path, post: bool = True) -> RunReport:
    return run_stage(Home(home), "consolidate", post=post, wrap=task(cache_policy=NO_CACHE)).or_raise()
