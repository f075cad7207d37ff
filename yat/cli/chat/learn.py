"""`yat learn`."""

import os
from enum import StrEnum
from typing import Annotated

import typer

from yat.cli.chat.lessons import hold_lesson
from yat.cli.common import HomeOption, JsonOption, at_terminal
from yat.cli.study.practice import take_turn
from yat.cli.study.reporting import EnvOption, env_on, load_learner
from yat.home.settings import API_KEY_VARIABLE, load_settings


class Mode(StrEnum):
    EXPLAIN = "explain"
    DEEP = "deep"
    QUIZ = "quiz"


def learn(
    context: typer.Context,
    concept: Annotated[list[str], typer.Argument(metavar="CONCEPT", help="What to learn.")],
    mode: Annotated[Mode, typer.Option(case_sensitive=False, help="How to learn it.")] = Mode.EXPLAIN,
    scope: Annotated[str, typer.Option(help="The source, epic or unit that it comes up in.")] = "",
    env: EnvOption = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Have one concept explained or researched, or be quizzed on it. DeepTutor does it, if you connected it."""
    learner = load_learner(context, home, None)
    message = f"/learn {' '.join(concept)} --mode {mode}" + f" --scope {scope}" * bool(scope.strip())
    chosen = env_on(learner, env)
    if mode == Mode.QUIZ and at_terminal() and not as_json:
        hold_lesson(
            learner.home, load_settings(learner.home), os.environ.get(API_KEY_VARIABLE, ""), chosen.name, False, message
        )
    else:
        take_turn(learner, chosen, message, as_json)
