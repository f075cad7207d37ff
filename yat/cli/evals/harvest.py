"""`yat evals harvest` and `yat evals accept`."""

from typing import Annotated

import typer

from yat.cli.common import HOME, JsonOption, at_terminal, err, out, print_json, say, warn
from yat.errors import YatError
from yat.home.edited_files import read_text
from yat.home.harness.eval_cases import OWN
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.text.tokens import counted


def harvest(home: Home = HOME, as_json: JsonOption = False) -> None:
    """Draft cases from low scores, /bad, guard hits and disputes in your lessons. It calls no model."""
    from yat.evals.cases.harvest import draft_cases, drafts_in

    problems: list[str] = []
    new = draft_cases(home, Clock.of(load_settings(home)), problems)
    waiting = drafts_in(home)
    warn(*problems)
    if as_json:
        print_json([{"name": name, "file": path, "new": path in new} for name, path in waiting.items()])
        return
    for path in waiting.values():
        say(f"{path}{' (new)' * (path in new)}")
    say(f"{counted(len(new), 'new draft')}, and {len(waiting)} waiting in all.")
    if waiting:
        say("Edit one, and then read and accept it with `yat evals accept NAME`. Delete one to decline it.")


def accept(
    name: Annotated[str, typer.Argument(help="A draft's name or file.")],
    yes: Annotated[bool, typer.Option("--yes", help="You have read it, so do not ask.")] = False,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Check a draft case, show it, and add it to your own suite."""
    from yat.evals.cases.harvest import accept_draft, check_draft, draft_named
    from yat.lint.cases import check_case

    draft = draft_named(home, name)
    if problems := [f"{file}:{line}: {message}" for file, line, _, message in check_case(draft)]:
        raise YatError("\n".join(problems))
    warnings = check_draft(draft)
    say(read_text(draft), to=err if as_json else out)
    warn(*warnings)
    if not yes and not at_terminal():
        raise YatError("Nothing was accepted. Once you have read it, pass --yes.")
    if not yes and not typer.confirm("Add it to your suite? With a model, each run sends it these words.", err=True):
        raise YatError("Nothing was accepted.")
    accepted = accept_draft(home, draft)
    if as_json:
        print_json({"id": OWN + accepted.stem, "file": accepted, "warnings": warnings})
    else:
        say(f"Accepted. `yat evals run --case {OWN}{accepted.stem}` grades it.", "green")
