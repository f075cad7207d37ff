"""Looks back on the lessons since the last retro, proposes what could be better, and publishes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from prefect import flow, task

from yat.cli.app import lint_harness
from yat.model.refusals import Temporary
from yat.pipeline.run_ledger import Run, RunReport
from yat.retro import profile_proposals, reflector, report

from .tasks.model_calls import BACKOFF, RETRIES, may_pass, model_slot, set_up_limit
from .tasks.publish import publish
from .tasks.running import HOUR, Futures, TryAgainError, ended, log, reported_run, results, run_name, threads


def _tried(run: Run, step: Callable[[Run], Temporary | None]) -> RunReport:
    own = replace(run, report=RunReport())  # so that a second try repeats no line
    with model_slot(run.home):
        outage = step(own)
    if outage:
        raise TryAgainError(str(outage), own.report)
    return log(own.report)


@task(
    name="propose profile",
    task_run_name="propose profile",
    retries=RETRIES,
    retry_delay_seconds=BACKOFF,
    retry_condition_fn=may_pass,
    timeout_seconds=HOUR,
    persist_result=False,
)
def propose_profile(run: Run) -> RunReport:
    return _tried(run, profile_proposals.propose_profile)


@task(name="write report", task_run_name="write report", timeout_seconds=HOUR, persist_result=False)
def hold_retro(run: Run) -> RunReport:
    report.hold_retro(own := replace(run, report=RunReport()))
    return log(own.report)


@task(
    name="reflect",
    task_run_name="reflect",
    retries=RETRIES,
    retry_delay_seconds=BACKOFF,
    retry_condition_fn=may_pass,
    timeout_seconds=3 * HOUR,
    persist_result=False,
)
def reflect(run: Run) -> RunReport:
    return _tried(run, lambda own: reflector.draft_proposals(own, lint_harness))


@flow(name="retro", flow_run_name=run_name, task_runner=threads(), persist_result=False)
def retro(home: Path) -> RunReport:
    """Reports on the lessons since the last retro."""
    with reported_run(home, "retro") as run:
        set_up_limit(run.home)
        done: Futures = []
        # The report lists what the profile proposes, and the reflector works on the report's queue.
        for step in (propose_profile, hold_retro, reflect):
            done = [step.submit(run, return_state=False, wait_for=ended(done))]
            for part in results({"the retro": done[0]}, run.report):
                run.report.include(part)
        publish(run, wait_for=ended(done))
    return run.report
