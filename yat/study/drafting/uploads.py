"""Adds files that were uploaded in the browser. Uploading a name again replaces its source, as `yat add` does."""

import shutil
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from yat.errors import YatError
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.sources.changes import Added
from yat.sources.new_env import env_for, env_name_for
from yat.study.drafting.sources import add_sources
from yat.text.cleaning import one_line
from yat.warehouse.flow_runs import lock_file

_FOLDER = ".uploads"


class Upload(NamedTuple):
    name: str
    content: bytes


def add_uploads(
    home: Home, clock: Clock, env: str | None, uploads: Sequence[Upload], encoding: str | None
) -> tuple[str, Added]:
    """Adds the files to `env`, or to a new env named after the first. Returns the env, and what was added."""
    folder = home.root / _FOLDER
    paths = [folder / (Path(one_line(upload.name)).name.lstrip(".") or "upload") for upload in uploads]
    if twice := next((path for path in paths if paths.count(path) > 1), None):
        raise YatError(f"Two of those files are named {twice.name}. Rename one, or it would replace the other.")
    home.create()
    with FileLock(lock_file(home, "uploads")):
        env = env or env_name_for(home, paths[0], checksum=sha256(uploads[0].content).hexdigest())
        try:
            folder.mkdir(exist_ok=True)
            for path, upload in zip(paths, uploads, strict=True):
                path.write_bytes(upload.content)
            with env_for(home, env, paths[0]) as stems:
                added = add_sources(home, clock, env, paths, encoding)
                stems += [source.stem for source, _ in added.stored]
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    added.failures = [failure.replace(str(folder / "_")[:-1], "") for failure in added.failures]
    return env, added
