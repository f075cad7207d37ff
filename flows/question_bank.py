"""Prepares the questions of the coming lessons, and publishes them."""

from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from yat.home.paths import Home
from yat.pipeline.nightly import run_stage
from yat.pipeline.run_ledger import RunReport


@flow(name="question_bank")
def question_bank(home: Path, post: bool = True) -> RunReport:
    return run_stage(Home(home), "question_bank", post=post, wrap=task(cache_policy=NO_CACHE)).or_raise()
