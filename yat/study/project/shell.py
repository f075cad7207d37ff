"""Runs one command that the learner has agreed to, without their secrets and for a limited time."""

import os
import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from yat.home.file_modes import learners_umask
from yat.home.process_group import kill_group
from yat.text.cleaning import clean
from yat.text.patterns import regex

BY_TUTOR = "YAT_RUN_BY_TUTOR"  # tells a yat that is started this way that no learner is typing
INTERRUPTED = "was stopped midway, and what it had done by then stays done"
SECONDS = 300
_MAX_BYTES = 20_000_000  # of output, past which the command is taken to have run away
_SHOWN_BYTES = 4000
_SECRET = regex("KEY|TOKEN|SECRET|PASSW|CREDENTIAL", re.IGNORECASE)


class CommandResult(NamedTuple):
    output: str  # its end, where errors are
    ending: str
    is_ok: bool


def run_in_shell(command: str, folder: Path) -> CommandResult:
    environment = {name: value for name, value in os.environ.items() if not _SECRET.search(name)} | {BY_TUTOR: "1"}
    if not folder.is_dir():
        return CommandResult("", f"was not run, since {folder} is no folder", False)
    with TemporaryFile() as output:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            umask=learners_umask(),
        )
        try:
            ending = _wait(process, output)
        except KeyboardInterrupt:
            ending = INTERRUPTED
        finally:
            _stop(process)
        skipped = output.seek(max(0, output.seek(0, os.SEEK_END) - _SHOWN_BYTES))
        text = "…" * bool(skipped) + clean(output.read(_SHOWN_BYTES).decode(errors="replace")).strip()
    return CommandResult(text, ending, process.returncode == 0)


def _wait(process: subprocess.Popen[bytes], output: IO[bytes]) -> str:
    deadline = time.monotonic() + SECONDS
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return f"ended with exit code {process.wait(0.1)}"
        if os.fstat(output.fileno()).st_size > _MAX_BYTES:
            return "was stopped, since it printed without end"
    return f"was stopped after {SECONDS} seconds"


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Kills the command, with whatever it left running."""
    kill_group(process.pid)
    process.wait()
