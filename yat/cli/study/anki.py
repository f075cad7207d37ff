"""`yat anki`: export flashcards as an Anki deck."""

import os
from collections import Counter
from hashlib import sha256
from pathlib import Path
from typing import Annotated

import typer

from yat.cli.common import HOME, JsonOption, print_json, say, warn
from yat.cli.study.reporting import load_learner
from yat.errors import YatError
from yat.home.env.env_file import load_env
from yat.home.paths import Home, replacing
from yat.study.study import Study
from yat.text.tokens import counted

app = typer.Typer(help="Make Anki flashcards from your notes and mistakes.", no_args_is_help=True)


@app.command()
def export(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="Default: yat.apkg, or ENV.apkg with --env.")] = None,
    env: Annotated[str | None, typer.Option("--env", help="Default: every subject, a deck for each.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file, whatever it holds.")] = False,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Write your notes, mistakes and answered questions as an Anki deck. Importing it again adds no duplicate."""
    from yat.connectors.apps.anki import has_mark, write_package
    from yat.study.memory.flashcards import cards_of

    learner, file = load_learner(context, home), (file or Path(f"{env or 'yat'}.apkg")).expanduser()
    if file.suffix.lower() != ".apkg" or file.is_dir():
        raise typer.BadParameter("Anki needs a file whose name ends in .apkg.", param_hint="FILE")
    # Only an earlier export of the same decks, from the same home, is brought up to date unasked.
    mark = b"yat " + sha256(os.fsencode(learner.home.root / (env or ""))).hexdigest()[:16].encode()
    if os.path.lexists(file) and not (force or has_mark(file, mark)):
        raise YatError(f"{file} exists, and is no earlier export of these decks. Name another file, or pass --force.")
    studies = [Study(learner, one) for one in ([load_env(learner.home, env)] if env else learner.envs)]
    decks = {study.env.name: cards for study in studies if (cards := cards_of(study))}
    for notice in (*learner.problems, *(notice for study in studies for notice in study.notices)):
        warn(notice)
    if not decks:
        raise YatError("There is no card to export yet. Answer a question or keep a note first.")
    with replacing(file) as scratch:
        write_package(scratch, decks, learner.clock.now(), mark)
    made = Counter(card.kind for cards in decks.values() for card in cards)
    by_kind = {kind: made[kind] for kind in ("note", "mistake", "question")}
    if as_json:
        print_json({"file": str(file.resolve()), "cards": made.total(), "kinds": by_kind, "envs": list(decks)})
    else:
        parts = ", ".join(counted(number, kind) for kind, number in by_kind.items() if number)
        say(f"Wrote {file}: {parts}. In Anki, choose File, then Import.")
