"""`yat learn`: have one concept explained, researched or quizzed."""

from typing import Annotated

import typer

from yat.cli.chat.lessons import hold_lesson
from yat.cli.common import HOME, JsonOption, at_terminal
from yat.cli.study.practice import take_turn
from yat.cli.study.reporting import EnvOption, env_on, load_learner
from yat.home.paths import Home
from yat.home.settings import load_settings
from yat.records.kinds import LearnMode


def learn(
    context: typer.Context,
    concept: Annotated[list[str], typer.Argument(metavar="CONCEPT", help="What to learn.")],
    mode: Annotated[LearnMode, typer.Option(case_sensitive=False, help="How to learn it.")] = "explain",
    scope: Annotated[str, typer.Option(help="The source, epic or unit that it comes up in.")] = "",
    env: EnvOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Have one concept explained or researched, or be quizzed on it. DeepTutor does it, if you connected it."""
    learner = load_learner(context, home)
    message = f"/learn {' '.join(concept)} --mode {mode}" + f" --scope {scope}" * bool(scope.strip())
    chosen = env_on(learner, env)
    if mode == "quiz" and at_terminal() and not as_json:
        hold_lesson(home, load_settings(home), chosen.name, False, message)
    else:
        take_turn(learner, chosen, message, as_json)
