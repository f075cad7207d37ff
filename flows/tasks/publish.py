"""The last task of every flow: load the new records, run the checkpoint, and publish."""

import logging

from prefect import get_run_logger, task

from yat.pipeline import publishing
from yat.pipeline.run_ledger import Run, RunReport
from yat.text.tokens import counted
from yat.warehouse.checks.suites import Outcome
from yat.warehouse.connection import Connection
from yat.warehouse.publish import WorkingCopy

from . import artifacts
from .running import HOUR, log


@task(name="load records", task_run_name="load records", persist_result=False, timeout_seconds=HOUR)
def load_records(run: Run, staged: Connection) -> RunReport:
    return log(publishing.load_new_records(run, staged))


@task(name="run checks", task_run_name="run checks", persist_result=False, timeout_seconds=HOUR)
def run_checks(run: Run, staged: Connection) -> list[Outcome]:
    outcomes = publishing.check_staged(run, staged)
    failed = [outcome for outcome in outcomes if not outcome.passed]
    get_run_logger().info("%s, of which %d failed.", counted(len(outcomes), "expectation"), len(failed))
    for outcome in failed:
        get_run_logger().log(logging.ERROR if outcome.is_broken_invariant else logging.WARNING, "%s", outcome.detail)
    artifacts.checked(outcomes)
    return outcomes


@task(name="publish", task_run_name="publish", persist_result=False, timeout_seconds=3 * HOUR)
def publish(run: Run, working_copy: WorkingCopy | None = None) -> None:
    with publishing.publishing_run(run, working_copy) as staged:
        run.report.include(load_records(run, staged))
        publishing.act_on_checks(run, staged, run_checks(run, staged))
    get_run_logger().info("Published %s.", run.home.warehouse)
