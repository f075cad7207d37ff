"""Brings each connected env's knowledge base in DeepTutor up to date."""

from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from yat.home.paths import Home
from yat.memory.knowledge_bases import refresh_all
from yat.memory.ledger import Report, recorded_run

_refresh = task(cache_policy=NO_CACHE)(refresh_all)


@flow(name="knowledge_base")
def knowledge_base(home: Path, post: bool = True) -> Report:
    with recorded_run(Home(home), "knowledge_base", post=post) as run:
        _refresh(run)
    return run.report.or_raise()
