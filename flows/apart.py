"""Runs a flow in a process group of its own, so that Ctrl-C can end it at once.

Prefect can hang when a KeyboardInterrupt lands in its engine, so it never gets one: the group is killed, with the
server and any extraction workers. Records and publishes are built to survive that.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from types import TracebackType

from yat.errors import YatError, describe, wants_traceback
from yat.home.paths import Home
from yat.memory.ledger import Report

from .runner import OnStart, Watch, run_flow


def run_apart(home: Home, name: str, on_start: OnStart) -> Report:
    # -P keeps the working directory's files from shadowing a library.
    command = [sys.executable, "-P", "-c", f"from {__name__} import child; child()", str(home.root), name]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as process:
        assert process.stdout
        try:
            report = _listen(process.stdout, on_start)
            process.wait()
        finally:
            _kill_group(process.pid)
    if not report:
        raise YatError(f"The {name} run died with status {process.returncode}. What was saved is kept; run it again.")
    return report


def _listen(lines: Iterable[bytes], on_start: OnStart) -> Report | None:
    watch: Watch | None = None
    for line in lines:
        match json.loads(line):
            case ["started"]:
                watch = on_start()
            case ["read", path, done, total] if watch and (advance := watch(Path(path))):
                advance(done, total)
            case ["failed", message]:
                raise YatError(message)
            case ["report", fields]:
                return Report(**fields)
    return None


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):  # it has ended already
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True, check=False)
        else:
            os.killpg(leader, signal.SIGKILL)


def child() -> None:
    """Takes the home and the flow's name as arguments, and reports on stdout, a JSON list to a line."""
    channel = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # so that a stray print is no message

    def send(*message: object) -> None:
        channel.write(json.dumps(message) + "\n")
        channel.flush()

    def on_start() -> Watch:
        send("started")
        return lambda path: lambda done, total: send("read", str(path), done, total)

    def on_crash(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, Exception) and not wants_traceback(error):
            send("failed", describe(error))
        else:
            sys.__excepthook__(kind, error, trace)

    sys.excepthook = on_crash
    threading.Thread(target=_end_with_parent, daemon=True).start()
    send("report", asdict(run_flow(Home(Path(sys.argv[1])), sys.argv[2], on_start)))


def _end_with_parent() -> None:
    """Nothing is ever written to stdin, so the read returns only when the parent is gone, however it went."""
    os.read(0, 1)
    _kill_group(os.getpid())
