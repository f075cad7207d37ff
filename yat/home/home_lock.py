"""Locks that keep `yat forget` from running beside a lesson or a flow, which would go on to cite what it had erased.

Lessons and flows share a lock on the home's folder, and `yat forget` takes it exclusively. A lock on an env's folder
makes two windows take their turns one at a time.
"""

import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from yat.errors import YatError
from yat.home.folder_lock import FolderLock
from yat.home.paths import Home

_TURN_WAIT_SECONDS = 5  # a turn that takes longer is waiting for a model
_PAGE_WAIT_SECONDS = 3  # the web app is in the home while it loads a page


_locks = weakref.WeakValueDictionary[tuple[Path, int | None], FolderLock]()
_occupants = weakref.WeakKeyDictionary[object, FolderLock]()


def _lock_of(home: Home) -> FolderLock:
    """A home has one to a process, so that a process never waits for itself."""
    key = home.root, home.root.stat().st_ino if home.root.is_dir() else None  # another folder may take its place
    return _locks.get(key) or _locks.setdefault(key, FolderLock(home.root))


def occupy(home: Home, occupant: object) -> None:
    """The home is in use for as long as `occupant` lives."""
    lock = _lock_of(home)
    if not lock.is_sole and not lock.take(sole=False):
        raise YatError("`yat forget` is at work in this home. Try again when it has finished.")
    _occupants[occupant] = lock


def vacate(occupant: object) -> None:
    _occupants.pop(occupant, None)


@contextmanager
def alone_in(home: Home) -> Iterator[None]:
    lock = _lock_of(home)
    if not _take_within(_PAGE_WAIT_SECONDS, lock):
        raise YatError(
            "A lesson or a background job is open in this home, so nothing was erased. Let it end, and try again."
        )
    try:
        yield
    finally:
        lock.release()


@contextmanager
def turn_in(env_folder: Path) -> Iterator[None]:
    """Holds the env for one turn. Otherwise two windows could both find an answer ungraded, and both grade it."""
    lock = FolderLock(env_folder)
    _take_within(_TURN_WAIT_SECONDS, lock)
    try:
        yield
    finally:
        lock.release()


def _take_within(seconds: float, lock: FolderLock) -> bool:
    deadline = time.monotonic() + seconds
    while not (is_taken := lock.take(sole=True)) and time.monotonic() < deadline:
        time.sleep(0.005)
    return is_taken
