"""`yat stats` and `yat harness`."""

from dataclasses import asdict
from typing import Annotated, Literal

import typer

from yat.cli.common import ACTION, HOME, JsonOption, out, print_json, say, table, warn
from yat.home.harness.prompts import harness_folder, own_harness, prompt_version
from yat.home.paths import Home


def stats(
    env: Annotated[str | None, typer.Option("--env", help="One subject. Default: all of them.")] = None,
    days: Annotated[int | None, typer.Option(min=1, help="Only the last N days, today included.")] = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """See how your lessons went, and why you missed questions."""
    from yat.retro.stats import current_stats
    from yat.rules.retro.causes import CAUSES
    from yat.rules.retro.stats import rows_of

    problems: list[str] = []
    found = current_stats(home, env, days, problems)
    warn(*problems)
    if as_json:
        print_json(asdict(found))
        return
    if not found.envs:
        say("There is no subject yet. `yat start [FILE]` makes one.")
        return
    say(f"{found.first_day} to {found.last_day}" + ", of a simulated learner" * found.simulated, "bold")
    names, columns = [each.env for each in found.envs], [rows_of(each) for each in found.envs]
    rows = [[cells[0][0], *(value for _, value in cells)] for cells in zip(*columns, strict=True)]
    out.print(table(rows, ["", *names]))
    causes = [[label, *(each.causes.get(cause, 0) for each in found.envs)] for cause, label in CAUSES.items()]
    if causes := [row for row in causes if any(row[1:])]:
        out.print("", table(causes, ["Why attempts failed", *names]))


HarnessAction = Literal["show", "init", "update"]


def harness(action: Annotated[HarnessAction, ACTION] = "show", home: Home = HOME, as_json: JsonOption = False) -> None:
    """Show or copy the prompts and skills that the tutor follows.

    - `show`: which harness is in use
    - `init`: make your own copy in your home, under git, and use it from now on
    - `update`: merge what a newer yat has changed into your copy
    """
    from yat.home.harness.own_copy import init_harness, update_harness

    if action == "init":
        init_harness(home)
    changed = update_harness(home) if action == "update" else []
    is_own, version = own_harness() is not None, prompt_version()
    if as_json:
        print_json({"folder": harness_folder(), "own": is_own, "prompt_version": version, "changed": changed})
    elif action == "update":
        say(f"Merged yat's changes to {', '.join(changed)}." if changed else "Your harness is up to date.")
    elif is_own:
        say(f"Your own harness is in use: {harness_folder()} (prompt version {version})")
        say("Edit it, check it with `yat lint`, and commit. After upgrading yat, run `yat harness update`.")
    else:
        say(f"The harness that ships with yat is in use: {harness_folder()} (prompt version {version})")
        say("`yat harness init` makes a copy of your own, under git.")
