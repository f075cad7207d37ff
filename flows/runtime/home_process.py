"""Runs one home of a school in a child process, which is then kept for the next home.

A task cannot do the work itself. A crash would take every other task of its worker with it, a home that hangs could
not be stopped, a Dask worker's threads would share one harness, and its daemonic process may start no PDF readers.
"""

import gc
import json
import os
import queue
import shutil
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from yat.errors import YatError
from yat.home.process_group import kill_group
from yat.school.homes import School
from yat.school.nightly import HomeReport, SchoolRun, is_going, run_home

from .child_process import open_channel, start_child

_HOMES_PER_PROCESS = 250  # then it gives its memory back
_WATCH_SECONDS = 2
# The run has a process for each core, so no library needs a thread for each.
_FEW_THREADS = {"OPENBLAS_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1"}

_of_this_thread = threading.local()


def run_in_process(run: SchoolRun, name: str, patience: float, timeout: float) -> HomeReport:
    worker = f"{socket.gethostname()}:{os.getpid()}"
    process: _HomeProcess | None = getattr(_of_this_thread, "process", None)
    try:
        if not (process and process.can_serve(run)):
            if process:
                process.end()
            process = _of_this_thread.process = _HomeProcess(run)
    except YatError as error:  # a worker that joined the cluster after it was checked
        outcome = HomeReport(name, problems=[f"The worker {worker} {error}"], was_cut_short=True)
    else:
        outcome = process.do(name, patience, timeout)
    outcome.worker = worker
    return outcome


class _HomeProcess:
    def __init__(self, run: SchoolRun) -> None:
        self._run, self._homes = run, 0
        environment = _FEW_THREADS | dict(os.environ) | run.variables()
        self._process = start_child(child, [str(run.school.root), run.id], environment)
        self._lines = queue.SimpleQueue[bytes]()
        threading.Thread(target=self._listen, daemon=True).start()

    def can_serve(self, run: SchoolRun) -> bool:
        return run == self._run and self._homes < _HOMES_PER_PROCESS and self._process.poll() is None

    def do(self, name: str, patience: float, timeout: float) -> HomeReport:
        assert self._process.stdin
        self._homes += 1
        with suppress(BrokenPipeError, ValueError):  # it has just died, which the next lines find
            self._process.stdin.write(json.dumps([name, patience]).encode() + b"\n")
            self._process.stdin.flush()
        try:
            line = self._lines.get(timeout=timeout)
        except queue.Empty:
            self.end()
            return HomeReport(
                name, problems=[f"It was stopped after {timeout:g} seconds. --timeout gives a home longer."]
            )
        match json.loads(line) if line.endswith(b"\n") else None:
            case ["outcome", fields]:
                return HomeReport(**fields)
            case ["failed", cause]:
                self.end()
                return HomeReport(name, problems=[cause], was_cut_short=True)
        return HomeReport(name, problems=[f"Its process {_ending(self._process.wait())}."], was_cut_short=True)

    def end(self) -> None:
        if self._process.poll() is None:
            kill_group(self._process.pid)
            self._process.wait()

    def _listen(self) -> None:
        assert self._process.stdout
        with suppress(BrokenPipeError), self._process:
            for line in self._process.stdout:
                self._lines.put(line)
            kill_group(self._process.pid)  # whatever it left running
        self._lines.put(b"")


def _ending(status: int) -> str:
    if sys.platform == "win32" or status >= 0:
        return f"ended with status {status}"
    return f"died ({signal.strsignal(-status)})" + ", perhaps for lack of memory" * (-status == signal.SIGKILL)


def child() -> None:
    """Takes the folder of homes and the run's id as arguments, and a home to a line on stdin."""
    send, run = open_channel(), SchoolRun(School(Path(sys.argv[1])), sys.argv[2])
    requests, lines = queue.SimpleQueue[bytes](), os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # so that nothing that it starts can take a request

    def follow_worker() -> None:
        for line in lines:
            requests.put(line)
        kill_group(os.getpid())  # the worker is gone, and its home is given to another

    def follow_run() -> None:
        while run.plan.exists() and is_going(run.school):
            time.sleep(_WATCH_SECONDS)
        shutil.rmtree(run.folder, ignore_errors=True)
        kill_group(os.getpid())

    for follow in (follow_worker, follow_run):
        threading.Thread(target=follow, daemon=True).start()
    while True:
        outcome = run_home(run, *json.loads(requests.get()))
        gc.collect()  # a home counts as in use for as long as any of its objects lives
        send("outcome", asdict(outcome))
