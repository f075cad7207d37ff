"""What the study commands share: opening the env that they mean, checking their words, and printing a report."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Annotated, TypeVar

import typer

from yat.cli.chat.screen import Screen
from yat.cli.common import env_of, print_json, warn
from yat.home.env.env_file import Env
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.model.client import ModelClient
from yat.study.learner import Learner
from yat.study.mastery.reports import Report, for_screen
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
        "--as-of", parser=date.fromisoformat, metavar="YYYY-MM-DD", help="Replay the records up to the end of this day."
    ),
]
WordsArgument = Annotated[list[str] | None, typer.Argument(help="What the action takes.", show_default=False)]

Shown = TypeVar("Shown")


def load_learner(context: typer.Context, home: Home, as_of: date | None = None) -> Learner:
    warehouse = context.with_resource(Warehouse(home.warehouse).held_open())
    return Learner(home, Clock.of(load_settings(home)), warehouse, as_of)


def env_on(learner: Learner, name: str | None) -> Env:
    """The named env, or else that of today's plan, or on a rest day the only one."""
    return learner.choose(name) or env_of(learner.home, name)


def open_study(
    context: typer.Context, home: Home, env: str | None, as_of: date | None = None, *, with_model: bool = False
) -> Study:
    learner = load_learner(context, home, as_of)
    return Study(learner, env_on(learner, env), model_for(learner) if with_model else None)


def model_for(learner: Learner) -> ModelClient | None:
    problems: list[str] = []
    client = open_model(learner, load_settings(learner.home), problems)
    warn(*problems)
    return client


def needs(words: Sequence[str] | None, usage: str, *, at_least: int = 1, at_most: int | None = None) -> list[str]:
    """The words after an action. A wrong number of them is a usage error."""
    given = list(words or ())
    if len(given) < at_least or (at_most is not None and len(given) > at_most):
        raise typer.BadParameter(f"Write it as: yat {usage}")
    return given


def show(study: Study, report: Shown, view: Callable[[EventStream, Shown], object], as_json: bool) -> None:
    """Prints the study's warnings, and then the report: as JSON, or drawn by `view`."""
    warn(*dict.fromkeys(study.notices))
    if as_json:
        print_json(report)
    else:
        events = EventStream("", Screen(interactive=False).show)
        view(events, report)
        events.end_turn()


def show_standing(study: Study, report: Report, view: Callable[[EventStream, Report], object], as_json: bool) -> None:
    """As `show`, for a report on today or on mastery. JSON keeps the titles that a screen hides."""
    show(study, report if as_json else for_screen(study, report), view, as_json)


def saying(text: str) -> Callable[[EventStream, object], None]:
    """A view that says this text, whatever the report."""
    return lambda events, _: events.say("plain", text)
