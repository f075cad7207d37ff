"""Makes an env for the files that a learner brings."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path, PurePosixPath

from yat.home.env.env_file import create_env, env_names, name_for, set_keys, starter_name
from yat.home.paths import Home
from yat.rules.drafting.course import is_under
from yat.sources.folders.pairing import name_of
from yat.sources.folders.unpacking import is_zip
from yat.sources.media import checksum_of, media_files
from yat.text.patterns import regex
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.library import Library

_NOTION_EXPORT = regex(r"Export\w*-[0-9a-f]{8}-")


def env_name_for(home: Home, first: Path | str, *, checksum: str = "") -> str:
    """The env that has this file, folder or address already, or else a name that no env with sources has.

    An upload has no path of its own, so it is known by its `checksum` alone.
    """
    names = env_names(home)
    folds = load_sources(home, Warehouse(home.warehouse), names)
    sources = [(env, source) for env, fold in folds.items() for source in fold.course.sources.values()]
    if isinstance(first, str):
        from yat.connectors.http.download import typed_address, without_secrets  # a file needs no HTTP client

        url = typed_address(first)
        holding = [env for env, source in sources if source.origin == without_secrets(url)]
        base = name_for(PurePosixPath(url.path).stem or url.host)
    else:
        place = first.resolve() if first.is_dir() else first.parent.resolve() / first.name
        holding = [env for env, s in sources if not checksum and (s.origin == str(place) or is_under(s.origin, place))]
        holding += [env for env in names if place.is_relative_to(home.media(env).resolve())]
        checksum = checksum or checksum_of(first)
        holding = holding or [env for env, source in sources if source.sha256 == checksum]
        base = name_for(_folder_name(first) or name_of(first))
    if holding:
        return base if base in holding else holding[0]
    spelled = {name.lower(): name for name in names}
    candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(spelled.get(c, c) for c in candidates if c not in spelled or _is_empty(home, spelled[c]))


def _is_empty(home: Home, env: str) -> bool:
    return env in own_envs(home) and not media_files(home, env)


def own_envs(home: Home) -> list[str]:
    """The names of all envs but the starter, which is no place for a learner's own book."""
    return [name for name in env_names(home) if name != starter_name()]


@contextmanager
def env_for(home: Home, name: str, first: Path | str, *, is_named: bool = False) -> Iterator[list[str]]:
    """Makes the env if it is new, for a block that adds files and lists their stems. An env left empty is removed."""
    stems: list[str] = []
    env = None if name in env_names(home) else create_env(home, name)
    try:
        yield stems
    finally:
        if env and not media_files(home, name):
            shutil.rmtree(env.folder)
    if env and stems and not is_named:
        library = Library(name, Warehouse(home.warehouse).read)
        set_keys(env.folder, {"title": _folder_name(first) or library.source(stems[0]).title})


def _folder_name(first: Path | str) -> str:
    if isinstance(first, Path) and is_zip(first):
        return "Notion" if _NOTION_EXPORT.search(first.name) else first.stem
    return first.resolve().name if isinstance(first, Path) and first.is_dir() else ""
