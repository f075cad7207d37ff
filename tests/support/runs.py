"""Puts runs in the ledger without Prefect."""

from contextlib import suppress

from yat.pipeline.run_ledger import recorded_run


def record_run(home, flow, problem=None, *, post=False):
    with recorded_run(home, flow, post=post) as run:
        run.report.problems += [problem] if problem else []


def kill_run(home, flow):
    with suppress(KeyboardInterrupt), recorded_run(home, flow, post=False):
        raise KeyboardInterrupt
