"""Runs ingest, consolidate, question_bank and knowledge_base in turn. yat/pipeline/nightly.py lists their steps."""

from pathlib import Path

from prefect import flow

from yat.home.paths import Home
from yat.pipeline.nightly import run_night
from yat.pipeline.run_ledger import RunReport

from .consolidate import consolidate
from .ingest import ingest
from .knowledge_base import knowledge_base
from .question_bank import question_bank

_STAGES = {stage.name: stage for stage in (ingest, consolidate, question_bank, knowledge_base)}


@flow(name="nightly")
def nightly(home: Path) -> RunReport:
    return run_night(Home(home), lambda stage: _STAGES[stage](home, post=False)).or_raise()
