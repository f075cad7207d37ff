"""What `today`, `mastery`, `practice` and `notebook` share: the env that they mean, and how a report is printed."""

from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from yat.cli.chat.screen import Screen
from yat.cli.common import env_of, home_of, print_json, warn
from yat.home.env.env_file import Env
from yat.home.settings import Clock, load_settings
from yat.model.client import ModelClient
from yat.study.learner import Learner
from yat.study.model_calls.client import open_model
from yat.study.study import Study
from yat.tutor.turn.events import EventStream
from yat.warehouse.connection import Warehouse

EnvOption = Annotated[
    str | None, typer.Option("--env", help="The subject. Default: today's plan, or your only subject.")
]
AsOfOption = Annotated[
    date | None,
    typer.Option(
        "--as-of",
        parser=date.fromisoformat,
        metavar="YYYY-MM-DD",
        help="Replay the records up to the end of this day.",
    ),
]
WordsArgument = Annotated[list[str] | None, typer.Argument(help="What the action takes.", show_default=False)]

Shown = TypeVar("Shown")


def load_learner(context: typer.Context, home: Path | None, as_of: date | None) -> Learner:
    folder = home_of(context, home)
    warehouse = context.with_resource(Warehouse(folder.warehouse).held_open())
    return Learner(folder, Clock.of(load_settings(folder)), warehouse, as_of)


def env_on(learner: Learner, name: str | None) -> Env:
    return learner.choose(name) or env_of(learner.home, name)


def model_for(learner: Learner) -> ModelClient | None:
    problems: list[str] = []
    client = open_model(learner, load_settings(learner.home), problems)
    for problem in problems:
        warn(problem)
    return client


def needs(words: Sequence[str] | None, usage: str, *, at_least: int = 1, at_most: int | None = None) -> list[str]:
    given = list(words or ())
    if len(given) < at_least or (at_most is not None and len(given) > at_most):
        raise typer.BadParameter(f"Write it as: yat {usage}")
    return given


def show(study: Study, report: Shown, view: Callable[[EventStream, Shown], object], as_json: bool) -> None:
    for notice in dict.fromkeys(study.notices):
        warn(notice)
    if as_json:
        print_json(report)
    else:
        events = EventStream("", Screen(interactive=False).show)
        view(events, report)
        events.end_turn()


def saying(text: str) -> Callable[[EventStream, object], None]:
    return lambda events, _: events.say("plain", text)
