"""`yat evals run`: grade the golden cases, and compare them with the baseline."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yat.cli.common import HOME, JsonOption, err, out, print_json, say, warn
from yat.cli.ops.lint import harness_faults
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings

if TYPE_CHECKING:
    from yat.evals.cases.topic import Signal
    from yat.evals.regression.results import SuiteRun
    from yat.evals.regression.suite import Grader


def run(
    context: typer.Context,
    case: Annotated[list[str] | None, typer.Option(help="Only the cases whose id holds this. May be repeated.")] = None,
    repeats: Annotated[int, typer.Option(min=1, max=20, help="Play each case this often, to show flakiness.")] = 1,
    patch: Annotated[Path | None, typer.Option(help="Compare before and after this patch.", readable=False)] = None,
    update_baseline: Annotated[bool, typer.Option("--update-baseline", help="Store this run as the baseline.")] = False,
    show: Annotated[bool, typer.Option("--show", help="Show the replies of the cases that pass too.")] = False,
    fetch_embeddings: Annotated[
        bool, typer.Option("--fetch-embeddings", help="Download the model for the on-topic signal.")
    ] = False,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Grade the golden cases, and exit 1 if any got worse. With a model set up, it is called and paid for."""
    from yat.cli.evals import regression_report
    from yat.evals.cases.models import Models
    from yat.evals.regression.baselines import Baseline
    from yat.evals.regression.patching import harness_of, patched_copy
    from yat.evals.regression.results import record_results
    from yat.evals.regression.suite import grading, is_chosen
    from yat.records.journal import Journal
    from yat.rules.evals.regressions import findings

    if patch and update_baseline:
        raise typer.BadParameter("A patch is only tried. Apply it first.", param_hint="--update-baseline")
    wanted = case or []
    settings = load_settings(home)
    models = Models(home, settings) if settings.provider != "none" else None
    baseline = Baseline(home, settings.model if models else None, partial(is_chosen, wanted=wanted))
    stored, before = baseline.read(), None

    def keep(graded: "SuiteRun", against: "SuiteRun | None" = None) -> None:
        """Records a run that was paid for. One with no model writes nothing."""
        is_green = not any(f.stops for f in findings(graded.standings, against.standings if against else stored))
        if models:
            record_results(Journal(home.tracker, Clock.of(settings), "evals"), graded, green=is_green)

    with grading(home, models, _topic(fetch=fetch_embeddings), repeats) as grader:
        if patch:
            with patched_copy(patch.expanduser()) as scratch:
                keep(before := _grade(context, home, grader, wanted, "Before the patch"))
                with harness_of(scratch, home):
                    now = _grade(context, home, grader, wanted, "After the patch")
        else:
            now = _grade(context, home, grader, wanted, "Grading")
    keep(now, before)
    changes = list(findings(now.standings, before.standings if before else stored))
    report = regression_report.RegressionReport(now, before, changes)
    if update_baseline and not now.counts["error"]:
        report.updated = baseline.update(now)
    if as_json:
        print_json(report.as_json())
    else:
        report.show(everything=show)
    say(report.verdict, "green" if report.is_green else "red", to=err if as_json else out)
    raise typer.Exit(not report.is_green)


def _topic(*, fetch: bool) -> "Signal | None":
    from yat.evals.cases.topic import open_topic_signal

    problems: list[str] = []
    signal = open_topic_signal(problems, download=fetch)
    for problem in problems if fetch else ():
        warn(problem)
    return signal


def _grade(context: typer.Context, home: Home, grader: "Grader", wanted: Sequence[str], doing: str) -> "SuiteRun":
    from rich.progress import Progress

    from yat.evals.regression.suite import run_suite

    faults = partial(harness_faults, context.find_root().command)
    with Progress(console=err, transient=True, redirect_stdout=False, disable=not err.is_terminal) as bar:
        task = bar.add_task(doing, total=None)
        return run_suite(home, grader, faults, wanted, lambda n, of: bar.update(task, completed=n, total=of))
