"""Prepares the questions of the coming lessons, and publishes them."""

from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from yat.home.paths import Home
from yat.memory.ledger import Report, recorded_run
from yat.memory.preparation import fill_banks

_fill = task(cache_policy=NO_CACHE)(fill_banks)


@flow(name="question_bank")
def question_bank(home: Path, post: bool = True) -> Report:
    with recorded_run(Home(home), "question_bank", post=post) as run:
        _fill(run)
    return run.report.or_raise()
