"""Brings each connected env's knowledge base in DeepTutor up to date."""

from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from yat.home.paths import Home
from yat.pipeline.nightly import run_stage
from yat.pipeline.run_ledger import RunReport


@flow(name="knowledge_base")
def knowledge_base(home: Path, post: bool = True) -> RunReport:
    return run_stage(Home(home), "knowledge_base", post=post, wrap=task(cache_policy=NO_CACHE)).or_raise()
