"""Runs each flow that missed its time, once, on one start of Prefect. It is no flow itself, and records no run."""

from functools import partial
from pathlib import Path

from yat.home.paths import Home
from yat.home.settings import load_settings
from yat.ops.missed_runs import due_flows
from yat.pipeline.run_ledger import RunReport, one_run_at_a_time, report_despite

from .runtime.runner import flow_named


def due(home: Path) -> RunReport:
    with one_run_at_a_time(Home(home)):  # the run that is waited for may be one of those that were due
        names = due_flows(Home(home), load_settings(Home(home)))
    report = RunReport()
    for name in names:
        done = report_despite(partial(flow_named(name), home))
        report.include(done)
        report.published |= done.published
    return report
