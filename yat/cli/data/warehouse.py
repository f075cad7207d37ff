"""`yat run` and `yat sql`."""

import importlib
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from yat.cli.common import (
    HOME,
    HomeOption,
    JsonOption,
    fail,
    home_of,
    out,
    print_json,
    progress_bars,
    restore_ctrl_c,
    say,
    table,
    warn,
)
from yat.cli.data.sources import use_this_release
from yat.errors import YatError
from yat.home.paths import Home
from yat.home.settings import Clock, Settings, load_settings
from yat.warehouse.flow_runs import STAGES, is_locked, lock_if_free
from yat.warehouse.query import run_query

if TYPE_CHECKING:
    from yat.pipeline.run_ledger import RunReport

_NARROWEST_COLUMN = 13  # below this, each row is printed as a list of its columns


Flow = Literal["ingest", "consolidate", "question_bank", "knowledge_base", "nightly", "retro", "evals", "due"]


def run(
    context: typer.Context,
    flow: Annotated[
        Flow, typer.Argument(help=f"nightly runs {', '.join(STAGES)}; due runs the schedules that were missed.")
    ],
    homes: Annotated[
        Path | None, typer.Option(metavar="DIR", help="With nightly: run it for every home in this folder.")
    ] = None,
    dask: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="With --homes: use the cluster of this Dask scheduler.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="With --homes: processes on this machine. Default: one for each core.")
    ] = None,
    timeout: Annotated[
        int | None, typer.Option(min=1, max=604_800, help="With --homes: seconds for one home. Default: two hours.")
    ] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run a background job now. `yat run nightly` brings everything up to date."""
    if homes is not None:
        from yat.cli.ops.school import run_school

        _refuse(flow != "nightly", "--homes", "Only nightly runs over many homes.")
        _refuse(bool(home or context.obj), "--homes", "Give either this or --home.")
        _refuse(dask is not None and not dask.strip(), "--dask", "It takes an address, such as tcp://10.0.0.5:8786.")
        _refuse(bool(dask and workers), "--workers", "With --dask, the cluster's own workers are used.")
        run_school(homes, dask and dask.strip(), workers, timeout, as_json)
        return
    for option, value in {"--dask": dask, "--workers": workers, "--timeout": timeout}.items():
        _refuse(value is not None, option, "It needs --homes.")
    folder = home_of(context, home)
    settings = settings_for_a_run(folder)
    if flow == "due":
        _run_due(folder, settings, as_json)
    else:
        _show(_run_in_subprocess(folder, flow), folder, {"flow": flow}, as_json)


def _refuse(is_wrong: bool, option: str, reason: str) -> None:
    if is_wrong:
        raise typer.BadParameter(reason, param_hint=option)


def settings_for_a_run(home: Home) -> Settings:
    """The home's settings, checked now so that a wrong one need not wait for Prefect to start."""
    if not home.root.is_dir():
        raise YatError(f"There is no home at {home.root} yet. `yat start [FILE]` makes one.")
    settings = load_settings(home)
    Clock.of(settings)
    return settings


def _run_due(home: Home, settings: Settings, as_json: bool) -> None:
    from yat.ops.missed_runs import due_flows, local_time, schedule_statuses
    from yat.pipeline.run_ledger import RunReport

    with lock_if_free(home, "due") as is_alone:
        due = due_flows(home, settings) if is_alone else []
        if due:
            report = _run_in_subprocess(home, "due")
        elif not is_alone:
            report = RunReport(["Another `yat run due` is at work, so this one has nothing to do."])
        else:
            report = RunReport(["Nothing is due."])
            if first := min(schedule_statuses(home, settings), key=lambda slot: slot.next_time, default=None):
                report.summary.append(f"Next is {first.flow}, on {local_time(first.next_time, Clock.of(settings))}.")
    _show(report, home, {"flow": "due", "due": due}, as_json)


def _run_in_subprocess(home: Home, flow: Flow) -> "RunReport":
    from yat.pipeline.run_ledger import ANY_RUN

    if is_locked(home, ANY_RUN):
        warn("Another run is going in this home. This one waits for it.")
    with ExitStack() as spinner:
        spinner.enter_context(progress_bars("Starting Prefect, which takes a while"))

        def on_start() -> object:
            spinner.close()
            return spinner.enter_context(progress_bars(f"Running {flow}"))

        flow_process = importlib.import_module("yat.flows.runtime.flow_process")
        restore_ctrl_c()
        report: RunReport = flow_process.run_in_subprocess(home, flow, on_start)
    return report


def _show(report: "RunReport", home: Home, heading: dict[str, object], as_json: bool) -> None:
    status = "failed" if report.problems else "completed"
    if as_json:
        print_json({**heading, "status": status, **asdict(report)})
    else:
        for line in report.summary:
            say(line)
    warn(*report.warnings)
    fail(*report.problems)
    if report.published and not as_json:
        say("Your data is up to date" + ", except for what failed" * bool(report.problems) + ".", "green")
    if report.problems:
        raise typer.Exit(1)


def sql(
    query: Annotated[str, typer.Argument(help="One DuckDB SELECT.")], home: Home = HOME, as_json: JsonOption = False
) -> None:
    """Query your data in the warehouse with SQL, read-only."""
    use_this_release(home)
    columns, rows = run_query(home, query)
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
