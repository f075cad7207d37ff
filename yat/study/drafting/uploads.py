"""Adds what was uploaded or typed in the browser. Uploading a name again replaces its source, as `yat add` does."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from filelock import FileLock

from yat.errors import YatError
from yat.extract.readers import Watch, unwatched
from yat.home.env.env_file import load_env
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.sources.adding.new_env import env_for, env_name_for
from yat.sources.adding.report import Added
from yat.sources.links.fetching import is_address
from yat.sources.media import checksum_of
from yat.study import subjects
from yat.study.drafting.sources import add_sources, checked_title, remove_sources
from yat.text.cleaning import one_line
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.flow_runs import lock_file

UPLOADS = ".uploads"


class Upload(NamedTuple):
    name: str
    content: BinaryIO


def add_uploads(
    home: Home,
    clock: Clock,
    env: str | None,
    uploads: Sequence[Upload],
    title: str = "",
    encoding: str | None = None,
    watch: Watch = unwatched,
    place: str = "",
) -> tuple[str, Added]:
    """Adds the files, and any typed address or folder, to `env`, or to a new one with this title or the first file's.

    Returns that env, and what was added.
    """
    title = title.strip() and checked_title(title)
    with _as_files(home, uploads) as paths:
        places = [*paths, *([as_place(place)] if place else [])]
        if not env and title:
            env = subjects.free_name(home, title)
        env = env or env_name_for(home, places[0], checksum=checksum_of(paths[0]) if paths else "")
        with env_for(home, env, places[0]) as stems:
            added = add_sources(home, clock, env, places, encoding, watch)
            stems += [source.stem for source, _ in added.stored]
    if title and stems:
        subjects.rename(load_env(home, env), title)
    return env, _without_folder(home, added)


def as_place(typed: str) -> Path | str:
    """A browser has no working folder, and a file manager may put a copied path between quotes."""
    text = typed.strip().strip("\"'")
    if is_address(text):
        return text
    if not (path := Path(text).expanduser()).is_absolute():
        raise YatError("Give a whole web address, which starts with https://, or the whole path of a folder.")
    return path


def replace_source(home: Home, clock: Clock, env: str, stem: str, upload: Upload, watch: Watch = unwatched) -> Added:
    """A file of another format is a new source, to which the old one's points move if it has their text."""
    if not (old := load_sources(home, Warehouse(home.warehouse), [env])[env].course.sources.get(stem)):
        raise YatError(f"The subject {env} has no source {stem!r}.")
    with _as_files(home, [upload]) as paths:
        is_same_format = paths[0].suffix.lower() == Path(old.file).suffix.lower()
        added = add_sources(home, clock, env, paths, None, watch, stem if is_same_format else "")
    if added.stored and added.stored[0][0].stem != stem:
        remove_sources(home, clock, env, [stem])
    return _without_folder(home, added)


@contextmanager
def _as_files(home: Home, uploads: Sequence[Upload]) -> Iterator[list[Path]]:
    folder = home.root / UPLOADS
    paths = [folder / (Path(one_line(upload.name)).name.lstrip(".") or "upload") for upload in uploads]
    if twice := next((path for path, count in Counter(paths).items() if count > 1), None):
        raise YatError(f"Two of those files are named {twice.name}. Rename one, or it would replace the other.")
    home.create()
    with FileLock(lock_file(home, "uploads")):
        try:
            folder.mkdir(exist_ok=True)
            for path, upload in zip(paths, uploads, strict=True):
                with upload.content, path.open("wb") as file:
                    shutil.copyfileobj(upload.content, file)
            yield paths
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _without_folder(home: Home, added: Added) -> Added:
    added.failures = [failure.replace(str(home.root / UPLOADS / "_")[:-1], "") for failure in added.failures]
    return added
