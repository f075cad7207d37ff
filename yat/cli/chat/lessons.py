"""`yat start`, `yat chat` and `yat read`."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from yat.cli.chat.screen import Screen
from yat.cli.common import (
    HomeOption,
    JsonOption,
    at_terminal,
    fail,
    hear_ctrl_c,
    home_of,
    input_lines,
    print_json,
    say,
    warn,
)
from yat.cli.data.sources import FORMATS, EncodingOption, add_files
from yat.cli.study.reporting import env_on
from yat.home.env.env_file import create_env, env_names, install_starter
from yat.home.paths import Home
from yat.home.settings import API_KEY_VARIABLE, Clock, Settings, load_settings
from yat.sources.media import media_files
from yat.sources.new_env import env_for, env_name_for
from yat.study.learner import Learner
from yat.study.read_along.stretch_finder import StretchFinder
from yat.study.study import Study
from yat.tutor.lesson.opening import open_lesson
from yat.tutor.turn.events import Event
from yat.warehouse.connection import Warehouse

EnvOption = Annotated[str | None, typer.Option("--env", help="Study this subject in place of today's plan.")]
ProviderOption = Annotated[str | None, typer.Option(help="none or anthropic.")]
ModelOption = Annotated[str | None, typer.Option(help="The model's id.")]
BaseUrlOption = Annotated[str | None, typer.Option(help="A server that speaks the Messages API.")]


def start(
    context: typer.Context,
    files: Annotated[list[Path] | None, typer.Argument(help=FORMATS, readable=False)] = None,
    env: Annotated[
        str | None, typer.Option(help="The subject to use or make. Default: named after the first file.")
    ] = None,
    starter: Annotated[
        bool, typer.Option("--starter", help="Open the starter subject, even if you have others.")
    ] = False,
    encoding: EncodingOption = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Begin here: add a book or your notes, and take a first lesson. With no file, try the starter subject."""
    folder = home_of(context, home)
    settings = load_settings(folder)
    Clock.of(settings)
    if starter and (files or env):
        raise typer.BadParameter("It goes with no file and no --env.", param_hint="--starter")
    complete = True
    if files:
        env = env or env_name_for(folder, files[0].expanduser())
        complete = _set_up(folder, env, files, encoding, as_json)
    elif starter or not (env or env_names(folder)):
        shipped, sources = install_starter(folder)
        env = shipped.name
        if not media_files(folder, env):
            add_files(folder, env, sources, None, quiet_stdout=as_json)
    elif env and env not in env_names(folder):
        create_env(folder, env)
    key = os.environ.get(API_KEY_VARIABLE, "")
    if at_terminal() and not as_json and "provider" not in settings.model_fields_set:
        from yat.cli.chat.model_setup import offer_model

        key = offer_model(folder, settings.base_url, key)
    hold_lesson(folder, load_settings(folder), key, env, as_json)
    raise typer.Exit(not complete)


def _set_up(home: Home, name: str, files: list[Path], encoding: str | None, as_json: bool) -> bool:
    """Returns whether every file went in."""
    with env_for(home, name, files[0]) as stems:
        rows = add_files(home, name, files, encoding, quiet_stdout=as_json)
        stems += [str(row["stem"]) for row in rows if row["stem"]]
    if not stems:
        raise typer.Exit(1)
    return len(stems) == len(rows)


def chat(
    context: typer.Context,
    env: EnvOption = None,
    provider: ProviderOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    home: HomeOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="A message per line in, an event per line out.")] = False,
) -> None:
    """Take today's lesson."""
    folder = home_of(context, home)
    settings = load_settings(folder, provider=provider, model=model, base_url=base_url)
    hold_lesson(folder, settings, os.environ.get(API_KEY_VARIABLE, ""), env, as_json)


def read(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE] [PLACE]", help="A source's name; then a chapter, p110, 12:30 or start."),
    ] = None,
    env: EnvOption = None,
    home: HomeOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="A message per line in, an event per line out.")] = False,
) -> None:
    """Read a book or watch a video with the tutor, a few pages or minutes at a time, with questions on each."""
    folder = home_of(context, home)
    settings, wanted = load_settings(folder), " ".join(words or ())
    learner = Learner(folder, Clock.of(settings), Warehouse(folder.warehouse))
    chosen = env_on(learner, env)
    StretchFinder(Study(learner, chosen)).find(wanted)  # a wrong place should open no lesson
    hold_lesson(folder, settings, os.environ.get(API_KEY_VARIABLE, ""), chosen.name, as_json, f"/read {wanted}")


def hold_lesson(home: Home, settings: Settings, key: str, env: str | None, as_json: bool, command: str = "") -> None:
    interactive = at_terminal() and not as_json
    hear_ctrl_c()
    screen = Screen(interactive=interactive)
    tutor = open_lesson(home, settings, key, env, _print_event if as_json else screen.show, command)
    try:
        if interactive:
            from yat.cli.chat.keyboard import converse

            converse(tutor, screen)
        else:
            for line in input_lines():
                if not as_json:
                    say(f"> {line}\n", "bold")
                tutor.send(line)
                if tutor.ended:
                    break
    finally:
        parting = tutor.close()
    if parting and not as_json:
        say(parting)
    problem = tutor.remember_lesson(lambda: screen.wait("Updating memory"))
    screen.settle()
    if problem:
        warn(problem)


def _print_event(event: Event) -> None:
    print_json(asdict(event))
    if event.type == "error":
        fail(event.content)
    elif event.type == "warning":
        warn(event.content)
