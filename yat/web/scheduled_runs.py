"""Runs the flows that are due while the web app is open, so that a learner need set up no schedule."""

import importlib
import time
from functools import partial

from yat.errors import reporting_failure
from yat.home.settings import load_settings
from yat.warehouse.flow_runs import ERASING, UNASKED, is_locked, lock_if_free
from yat.web.background import Job
from yat.web.site import Site

RUN = "run"  # the kind of job
FLOW_TITLES = {
    "nightly": "Nightly run",
    "ingest": "Reading changed files",
    "consolidate": "Taking in the lessons",
    "question_bank": "Preparing questions",
    "knowledge_base": "Updating DeepTutor",
    "retro": "Retro",
    "evals": "Evals",
}
_FIRST_LOOK, _NEXT_LOOK = 15, 60  # seconds; the first pages get the processor to themselves
_REST_SECONDS = 3600  # after a run that could not even start, and so is still due


def run_flow(site: Site, flow: str, job: Job, *, unasked: bool = False) -> None:
    def on_start() -> object:
        job.doing = "Running"
        return job.watch

    job.doing = "Starting, which can take a minute"
    gives_way = partial(is_locked, site.home, ERASING) if unasked else None
    flow_process = importlib.import_module("yat.flows.runtime.flow_process")
    report = flow_process.run_in_subprocess(site.home, flow, on_start, gives_way)
    job.lines, job.warnings, job.problems[:] = report.summary, report.warnings, report.problems


def keep_to_schedule(site: Site) -> None:
    """Never returns. A run ends with this process."""
    time.sleep(_FIRST_LOOK)
    while True:
        is_stuck = False
        with reporting_failure(lambda _: None):  # a wrong setting is on every page already
            is_stuck = _run_what_is_due(site)
        time.sleep(_REST_SECONDS if is_stuck else _NEXT_LOOK)


def _run_what_is_due(site: Site) -> bool:
    """Returns whether a flow is due even after its run."""
    for flow in _due(site):
        with lock_if_free(site.home, UNASKED) as is_free:
            if not is_free or site.jobs.running(RUN):
                return False
            site.jobs.start(RUN, FLOW_TITLES[flow], partial(run_flow, site, flow, unasked=True)).finished.wait()
            if is_locked(site.home, ERASING):
                return False
        site.snapshot.load_soon()
        if flow in _due(site):
            return True
    return False


def _due(site: Site) -> list[str]:
    from yat.ops.missed_runs import due_flows  # the server starts without it

    settings = load_settings(site.home)
    # With a model, the evals are hundreds of calls, which nobody expects from opening a page.
    return [flow for flow in due_flows(site.home, settings) if flow != "evals" or settings.provider == "none"]
