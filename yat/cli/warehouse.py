"""`yat run` and `yat sql`."""

import importlib
from contextlib import ExitStack
from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer

from yat.cli.common import (
    HomeOption,
    JsonOption,
    fail,
    hear_ctrl_c,
    home_of,
    out,
    print_json,
    progress_bars,
    say,
    table,
    warn,
)
from yat.errors import YatError
from yat.home.settings import Clock, load_settings
from yat.warehouse.query import run_query

_NARROWEST_COLUMN = 13  # below this, each row is printed as a list of its columns


class Flow(StrEnum):
    INGEST = "ingest"
    CONSOLIDATE = "consolidate"
    QUESTION_BANK = "question_bank"
    NIGHTLY = "nightly"


def run(
    context: typer.Context,
    flow: Annotated[Flow, typer.Argument(help="nightly runs the other three in turn.")],
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run a flow now: read new files, fold new records, check, and publish the warehouse."""
    folder = home_of(context, home)
    if not folder.root.is_dir():
        raise YatError(f"There is no home at {folder.root} yet. `yat start [FILE]` makes one.")
    Clock.of(load_settings(folder))  # a wrong setting should not wait for Prefect to start
    with ExitStack() as spinner:
        spinner.enter_context(progress_bars("Starting Prefect, which takes a while"))

        def on_start() -> object:
            spinner.close()
            return spinner.enter_context(progress_bars(f"Running {flow.value}"))

        apart = importlib.import_module("yat.flows.apart")
        hear_ctrl_c()
        report = apart.run_apart(folder, flow.value, on_start)
    status = "failed" if report.problems else "completed"
    if as_json:
        print_json({"flow": flow.value, "status": status, **asdict(report)})
    else:
        for line in report.summary:
            say(line)
    for line in report.warnings:
        warn(line)
    for line in report.problems:
        fail(line)
    if report.published and not as_json:
        say(f"Published {folder.warehouse}" + ", without what failed" * bool(report.problems), "green")
    if report.problems:
        raise typer.Exit(1)


def sql(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help="One DuckDB SELECT.")],
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Query the published warehouse, read-only."""
    columns, rows = run_query(home_of(context, home), query)
    if as_json:
        print_json([dict(zip(_distinct(columns), row, strict=True)) for row in rows])
    elif not rows:
        say("No rows.")
    elif len(columns) * _NARROWEST_COLUMN <= out.width:
        out.print(table(rows, columns))
    else:
        for row in rows:
            out.print(table(list(zip(columns, row, strict=True))), "")


def _distinct(columns: list[str]) -> list[str]:
    """A join may return one name twice, and a JSON object holds it once."""
    return [
        f"{name}_{before}" if (before := columns[:place].count(name)) else name for place, name in enumerate(columns)
    ]
