"""`yat start`, `yat chat` and `yat read`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from yat.cli.chat.screen import Screen
from yat.cli.common import HOME, JsonOption, at_terminal, fail, input_lines, print_json, restore_ctrl_c, say, warn
from yat.cli.data.add import FORMATS, EncodingOption, add_files, as_places
from yat.cli.data.sources import use_this_release
from yat.cli.study.reporting import env_on
from yat.errors import YatError
from yat.home.env.env_file import create_env, env_names, install_starter
from yat.home.paths import Home
from yat.home.settings import Clock, Settings, load_settings
from yat.sources.adding.new_env import env_for, env_name_for
from yat.sources.media import media_files
from yat.study.drafting.topic import NEEDS_A_MODEL, as_topic, env_for_topic
from yat.study.learner import Learner
from yat.study.read_along.stretch_finder import StretchFinder
from yat.study.study import Study
from yat.tutor.lesson.opening import open_lesson
from yat.tutor.turn.events import Event

EnvOption = Annotated[str | None, typer.Option("--env", help="Study this subject in place of today's plan.")]
JsonLinesOption = Annotated[bool, typer.Option("--json", help="A message per line in, an event per line out.")]
ProviderOption = Annotated[str | None, typer.Option(help="none or anthropic.")]
ModelOption = Annotated[str | None, typer.Option(help="The model's id.")]
BaseUrlOption = Annotated[str | None, typer.Option(help="A server that speaks the Messages API.")]


def start(
    files: Annotated[list[str] | None, typer.Argument(help=FORMATS)] = None,
    env: Annotated[
        str | None, typer.Option(help="The subject to use or make. Default: named after the first file.")
    ] = None,
    starter: Annotated[
        bool, typer.Option("--starter", help="Open the starter subject, even if you have others.")
    ] = False,
    topic: Annotated[
        str | None, typer.Option(help="Have a model write a course on this, where you have no book.")
    ] = None,
    encoding: EncodingOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Begin here: add a book or your notes, and take a first lesson. With no file, try the starter subject."""
    settings = load_settings(home)
    Clock.of(settings)
    if starter and (files or env):
        raise typer.BadParameter("It goes with no file and no --env.", param_hint="--starter")
    if topic is not None and (files or starter):
        raise typer.BadParameter("It goes with no file and no --starter.", param_hint="--topic")
    complete = True
    if topic is not None:
        topic = as_topic(topic)
    elif files:
        env = env or env_name_for(home, as_places(files)[0])
        complete = _set_up(home, env, as_places(files), encoding, as_json)
    elif starter or not (env or env_names(home)):
        shipped, sources = install_starter(home)
        env = shipped.name
        if not media_files(home, env):
            add_files(home, env, sources, None, quiet_stdout=as_json)
    elif env and env not in env_names(home):
        create_env(home, env)
    api_key = ""
    if at_terminal() and not as_json and "provider" not in settings.model_fields_set:
        from yat.cli.chat.model_setup import offer_model

        api_key = offer_model(home)
    if topic:
        if load_settings(home).provider == "none":
            raise YatError(NEEDS_A_MODEL)
        env = env_for_topic(home, topic, env).name
    hold_lesson(home, load_settings(home), env, as_json, api_key=api_key)
    raise typer.Exit(not complete)


def _set_up(home: Home, name: str, files: list[Path | str], encoding: str | None, as_json: bool) -> bool:
    """Returns whether every file went in."""
    with env_for(home, name, files[0]) as stems:
        rows = add_files(home, name, files, encoding, quiet_stdout=as_json)
        stems += [str(row["stem"]) for row in rows if row["status"] in ("added", "unchanged")]
    if not stems:
        raise typer.Exit(1)
    return all(row["status"] != "failed" for row in rows)


def chat(
    env: EnvOption = None,
    provider: ProviderOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    home: Home = HOME,
    as_json: JsonLinesOption = False,
) -> None:
    """Take today's lesson."""
    settings = load_settings(home, provider=provider, model=model, base_url=base_url)
    hold_lesson(home, settings, env, as_json)


def read(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE] [PLACE]", help="A source's name; then a chapter, p110, 12:30 or start."),
    ] = None,
    env: EnvOption = None,
    home: Home = HOME,
    as_json: JsonLinesOption = False,
) -> None:
    """Read a book or watch a video with the tutor, a few pages or minutes at a time, with questions on each."""
    settings, wanted = load_settings(home), " ".join(words or ())
    learner = Learner.load(home)
    chosen = env_on(learner, env)
    StretchFinder(Study(learner, chosen)).find(wanted)  # a wrong place should open no lesson
    hold_lesson(home, settings, chosen.name, as_json, f"/read {wanted}")


def hold_lesson(
    home: Home, settings: Settings, env: str | None, as_json: bool, command: str = "", api_key: str = ""
) -> None:
    """Runs a lesson from its opener to its close. `api_key` is one that was typed in for this run."""
    interactive = at_terminal() and not as_json
    if interactive:  # a large library takes a while, and the lesson would wait for it with nothing on screen
        use_this_release(home)
    restore_ctrl_c()
    screen = Screen(interactive=interactive)
    tutor = open_lesson(home, settings, api_key, env, _print_event if as_json else screen.show, command)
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
