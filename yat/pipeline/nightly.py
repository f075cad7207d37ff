"""The nightly run as plain functions. The flows wrap the same steps as tasks."""

from collections.abc import Callable
from functools import partial

from yat.home.paths import Home
from yat.pipeline.consolidate import extract_facts, publish_records, reload_journal
from yat.pipeline.ingest import Reader, ingest_media
from yat.pipeline.knowledge_base import refresh_all
from yat.pipeline.question_bank import draft_maps, fill_banks
from yat.pipeline.run_ledger import Report, Run, recorded_run, report_despite
from yat.sources.media import read_file
from yat.warehouse.flow_runs import NIGHTLY, STAGES

Step = Callable[[Run], None]

STEPS: dict[str, tuple[Step, ...]] = {
    "consolidate": (reload_journal, draft_maps, extract_facts, publish_records),
    "question_bank": (fill_banks,),
    "knowledge_base": (refresh_all,),
}


def run_nightly(home: Home, read: Reader = read_file) -> Report:
    """With no Prefect, for a task that does a whole home. A failure is in the report."""
    steps: dict[str, tuple[Step, ...]] = {"ingest": (partial(ingest_media, read=read),), **STEPS}
    return run_night(home, lambda stage: run_stage(home, stage, *steps[stage], post=False))


def run_night(home: Home, stage_named: Callable[[str], Report]) -> Report:
    """A stage that fails does not stop the next."""
    with recorded_run(home, NIGHTLY, post=True) as run:
        for stage in STAGES:
            run.report.include(report_despite(partial(stage_named, stage)))
    return run.report


def run_stage(home: Home, stage: str, *steps: Step, post: bool) -> Report:
    with recorded_run(home, stage, post=post) as run:
        for step in steps:
            step(run)
    return run.report
