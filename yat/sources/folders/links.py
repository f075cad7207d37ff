"""Lists the folders that an env follows, and unlinks them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from yat.errors import YatError
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.records.journal import Journal
from yat.records.kinds import FolderLinked
from yat.rules.drafting.course import CourseState, is_under
from yat.sources.folders.unpacking import is_zip
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import load_sources


class LinkedFolder(NamedTuple):
    path: str
    sources: int
    missing: bool


def folders_of(course: CourseState) -> list[LinkedFolder]:
    """An archive is none of them: it is read when it is added, and then usually thrown away."""
    return [
        LinkedFolder(path, sum(is_under(s.origin, path) for s in course.sources.values()), not Path(path).is_dir())
        for path in course.folders
        if not is_zip(Path(path))
    ]


def linked_folders(home: Home, env: str) -> list[LinkedFolder]:
    return folders_of(load_sources(home, Warehouse(home.warehouse), [env])[env].course)


def unlink_folders(home: Home, clock: Clock, env: str, names: Sequence[str]) -> list[LinkedFolder]:
    """Each name is a path or its last part, and may be left out if there is one folder. The sources stay."""
    progress = load_sources(home, Warehouse(home.warehouse), [env])[env]
    linked = folders_of(progress.course)
    if not linked:
        raise YatError(f"The subject {env} has no linked folder.")
    chosen = []
    for name in names or [""]:
        by_path = [one for one in linked if name and one.path == str(Path(name).expanduser().resolve())]
        found = by_path or [one for one in linked if name in ("", Path(one.path).name)]
        if len(found) != 1:
            raise YatError(f"Name one of the folders that {env} follows: {', '.join(one.path for one in linked)}")
        chosen += found
    records = [FolderLinked(path=one.path, linked=False) for one in chosen]
    Journal(home.tracker, clock, "remove").append_all(records, env=env, after=progress.folded_to)
    return chosen
