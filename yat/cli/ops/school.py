"""`yat run nightly --homes`: run the nightly flow for every home in a folder."""

import importlib
from contextlib import ExitStack
from pathlib import Path

import typer

from yat.cli.common import fail, print_json, progress_bars, restore_ctrl_c, say, warn
from yat.school.homes import School
from yat.school.nightly import DEFAULT_TIMEOUT_SECONDS, HomeReport, SchoolReport
from yat.text.tokens import counted


def run_school(folder: Path, dask: str | None, workers: int | None, timeout: int | None, as_json: bool) -> None:
    school = School.locate(folder)
    roster = school.roster()
    warn(*roster.skipped)

    def tell(outcome: HomeReport) -> None:
        if not as_json:
            say(f"{outcome.home}: {'failed' if outcome.problems else 'completed'}")
        for line in outcome.warnings:
            warn(f"{outcome.home}: {line}")

    options = {"dask": dask, "workers": workers, "timeout": timeout or DEFAULT_TIMEOUT_SECONDS}
    with ExitStack() as spinner:
        spinner.enter_context(progress_bars("Starting Prefect, which takes a while"))
        flow_process = importlib.import_module("yat.flows.runtime.flow_process")
        restore_ctrl_c()
        report: SchoolReport = flow_process.run_homes_in_subprocess(school, options, spinner.close, tell)
    _show(report, roster.skipped, as_json)


def _show(report: SchoolReport, skipped: list[str], as_json: bool) -> None:
    reused = sum(outcome.reused for outcome in report.outcomes)
    if as_json:
        heading = {"flow": "nightly", "status": "failed" if report.failed else "completed", "failed": report.failed}
        homes = [outcome.as_json() for outcome in report.outcomes]
        print_json({**heading, "extracted": report.extracted, "reused": reused, "warnings": skipped, "homes": homes})
    else:
        completed = f"{len(report.outcomes) - len(report.failed)} of {counted(len(report.outcomes), 'home')} completed"
        say(f"{completed}; {counted(report.extracted, 'file')} extracted, and reused {counted(reused, 'time')}")
    for outcome in report.outcomes:  # last, where a long list of homes does not hide them
        for line in outcome.problems:
            fail(f"{outcome.home}: {line}")
    if report.failed:
        fail(report.failure())
        raise typer.Exit(1)
