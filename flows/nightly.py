"""Ingest, consolidate, the question bank, and the knowledge bases. A stage that fails does not stop the next."""

from pathlib import Path

from prefect import flow

from yat.home.paths import Home
from yat.pipeline.nightly import run_night
from yat.pipeline.run_ledger import Report

from .consolidate import consolidate
from .ingest import ingest
from .knowledge_base import knowledge_base
from .question_bank import question_bank

_STAGES = {stage.name: stage for stage in (ingest, consolidate, question_bank, knowledge_base)}


@flow(name="nightly")
def nightly(home: Path) -> Report:
    return run_night(Home(home), lambda stage: _STAGES[stage](home, post=False)).or_raise()
