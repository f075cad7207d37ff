"""`yat notebook`: list, keep, revise, review and compile the learner's notes."""

from pathlib import Path
from typing import Annotated

import typer

from yat.cli.common import ACTION, HOME, JsonOption
from yat.cli.study.reporting import AsOfOption, EnvOption, WordsArgument, open_study, show
from yat.home.paths import Home
from yat.tutor.commands.notebook import Action, act


def notebook(
    context: typer.Context,
    action: Annotated[Action, ACTION] = "list",
    words: WordsArgument = None,
    out: Annotated[Path | None, typer.Option(help="Where compile writes. Default: book.md in its folder.")] = None,
    env: EnvOption = None,
    as_of: AsOfOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Read and revise the explanations that you wrote in lessons.

    - `list`: the pages, and what is pending
    - `show POINT`, `why POINT`: each version, with its origin and record
    - `keep POINT`, `drop POINT`: settle a pending explanation, or `all`
    - `revise POINT TEXT`, `spell POINT WRONG RIGHT`: add a version
    - `review POINT`: questions on your note
    - `compile`: write the book
    """
    study = open_study(context, home, env, as_of, with_model=action == "review")
    report, view = act(study, action, words or [], out.expanduser() if out else None)
    show(study, report, view, as_json)
