"""`yat forget`: show what would be erased, ask, and erase it."""

import sys
from contextlib import nullcontext
from typing import Annotated, Any, Literal

import typer

from yat.cli.common import HOME, JsonOption, err, out, print_json, progress_bars, restore_ctrl_c, say, table, warn
from yat.errors import YatError
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings

Forgettable = Literal["lesson", "source", "env"]


def forget(
    what: Annotated[Forgettable, typer.Argument(help="What to erase.")],
    name: Annotated[
        str | None, typer.Argument(help="A lesson's id, or the name of a source or a subject. Left out, it lists them.")
    ] = None,
    env: Annotated[str | None, typer.Option("--env", help="The subject that the lesson or source is in.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would go, and erase nothing.")] = False,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Erase a lesson, a source or a subject for good, with everything that came of it."""
    from yat.claude_code.saved_lesson import erase_screens_of
    from yat.forget.erase import erase, undisturbed
    from yat.forget.plan import plan_forgetting
    from yat.forget.report import report_of

    clock = Clock.of(load_settings(home))
    restore_ctrl_c()
    if name is None:
        _list_choices(home, what, env, as_json)
        return
    with nullcontext() if dry_run else undisturbed(home):
        with progress_bars("Looking for what would go"):
            plan = plan_forgetting(home, what, name, env)
        report = report_of(home, plan)
        will_ask = not (yes or dry_run)
        if not as_json or (will_ask and sys.stdin.isatty()):
            _show_plan(report, to_stderr=as_json)
        is_agreed = not dry_run and (yes or _confirm())
        if is_agreed:
            erase_screens_of(home.root)
            with progress_bars("Erasing, and bringing the rest up to date") as watch:
                report |= {"erased": True, "warnings": erase(home, clock, plan, watch)}
    warn(*report["warnings"])
    if as_json:
        print_json(report)
    elif is_agreed:
        say(f"Forgot the {what} {report['name']}.", "green")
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


def _show_plan(report: dict[str, Any], *, to_stderr: bool) -> None:
    from yat.forget.report import in_words

    console = err if to_stderr else out
    within = f" in {report['env']}" * bool(report["env"])
    say(f"Forgetting the {report['what']} {report['name']}{within}", "bold", to=console)
    console.print(table(in_words(report)))


def _list_choices(home: Home, what: Forgettable, env: str | None, as_json: bool) -> None:
    from yat.forget.journal_lines import read_lines, records_in
    from yat.forget.target import envs_in, lessons_in, sources_in
    from yat.forget.unfinished import unfinished

    records = records_in(read_lines(home))
    if what == "lesson":
        rows = lessons_in(records, env)
    elif what == "source":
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
        say(f"There is no {'subject' if what == 'env' else what} to forget.")
