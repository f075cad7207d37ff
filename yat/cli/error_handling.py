"""Runs a command line, and turns any failure into one line and an exit status."""

import io
import os
import sys
from collections.abc import Callable

from yat.cli.common import fail
from yat.errors import describe, wants_traceback
from yat.home.file_modes import creating_privately


def run_command(command: Callable[..., object], name: str) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a terminal that lacks a character must not end a lesson
            if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
                stream.reconfigure(encoding="utf-8", errors="replace")  # a pipe or a file would get the old code page
    try:
        with creating_privately():
            command(prog_name=name)
    except Exception as error:
        if wants_traceback(error):
            raise
        fail(describe(error))
        sys.exit(1)
    except SystemExit as stop:
        if stop.code == 130:  # typer's answer to Ctrl-C
            fail("Stopped by Ctrl-C. What was saved is kept; run the command again to finish.")
        raise
