"""Makes an env for the files that a learner brings."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from yat.home.envs import create_env, env_names, name_for, retitle
from yat.home.paths import Home
from yat.study.media import media_files
from yat.warehouse.connection import Warehouse
from yat.warehouse.library import Library


def env_name_for(first: Path) -> str:
    return name_for(first.resolve().name if first.is_dir() else first.stem)


@contextmanager
def env_for(home: Home, name: str, first: Path) -> Iterator[list[str]]:
    """The block adds the files, and lists their stems. A new env is titled after the first, or else removed."""
    stems: list[str] = []
    env = None if name in env_names(home) else create_env(home, name)
    try:
        yield stems
    finally:
        if env and not media_files(home, name):
            shutil.rmtree(env.folder)
    if env and stems:
        library = Library(name, Warehouse(home.warehouse).read)
        retitle(env.folder, first.resolve().name if first.is_dir() else library.source(stems[0]).title)
