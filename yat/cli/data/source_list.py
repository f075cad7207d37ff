"""`yat sources`: what an env holds, its versions and its linked folders, and removing some."""

from typing import Annotated, Literal

from yat.cli.common import ACTION, HOME, EnvOption, JsonOption, env_of, out, print_json, say, table, warn
from yat.cli.study.reporting import WordsArgument, needs
from yat.extract.document import SHORT_HASH
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.sources.env_library import unread_scan
from yat.study.learner import Learner
from yat.study.read_along import source_reports
from yat.study.study import Study
from yat.text.tokens import counted
from yat.warehouse.connection import Warehouse

Action = Literal["list", "versions", "remove", "folders", "unlink"]
_FEW = 10


def sources(
    action: Annotated[Action, ACTION] = "list",
    words: WordsArgument = None,
    env: EnvOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """List a subject's books and notes, or remove some.

    - `list`: each source, its size, and where you are in it
    - `versions NAME`: the versions that old citations can still open
    - `remove NAME...`: take sources, or all those of a folder, out of lookup and lessons. A copy of each is kept.
    - `folders`: the linked folders, which the nightly run follows
    - `unlink [FOLDER]`: stop following one, and keep its sources as they are
    """
    chosen, clock = env_of(home, env), Clock.of(load_settings(home))
    if action in ("folders", "unlink"):
        _folders(home, clock, chosen.name, words or [], unlink=action == "unlink", as_json=as_json)
        return
    if action == "remove":
        from yat.study.drafting.sources import remove_sources

        kept = remove_sources(home, clock, chosen.name, needs(words, "sources remove NAME..."))
        rows: list[source_reports.Report] = [{"stem": stem, "kept": path} for stem, path in kept.items()]
    else:
        study = Study(Learner(home, clock, Warehouse(home.warehouse)), chosen)
        warn(*study.notices)
        stem = needs(words, "sources versions NAME")[0] if action == "versions" else None
        rows = source_reports.versions(study, stem) if stem else source_reports.sources(study)
    if as_json:
        print_json(rows)
    elif action == "remove" and len(rows) > _FEW:
        say(f"Removed {len(rows):,} sources from {chosen.name}. Your history stays, and so does a copy of each.")
    elif action == "remove":
        for row in rows:
            say(f"Removed {row['stem']} from {chosen.name}. Your history stays, and so does a copy: {row['kept']}")
    elif action == "versions":
        out.print(table([[f"{row['stem']}@{row['sha256'][:SHORT_HASH]}", row["status"], row["kept"]] for row in rows]))
    elif rows:
        out.print(table([source_reports.in_words(study, row) for row in rows], source_reports.HEADER))
        if any(row["unread_scans"] for row in rows):
            warn(unread_scan())
    else:
        say(f"{chosen.name} has no source yet. `yat add FILE --env {chosen.name}` adds one.")


def _folders(home: Home, clock: Clock, env: str, names: list[str], *, unlink: bool, as_json: bool) -> None:
    from yat.sources.folders.links import linked_folders, unlink_folders

    folders = unlink_folders(home, clock, env, names) if unlink else linked_folders(home, env)
    if as_json:
        print_json([folder._asdict() for folder in folders])
    elif unlink:
        for folder in folders:
            say(f"{env} no longer follows {folder.path}, and keeps its {counted(folder.sources, 'source')} from there.")
    elif folders:
        rows = [[one.path, counted(one.sources, "source"), "missing" * one.missing] for one in folders]
        out.print(table(rows))
    else:
        say(f"{env} has no linked folder. `yat add FOLDER --env {env}` links one.")
