"""Puts runs in the ledger without Prefect."""

from yat.home.settings import Clock, load_settings
from yat.pipeline.run_ledger import recorded_run
from yat.records.journal import Journal
from yat.records.kinds import FlowFinished, FlowStarted
from yat.warehouse.flow_runs import RUN_FILES


def record_run(home, flow, problem=None, *, post=False):
    """With `post`, the warehouse has it too."""
    problems = (problem,) if problem else ()
    if post:
        with recorded_run(home, flow) as run:
            run.report.problems += problems
    else:
        journal, started = kill_run(home, flow)
        journal.append(
            FlowFinished(flow=flow, status="failed" if problem else "completed", problems=problems), cites=[started]
        )


def kill_run(home, flow):
    journal = Journal(home.tracker, Clock.of(load_settings(home)), RUN_FILES)
    return journal, journal.append(FlowStarted(flow=flow)).id
