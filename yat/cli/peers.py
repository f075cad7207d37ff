"""`yat learn`, `yat kb` and `yat anki`: the commands that reach DeepTutor and Anki."""

import os
from collections import Counter
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from yat.cli.common import HomeOption, JsonOption, at_terminal, print_json, progress_bars, say, warn
from yat.cli.lessons import hold_lesson
from yat.cli.practice import take_turn
from yat.cli.reporting import EnvOption, env_on, open_desk, saying, show
from yat.errors import YatError
from yat.home.envs import load_env
from yat.home.paths import replacing
from yat.home.settings import KEY_VARIABLE, load_settings
from yat.reading.tokens import counted
from yat.study.study import Study
from yat.tutor import voice
from yat.tutor.events import EventStream

kb_app = typer.Typer(help="Ground an env in a DeepTutor knowledge base.", no_args_is_help=True)
anki_app = typer.Typer(help="Take your own work to Anki.", no_args_is_help=True)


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
    """Have one concept explained, researched or quizzed: by DeepTutor if the env is connected, and else by yat."""
    desk = open_desk(context, home, None)
    message = f"/learn {' '.join(concept)} --mode {mode}" + f" --scope {scope}" * bool(scope.strip())
    chosen = env_on(desk, env)
    if mode == Mode.QUIZ and at_terminal() and not as_json:
        hold_lesson(desk.home, load_settings(desk.home), os.environ.get(KEY_VARIABLE, ""), chosen.name, False, message)
    else:
        take_turn(desk, chosen, message, as_json)


def _study(context: typer.Context, home: Path | None, env: str | None) -> Study:
    desk = open_desk(context, home, None)
    return Study(desk, env_on(desk, env))


@kb_app.command()
def connect(
    context: typer.Context,
    later: Annotated[bool, typer.Option("--later", help="Leave the first build to the nightly flow.")] = False,
    env: EnvOption = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ground an env in DeepTutor. Its media, notebook and project documents then go to DeepTutor's models."""
    from yat.connectors.deeptutor import Unavailable
    from yat.study import knowledge_base

    study = _study(context, home, env)
    knowledge_base.connect(study)
    try:
        if not later:
            study = _refreshed(lambda: _study(context, home, env), study, force=False)
    except Unavailable as error:
        study.notices.append(f"{error} Until `yat kb refresh` succeeds, yat teaches by itself.")
    show(study, knowledge_base.status(study), _show_status, as_json)


@kb_app.command()
def refresh(
    context: typer.Context,
    force: Annotated[bool, typer.Option("--force", help="Build it even if no source has changed.")] = False,
    env: EnvOption = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring the knowledge base up to date now, as the nightly flow does."""
    from yat.study import knowledge_base

    study = _refreshed(lambda: _study(context, home, env), _study(context, home, env), force=force)
    show(study, knowledge_base.status(study), _show_status, as_json)


def _refreshed(reopen: Callable[[], Study], before: Study, *, force: bool) -> Study:
    """`before` has shown that the home and the env exist, which taking the lock would not."""
    from yat.memory.ledger import one_run_at_a_time
    from yat.study import knowledge_base
    from yat.study.shelf import unindexed

    with progress_bars("Bringing the knowledge base up to date"), one_run_at_a_time(before.desk.home):
        study = reopen()  # a flow may have built one meanwhile
        knowledge_base.refresh(study, force=force)
    if unread := unindexed(study.desk.home, study.library):
        study.notices.append(
            f"yat has not read the change to {', '.join(unread[:3])} yet: `yat run nightly` does both."
        )
    return study


@kb_app.command()
def status(context: typer.Context, env: EnvOption = None, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Show the knowledge base's name and sources, and what has changed since it was built."""
    from yat.study import knowledge_base

    study = _study(context, home, env)
    show(study, knowledge_base.status(study), _show_status, as_json)


@kb_app.command()
def disconnect(
    context: typer.Context, env: EnvOption = None, home: HomeOption = None, as_json: JsonOption = False
) -> None:
    """Stop using DeepTutor for an env, and delete its knowledge base there."""
    from yat.memory.ledger import one_run_at_a_time
    from yat.study import knowledge_base

    with one_run_at_a_time(_study(context, home, env).desk.home):
        study = _study(context, home, env)
        knowledge_base.disconnect(study)
    deleted = "" if study.notices else ", and its knowledge base is deleted"
    show(study, knowledge_base.status(study), saying(f"{study.env.name} is disconnected{deleted}."), as_json)


def _show_status(events: EventStream, report: dict[str, Any]) -> None:
    env, changed = report["env"], report["changed"]
    if not report["provider"]:
        events.say("plain", f"{env} is not connected to DeepTutor. `yat kb connect` connects it.")
    elif not report["synced_at"]:
        events.say("plain", f"{env} is connected. `yat kb refresh` or the nightly flow builds its knowledge base.")
        if changed:
            events.say("note", f"After a scan for secrets, these go to DeepTutor's providers: {', '.join(changed)}.")
    else:
        held = f"is grounded in {report['name']}" if report["name"] else "has no source to put in a knowledge base"
        events.say("plain", f"{env} {held}, as of {report['synced_at'][:16].replace('T', ' ')}.")
        if rows := report["sources"]:
            voice.table(events, [["✗" if row["left_out"] else "✓", row["name"], row["left_out"]] for row in rows])
        if any("secret" in row["left_out"] for row in rows):
            events.say(
                "note", "If a secret is only a sample, name its file in env.toml: [knowledge_base] no_secrets_in."
            )
        stale = f"Added, changed or removed since: {', '.join(changed)}. `yat kb refresh` builds it anew."
        events.say("note", stale if changed else "It is up to date.")


@anki_app.command()
def export(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="Default: yat.apkg, or ENV.apkg with --env.")] = None,
    env: Annotated[str | None, typer.Option("--env", help="Default: every env, a deck for each.")] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write your notes, mistakes and answered questions as an Anki deck. Importing it again adds no duplicate."""
    from yat.connectors.anki import write_package
    from yat.study.cards import cards_of

    desk, file = open_desk(context, home, None), (file or Path(f"{env or 'yat'}.apkg")).expanduser()
    if file.suffix.lower() != ".apkg" or file.is_dir():
        raise typer.BadParameter("Anki needs a file whose name ends in .apkg.", param_hint="FILE")
    studies = [Study(desk, one) for one in ([load_env(desk.home, env)] if env else desk.envs)]
    decks = {study.env.name: cards for study in studies if (cards := cards_of(study))}
    for notice in (*desk.problems, *(notice for study in studies for notice in study.notices)):
        warn(notice)
    if not decks:
        raise YatError("There is no card to export yet. Answer a question or keep a note first.")
    with replacing(file) as scratch:
        write_package(scratch, decks, desk.clock.now())
    made = Counter(card.kind for cards in decks.values() for card in cards)
    by_kind = {kind: made[kind] for kind in ("note", "mistake", "question")}
    if as_json:
        print_json({"file": str(file.resolve()), "cards": made.total(), "kinds": by_kind, "envs": list(decks)})
    else:
        parts = ", ".join(counted(number, kind) for kind, number in by_kind.items() if number)
        say(f"Wrote {file}: {parts}. In Anki, choose File, then Import.")


COMMANDS: dict[str, Callable[..., None]] = {"learn": learn}
