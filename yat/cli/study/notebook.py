"""`yat notebook`."""

from pathlib import Path
from typing import Annotated

import typer

from yat.cli.common import HomeOption, JsonOption
from yat.cli.study.reporting import AsOfOption, EnvOption, WordsArgument, env_on, load_learner, model_for, show
from yat.study.study import Study
from yat.tutor.commands.notebook import Action, act


def notebook(
    context: typer.Context,
    action: Annotated[Action, typer.Argument(metavar="[ACTION]", help="One of those above.")] = Action.LIST,
    words: WordsArgument = None,
    out: Annotated[Path | None, typer.Option(help="Where compile writes. Default: book.md in its folder.")] = None,
    env: EnvOption = None,
    as_of: AsOfOption = None,
    home: HomeOption = None,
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
    learner = load_learner(context, home, as_of)
    study = Study(learner, env_on(learner, env), model_for(learner) if action == Action.REVIEW else None)
    report, view = act(study, action, words or [], out.expanduser() if out else None)
    show(study, report, view, as_json)
