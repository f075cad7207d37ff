"""Runs a flow, or the scheduler, in a process group of its own, so that Ctrl-C can end it at once.

Prefect can hang when a KeyboardInterrupt lands in its engine, so it never gets one: the group is killed, with the
server and any extraction workers. Records and publishes are built to survive that.
"""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from yat.errors import YatError
from yat.extract.readers import Watch
from yat.home.paths import Home
from yat.home.process_group import kill_group, when_parent_ends
from yat.pipeline.run_ledger import RunReport
from yat.school.homes import School
from yat.school.nightly import HomeReport, SchoolReport, abandon, clear_up, school_run

from ..tasks.progress import listen
from .child_process import open_channel, start_child
from .cluster import try_cluster
from .runner import configure, exit_if_server_stopped, prefect_server, run_flow
from .serving import serve

_EXIT_SECONDS = 60  # for Prefect to send its last logs
_LOW_PRIORITY = 10
_GRACE_SECONDS = 10  # for `yat serve` to tell its server what it is stopping


def run_in_subprocess(
    home: Home, name: str, on_start: Callable[[], Watch], gives_way: Callable[[], bool] | None = None
) -> RunReport:
    """`on_start` is called once Prefect is up, and what it returns is told how far each file has been read.

    With `gives_way`, the run has a low priority, and is killed as soon as that returns true.
    """
    with _subprocess(child, [str(home.root), name], grace=0) as process:
        if gives_way:
            threading.Thread(target=_give_way, args=[process, gives_way], daemon=True).start()
        report, watch = None, None
        for message in _messages(process):
            match message:
                case ["started"]:
                    watch = on_start()
                case ["read", path, done, total] if watch:
                    watch(Path(path))(done, total)
                case ["report", fields]:
                    report = RunReport(**fields)
                    break
        with suppress(subprocess.TimeoutExpired):  # a reader that ran past its time limit never ends
            process.wait(_EXIT_SECONDS)
    if not report:
        raise YatError(f"The {name} run died with status {process.returncode}. What was saved is kept; run it again.")
    return report


def _give_way(process: subprocess.Popen[bytes], is_wanted: Callable[[], bool]) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, _LOW_PRIORITY)
    while process.poll() is None:
        if is_wanted():
            kill_group(process.pid)
        time.sleep(0.5)


def run_homes_in_subprocess(
    school: School, options: dict[str, Any], on_start: Callable[[], None], hear: Callable[[HomeReport], None]
) -> SchoolReport:
    """`options` are the other parameters of the flow. `hear` is called with each home's outcome as it ends."""
    outcomes, extracted = [], None
    try:
        with _subprocess(homes_child, [str(school.root), json.dumps(options)], grace=0) as process:
            for message in _messages(process):
                match message:
                    case ["started"]:
                        on_start()
                    case ["home", fields]:
                        outcomes.append(HomeReport(**fields))
                        hear(outcomes[-1])
                    case ["extracted", count]:
                        extracted = count
            process.wait()
    finally:
        clear_up(school)
    if extracted is None:
        raise YatError(f"The run died with status {process.returncode}. What was saved is kept; run it again.")
    return SchoolReport(sorted(outcomes, key=lambda outcome: outcome.home), extracted)


def serve_in_subprocess(home: Home, port: int, hear: Callable[[str, str], None]) -> None:
    """Passes on the scheduler's news, each with its kind, until an exception such as Ctrl-C ends it."""
    with _subprocess(serving_child, [str(home.root), str(port)], grace=_GRACE_SECONDS) as process:
        for kind, text in _messages(process):
            hear(kind, text)
        process.wait()
    raise YatError(f"The scheduler died with status {process.returncode}. Start `yat serve` again.")


@contextmanager
def _subprocess(function: Callable[[], None], arguments: list[str], grace: float) -> Iterator[subprocess.Popen[bytes]]:
    with start_child(function, arguments) as process:
        assert process.stdin
        try:
            yield process
        finally:
            try:
                process.stdin.close()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(grace)
            finally:  # a second Ctrl-C cuts the grace short
                kill_group(process.pid)


def _messages(process: subprocess.Popen[bytes]) -> Iterator[list[Any]]:
    assert process.stdout
    for message in map(json.loads, process.stdout):
        if message[0] == "failed":
            raise YatError(message[1])
        yield message


def child() -> None:
    """Takes the home and the flow's name as arguments."""
    send = open_channel()
    listen(send)
    logging.getLogger("yat.pipeline").addHandler(logging.StreamHandler())  # an estimate is shown before it is spent
    _end_with_parent(lambda: None)
    send("report", asdict(run_flow(Home(Path(sys.argv[1])), sys.argv[2], lambda: send("started"))))
    exit_if_server_stopped()


def homes_child() -> None:
    """Takes the folder of homes and the flow's other parameters, as JSON, as arguments."""
    send, school, options = open_channel(), School(Path(sys.argv[1])), json.loads(sys.argv[2])
    _end_with_parent(lambda: abandon(school))
    with school_run(school) as trial:  # what is wrong should not wait for Prefect to start
        configure(school.prefect)
        if options["dask"]:
            try_cluster(options["dask"], trial)
    with prefect_server(school.prefect):
        from ..homes import HomesFailedError, nightly_homes

        send("started")
        listen(send)
        try:
            send("extracted", nightly_homes(school.root, **options).extracted)
        except HomesFailedError as failure:
            send("extracted", failure.extracted)
    exit_if_server_stopped()


def serving_child() -> None:
    """Takes the home and the port as arguments."""
    send, ready, stop = open_channel(), threading.Event(), threading.Event()

    def wind_down() -> None:
        stop.set()
        if ready.is_set():
            time.sleep(_GRACE_SECONDS)  # cut short when the main thread is done

    _end_with_parent(wind_down)
    serve(Home(Path(sys.argv[1])), int(sys.argv[2]), send, ready, stop)
    kill_group(os.getpid())


def _end_with_parent(wind_down: Callable[[], None]) -> None:
    def end() -> None:
        wind_down()
        kill_group(os.getpid())

    when_parent_ends(end)
