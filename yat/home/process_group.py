"""Stops another program, on every system."""

import os
import signal
import subprocess
import sys
from contextlib import suppress


def kill_group(leader: int) -> None:
    """Kills a process that was started with `start_new_session`, and all that it started."""
    with suppress(ProcessLookupError, PermissionError):  # it has ended already
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True, check=False)
        else:
            os.killpg(leader, signal.SIGKILL)
