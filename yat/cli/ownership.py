"""`yat usage`, `export`, `import` and `forget`."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from yat.cli.common import (
    HomeOption,
    JsonOption,
    err,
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
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.rules.spending import TOKENS, dollars
from yat.study.usage import usage_report
from yat.warehouse.connection import Warehouse

if TYPE_CHECKING:
    from yat.memory.forgetting.plan import Plan

_OUT_OF_REACH = (
    "exports, backups, and copies that you made yourself",
    "what a model provider has already been sent",
    "what you wrote in env.toml, tutor.md or your own harness",
)
_PARQUET = Path("yat-parquet")
_LEFT_IN_DEEPTUTOR = "DeepTutor's recycle bin, its logs and the files that its runs wrote"


class Forgettable(StrEnum):
    LESSON = "lesson"
    SOURCE = "source"
    ENV = "env"


def usage(
    context: typer.Context,
    month: Annotated[str | None, typer.Option(metavar="YYYY-MM", help="Default: this month.")] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a month's tokens and cost by purpose, and what is left under the cap."""
    folder = home_of(context, home)
    settings = load_settings(folder)
    today = Clock.of(settings).today()
    try:
        first = date.fromisoformat(f"{month}-01") if month is not None else today
    except ValueError:
        raise typer.BadParameter(f"Write it as in {today:%Y-%m}.", param_hint="--month") from None
    report = usage_report(folder, Warehouse(folder.warehouse), settings, first, today)
    if as_json:
        print_json(report)
    else:
        _show_usage(report)


def _show_usage(report: dict[str, Any]) -> None:
    rows = [
        [
            row["purpose"],
            row["model"] + " (batch)" * row["batch"],
            *(f"{row[name]:,}" for name in ("calls", *TOKENS)),
            "unpriced" if row["cost"] is None else dollars(row["cost"]),
        ]
        for row in report["rows"]
    ]
    if rows:
        out.print(table(rows, ["Purpose", "Model", "Calls", "In", "Out", "Cache\nread", "Cache\nwrite", "Cost"]))
    cap = "" if report["monthly_cap"] is None else f" The monthly cap is {dollars(report['monthly_cap'])}."
    rest = ", without what is unpriced" * bool(report["unpriced"])
    total = (
        f"{dollars(report['cost'])} in {report['month']}{rest}." if rows else f"No model calls in {report['month']}."
    )
    say(total + cap, "bold")
    for model in report["unpriced"]:
        say(f'{model} has no price. Give its input and output prices under [budget.prices."{model}"] in config.toml.')
    if report["stopped"]:
        say(report["stopped"], "yellow")


