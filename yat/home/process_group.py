"""Ends a process with all that it started, or with its parent, on every system."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress


def kill_group(leader: int) -> None:
    """Kills a process that was started with `start_new_session`, and all that it started."""
    with suppress(ProcessLookupError, PermissionError):  # it has ended already
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True, check=False)
        else:
            os.killpg(leader, signal.SIGKILL)


def when_parent_ends(end: Callable[[], None]) -> None:
    """For a child whose stdin is a pipe to which nothing is written, so that a read returns when the parent is gone."""
    parent = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # on Windows, a waiting read of stdin itself hangs later imports

    def watch() -> None:
        os.read(parent, 1)
        end()

    threading.Thread(target=watch, daemon=True).start()
