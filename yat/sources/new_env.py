"""Makes an env for the files that a learner brings."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from yat.home.env.env_file import create_env, env_names, name_for, set_keys, starter_name
from yat.home.paths import Home
from yat.sources.media import checksum_of, media_files
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.library import Library


def env_name_for(home: Home, first: Path, *, checksum: str = "") -> str:
    """The env that has this file or folder already, or else a name that no env with sources has.

    An upload has no path of its own, so it is known by its `checksum` alone.
    """
    names = env_names(home)
    folds = load_sources(home, Warehouse(home.warehouse), names)
    sources = [(env, source) for env, fold in folds.items() for source in fold.course.sources.values()]
    place = first.resolve() if first.is_dir() else first.parent.resolve() / first.name
    by_path = [env for env, s in sources if not checksum and s.origin and Path(s.origin).is_relative_to(place)]
    by_path += [env for env in names if place.is_relative_to(home.media(env).resolve())]
    checksum = checksum or checksum_of(first)
    holding = by_path or [env for env, source in sources if source.sha256 == checksum]
    base = name_for(first.resolve().name if first.is_dir() else first.stem)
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
def env_for(home: Home, name: str, first: Path) -> Iterator[list[str]]:
    """Makes the env if it is new, for a block that adds files and lists their stems. An env left empty is removed."""
    stems: list[str] = []
    env = None if name in env_names(home) else create_env(home, name)
    try:
        yield stems
    finally:
        if env and not media_files(home, name):
            shutil.rmtree(env.folder)
    if env and stems:
        library = Library(name, Warehouse(home.warehouse).read)
        set_keys(env.folder, {"title": first.resolve().name if first.is_dir() else library.source(stems[0]).title})
