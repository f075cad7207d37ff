"""Starts a child process in a group of its own, which reports on stdout and can be killed with all that it started."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from types import TracebackType

from yat.errors import describe, wants_traceback
from yat.home.file_modes import CHILD_UMASK

Send = Callable[..., None]


def start_child(
    function: Callable[[], None], arguments: Sequence[str], environment: Mapping[str, str] | None = None
) -> subprocess.Popen[bytes]:
    name = function.__name__
    # As in the command, the collector runs seldom: Prefect's objects make each of its passes slow.
    program = f"import gc; gc.set_threshold(50_000); from {function.__module__} import {name}; {name}()"
    # -P keeps the working directory's files from shadowing a library.
    command = [sys.executable, "-P", "-c", program, *arguments]
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, env=environment, start_new_session=True, umask=CHILD_UMASK
    )


def open_channel() -> Send:
    """Reports to the parent on stdout, a JSON list to a line. A crash is reported there too."""
    channel = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # so that a stray print is no message

    def send(*message: object) -> None:
        with suppress(BrokenPipeError):  # the parent is gone, and this group is about to follow
            channel.write(json.dumps(message).encode() + b"\n")

    def on_crash(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, Exception) and not wants_traceback(error):
            send("failed", describe(error))
        else:
            sys.__excepthook__(kind, error, trace)

    sys.excepthook = on_crash
    return send
