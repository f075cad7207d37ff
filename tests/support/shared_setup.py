"""Runs a fixture's slow set-up once in each process, and gives later tests a copy of what it wrote.

Records and the warehouse hold absolute paths and modification times. So a process's tests take turns in one folder,
where a copy is byte for byte what the set-up would have written.
"""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from tempfile import mkdtemp

_copies = {}


class SharedFolder:
    def __init__(self, parent):
        self._parent, self._path = parent, None

    @contextmanager
    def in_place_of(self, own):
        """Yields the empty folder. What the test leaves there moves to `own`, where pytest keeps a failure's files."""
        path, self._path = self._path or Path(mkdtemp(dir=self._parent)) / "test", None
        own.rename(path)
        threads = set(threading.enumerate())
        yield path
        path.rename(own)
        if set(threading.enumerate()) <= threads:  # one that is left running might write into the next test's home
            self._path = path


def shared_setup(step):
    """For a fixture that takes a learner first, and comes to stand for that learner.

    It may write files and move the clock, but must call no model and keep nothing else.
    It runs again whenever the learner's files or settings differ from those that it has met before.
    """

    @wraps(step)
    def run_or_copy(**fixtures):
        learner = next(iter(fixtures.values()))
        key = step, learner.folder, _files_in(learner.folder), _settings()
        if key in _copies:
            copy, now = _copies[key]
            shutil.rmtree(learner.folder)
            shutil.copytree(copy, learner.folder, symlinks=True)
            learner.set_clock(now)
        else:
            step(**fixtures)
            copy = Path(mkdtemp(prefix="setup-", dir=learner.folder.parent))
            shutil.copytree(learner.folder, copy, symlinks=True, dirs_exist_ok=True)
            _copies[key] = copy, os.environ["YAT_NOW"]
        return learner

    return run_or_copy


def _files_in(folder):
    return frozenset((path, path.is_file() and hash(path.read_bytes())) for path in folder.rglob("*"))


def _settings():
    """Without the addresses of scripted servers, whose ports change with each test."""
    return frozenset(item for item in os.environ.items() if item[0].startswith("YAT_") and not item[0].endswith("_URL"))
