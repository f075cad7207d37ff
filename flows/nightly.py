"""Runs the four stages, and publishes once. A stage that fails does not stop the next."""

from pathlib import Path

from prefect import flow

from yat.pipeline.run_ledger import RunReport

from .consolidate import consolidate_stage
from .ingest import drop_readings, ingest_stage
from .knowledge_base import knowledge_base_stage
from .question_bank import question_bank_stage
from .tasks.model_calls import finish, load_learner
from .tasks.publish import publish
from .tasks.running import ended, reported_run, run_name, threads


@flow(name="nightly", flow_run_name=run_name, task_runner=threads(), persist_result=False)
def nightly(home: Path) -> RunReport:
    """Reads new files, drafts the coming lessons, checks the data and publishes it."""
    with reported_run(home, "nightly") as run:
        working_copy = ingest_stage(run)
        jobs = load_learner(run, working_copy)
        maps = consolidate_stage(jobs)
        banks = question_bank_stage(jobs, after=maps)
        knowledge_bases = knowledge_base_stage(jobs)
        finish(jobs)
        publish(run, working_copy, wait_for=ended([*(banks or maps), *knowledge_bases]))
        drop_readings(run.home)
    return run.report
