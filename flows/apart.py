"""Runs a flow, or the scheduler, in a process group of its own, so that Ctrl-C can end it at once.

Prefect can hang when a KeyboardInterrupt lands in its engine, so it never gets one: the group is killed, with the
server and any extraction workers. Records and publishes are built to survive that.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from types import TracebackType
from typing import Any

from yat.errors import YatError, describe, wants_traceback
from yat.home.paths import Home
from yat.memory.ledger import Report

from .runner import OnStart, Watch, run_flow
from .serving import serve

_GRACE_SECONDS = 10  # for `yat serve` to tell its server what it is stopping

Send = Callable[..., None]


def run_apart(home: Home, name: str, on_start: OnStart) -> Report:
    with _apart("child", [str(home.root), name], grace=0) as process:
        report = _listen(_messages(process), on_start)
        process.wait()
    if not report:
        raise YatError(f"The {name} run died with status {process.returncode}. What was saved is kept; run it again.")
    return report


def serve_apart(home: Home, port: int, hear: Callable[[str, str], None]) -> None:
    """Passes on the scheduler's news, each with its kind, until an exception such as Ctrl-C ends it."""
    with _apart("serving_child", [str(home.root), str(port)], grace=_GRACE_SECONDS) as process:
        for kind, text in _messages(process):
            hear(kind, text)
        process.wait()
    raise YatError(f"The scheduler died with status {process.returncode}. Start `yat serve` again.")


@contextmanager
def _apart(function: str, arguments: list[str], grace: float) -> Iterator[subprocess.Popen[bytes]]:
    # -P keeps the working directory's files from shadowing a library.
    command = [sys.executable, "-P", "-c", f"from {__name__} import {function}; {function}()", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as process:
        assert process.stdin
        try:
            yield process
        finally:
            try:
                process.stdin.close()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(grace)
            finally:  # a second Ctrl-C cuts the grace short
                _kill_group(process.pid)


def _messages(process: subprocess.Popen[bytes]) -> Iterator[list[Any]]:
    assert process.stdout
    for message in map(json.loads, process.stdout):
        if message[0] == "failed":
            raise YatError(message[1])
        yield message


def _listen(messages: Iterable[list[Any]], on_start: OnStart) -> Report | None:
    watch: Watch | None = None
    for message in messages:
        match message:
            case ["started"]:
                watch = on_start()
            case ["read", path, done, total] if watch and (advance := watch(Path(path))):
                advance(done, total)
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
    """Takes the home and the flow's name as arguments."""
    send = _channel()

    def on_start() -> Watch:
        send("started")
        return lambda path: lambda done, total: send("read", str(path), done, total)

    _end_with_parent(lambda: None)
    send("report", asdict(run_flow(Home(Path(sys.argv[1])), sys.argv[2], on_start)))


def serving_child() -> None:
    """Takes the home and the port as arguments."""
    send, ready, stop = _channel(), threading.Event(), threading.Event()

    def wind_down() -> None:
        stop.set()
        if ready.is_set():
            time.sleep(_GRACE_SECONDS)  # cut short when the main thread is done

    _end_with_parent(wind_down)
    serve(Home(Path(sys.argv[1])), int(sys.argv[2]), send, ready, stop)
    _kill_group(os.getpid())


def _channel() -> Send:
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


def _end_with_parent(wind_down: Callable[[], None]) -> None:
    def watch() -> None:
        os.read(0, 1)  # nothing is ever written, so this returns only when the parent is gone, however it went
        wind_down()
        _kill_group(os.getpid())

    threading.Thread(target=watch, daemon=True).start()