def export(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(help=f"The zip file, or for --parquet a folder ({_PARQUET}).", readable=False)
    ] = None,
    parquet: Annotated[bool, typer.Option("--parquet", help="Write the warehouse's tables and views instead.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Pack your settings, envs, sources, records and memory into one file. It holds no key."""
    from yat.memory.export_home import export_home

    if parquet:
        _export_parquet(home_of(context, home), file or _PARQUET, force, as_json)
        return
    if not file:
        raise typer.BadParameter("Name the zip file to write.", param_hint="FILE")
    with progress_bars("Exporting"):
        exported = export_home(home_of(context, home), file, overwrite=force)
    size = file.stat().st_size
    for warning in exported.warnings:
        warn(warning)
    if as_json:
        print_json({"file": file.resolve(), "bytes": size, **asdict(exported)})
    else:
        say(f"Exported {exported.files:,} files to {file} ({size / 1e6:,.1f} MB). It is not encrypted.", "green")


def _export_parquet(home: Home, folder: Path, force: bool, as_json: bool) -> None:
    from yat.warehouse.parquet import export_parquet

    with progress_bars("Exporting"):
        files = export_parquet(home, folder, overwrite=force)
    if as_json:
        print_json({"folder": folder.resolve(), "files": [file.name for file in files]})
    else:
        say(f"Wrote {len(files)} Parquet files to {folder}, from the last publish. They are not encrypted.", "green")


def import_(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file that `yat export` wrote.", readable=False)],
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Unpack an export into an empty home, and rebuild its warehouse. It calls no model."""
    from yat.memory.import_home import import_home

    folder = home_of(context, home)
    hear_ctrl_c()
    with progress_bars("Importing") as watch:
        imported = import_home(folder, file, watch)
    for warning in imported.warnings:
        warn(warning)
    if as_json:
        print_json({"home": folder.root, **asdict(imported)})
    else:
        say(
            f"Imported {imported.files:,} files into {folder.root}. Envs: {', '.join(imported.envs) or 'none'}.",
            "green",
        )


def forget(
    context: typer.Context,
    what: Annotated[Forgettable, typer.Argument(help="What to erase.")],
    name: Annotated[
        str | None, typer.Argument(help="A lesson's id, a source's stem or an env's name. Left out, it lists them.")
    ] = None,
    env: Annotated[str | None, typer.Option("--env", help="The env that the lesson or source is in.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would go, and erase nothing.")] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Erase a lesson, a source or an env for good, with everything that was derived from it."""
    from yat.memory.forgetting.erase import erase, undisturbed
    from yat.memory.forgetting.plan import plan_forgetting

    folder = home_of(context, home)
    clock = Clock.of(load_settings(folder))
    hear_ctrl_c()
    if name is None:
        _list_choices(folder, what, env, as_json)
        return
    with nullcontext() if dry_run else undisturbed(folder):
        with progress_bars("Looking for what would go"):
            plan = plan_forgetting(folder, what.value, name, env)
        report = _report_of(folder, plan)
        will_ask = not (yes or dry_run)
        if not as_json or (will_ask and sys.stdin.isatty()):
            _show_plan(report, to_stderr=as_json)
        is_agreed = not dry_run and (yes or _confirm())
        if is_agreed:
            with progress_bars("Erasing, and rebuilding the warehouse") as watch:
                report |= {"erased": True, "warnings": erase(folder, clock, plan, watch)}
    for warning in report["warnings"]:
        warn(warning)
    if as_json:
        print_json(report)
    elif is_agreed:
        say(f"Forgot the {what.value} {report['name']}.", "green")
    if will_ask and not is_agreed:
        how = "" if sys.stdin.isatty() else " With no terminal to ask at, pass --yes."
        raise YatError(f"Nothing was erased.{how}")
    if dry_run and not as_json:
        say("This was a dry run: nothing was erased.")


def _confirm() -> bool:
    if not sys.stdin.isatty():
        return False
    err.print("This cannot be undone. Erase it? [y/N] ", end="")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _report_of(home: Home, plan: "Plan") -> dict[str, Any]:
    intent = plan.intent
    files = {path.relative_to(home.root).as_posix(): content for path, content in plan.files.items()}
    return {
        **intent.target.model_dump(),
        "erased": False,
        "records": sum(plan.kinds.values()),
        "kinds": plan.kinds,
        "records_changed": len(intent.rewritten),
        "bad_lines": len(intent.bad_lines),
        "points": plan.points,
        "profile_lines": plan.profile_lines,
        "reopened": plan.reopened,
        "deleted": sorted(name for name, content in files.items() if content is None),
        "edited": sorted(name for name, content in files.items() if content is not None),
        "knowledge_bases": [held.env for held in plan.in_deeptutor if held.knowledge_bases],
        "deeptutor_runs": sum(len(held.runs) for held in plan.in_deeptutor),
        "out_of_reach": [*plan.elsewhere, *[_LEFT_IN_DEEPTUTOR] * bool(plan.in_deeptutor), *_OUT_OF_REACH],
        "warnings": [],
    }


def _show_plan(report: dict[str, Any], *, to_stderr: bool) -> None:
    console = err if to_stderr else out
    by_kind = ", ".join(f"{number:,} {kind}" for kind, number in sorted(report["kinds"].items()))
    parts = {
        "Records erased": f"{report['records']:,}" + f": {by_kind}" * bool(by_kind),
        "Records that lose a part": report["records_changed"],
        "Quarantined lines erased": report["bad_lines"],
        "Points taken off the map": ", ".join(report["points"]),
        "Lines taken off your profile": "\n".join(report["profile_lines"]),
        "Sub-tasks that reopen": "\n".join(report["reopened"]),
        "Deleted": "\n".join(report["deleted"]),
        "Edited": "\n".join(report["edited"]),
        "Knowledge base to delete in DeepTutor": ", ".join(report["knowledge_bases"]),
        "Runs to delete in DeepTutor": report["deeptutor_runs"],
        "Made anew without it": "the warehouse, Prefect's history, and retro reports with their queue and proposals",
        "Out of reach": "\n".join(report["out_of_reach"]),
    }
    say(
        f"Forgetting the {report['what']} {report['name']}" + f" in {report['env']}" * bool(report["env"]),
        "bold",
        to=console,
    )
    console.print(table([(label, value) for label, value in parts.items() if value]))


def _list_choices(home: Home, what: Forgettable, env: str | None, as_json: bool) -> None:
    from yat.memory.forgetting.journal_lines import read_lines, records_in
    from yat.memory.forgetting.target import envs_in, lessons_in, sources_in
    from yat.memory.forgetting.unfinished import unfinished

    records = records_in(read_lines(home))
    if what == Forgettable.LESSON:
        rows = lessons_in(records, env)
    elif what == Forgettable.SOURCE:
        rows = [{"stem": source.name, "env": source.env} for source in sources_in(home, records, env)]
    else:
        rows = [{"env": name} for name in envs_in(home, records)]
    for target in unfinished(home):
        warn(f"`{target.command}` was cut short. Run it again to finish.")
    if as_json:
        print_json(rows)
    elif rows:
        grid = table([list(row.values()) for row in rows], [key.replace("_", " ").capitalize() for key in rows[0]])
        grid.columns[0].no_wrap = True  # it is there to be copied
        out.print(grid)
    else:
        say(f"There is no {what.value} to forget.")


COMMANDS: dict[str, Callable[..., None]] = {"usage": usage, "export": export, "import": import_, "forget": forget}
