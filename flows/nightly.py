"""Ingest, consolidate, the question bank, and the knowledge bases. A stage that fails does not stop the next."""

from functools import partial
from pathlib import Path

from prefect import flow

from yat.home.paths import Home
from yat.memory.ledger import Report, recorded_run, report_despite

from .consolidate import consolidate
from .ingest import ingest
from .knowledge_base import knowledge_base
from .question_bank import question_bank


@flow(name="nightly")
def nightly(home: Path) -> Report:
    with recorded_run(Home(home), "nightly", post=True) as run:
        for stage in (ingest, consolidate, question_bank, knowledge_base):
            run.report.include(report_despite(partial(stage, home, post=False)))
    return run.report.or_raise()
