"""Keeps what yat creates private to its user, wherever that is, without changing the mode of anything that exists."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

OTHERS = 0o077
_INHERITED = -1  # as `subprocess` takes it
CHILD_UMASK = OTHERS if os.name == "posix" else _INHERITED

_set_aside: list[int] = []


@contextmanager
def creating_privately() -> Iterator[None]:
    """Makes every file that the block creates private, including those of DuckDB, Prefect and git."""
    _set_aside.append(os.umask(OTHERS))
    try:
        yield
    finally:
        os.umask(_set_aside.pop())


def learners_umask() -> int:
    """The umask from before yat set its own, for a command that runs on the learner's behalf."""
    return _set_aside[0] if _set_aside and os.name == "posix" else _INHERITED
