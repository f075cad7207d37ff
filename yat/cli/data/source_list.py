"""`yat sources`: what an env holds, its versions, and removing one."""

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
from yat.warehouse.connection import Warehouse

Action = Literal["list", "versions", "remove"]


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
    - `remove NAME...`: take sources out of lookup and lessons. A copy of each is kept.
    """
    chosen, clock = env_of(home, env), Clock.of(load_settings(home))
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
