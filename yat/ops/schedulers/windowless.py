"""`pythonw windowless.py LOG COMMAND...` runs a command with no window, and adds its errors to the log.

Were pythonw to run yat itself, each process that a flow starts would open a console. Here they share a hidden one.
The interpreter is not the one that has yat installed, so this file uses the standard library alone.
"""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    log, *command = sys.argv[1:]
    hidden, nothing = getattr(subprocess, "CREATE_NO_WINDOW", 0), subprocess.DEVNULL
    with Path(log).open("ab") as errors:
        sys.exit(subprocess.call(command, stdin=nothing, stdout=nothing, stderr=errors, creationflags=hidden))
