"""Adds files that were uploaded in the browser. Uploading a name again replaces its source, as `yat add` does."""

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
from yat.sources.adding import Added
from yat.sources.media import checksum_of
from yat.sources.new_env import env_for, env_name_for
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
) -> tuple[str, Added]:
    """Adds the files to `env`, or to a new one with this title or the first file's. Returns it, and what was added."""
    title = title.strip() and checked_title(title)
    with _as_files(home, uploads) as paths:
        if not env:
            env = (
                subjects.free_name(home, title)
                if title
                else env_name_for(home, paths[0], checksum=checksum_of(paths[0]))
            )
        with env_for(home, env, paths[0]) as stems:
            added = add_sources(home, clock, env, paths, encoding, watch)
            stems += [source.stem for source, _ in added.stored]
    if title and stems:
        subjects.rename(load_env(home, env), title)
    return env, _without_folder(home, added)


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
