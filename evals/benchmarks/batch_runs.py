"""Times a nightly run and a rebuild, and what each is measured against."""

import shutil
import sys
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from chatting import seconds_by_turn
from timing import YAT, time_and_peak, timed

from yat.home.paths import Home

_LESSON_TURNS = 18
_REBUILD = """
import gc, sys, pathlib
gc.set_threshold(50_000)  # as the command does
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.sources.rebuild import catch_up
sys.exit(" ".join(catch_up(Home(pathlib.Path(sys.argv[1])), Clock())) or 0)
"""
# The command, its child process and the temporary server, as `yat run` has them.
_EMPTY_FLOW = """
import subprocess, sys, yat.cli.app
subprocess.run([sys.executable, "-c", '''
import gc, pathlib, sys
gc.set_threshold(50_000)
from yat.flows.runtime.runner import configure, exit_if_server_stopped, prefect_server
folder = pathlib.Path(sys.argv[1])
configure(folder, None)
with prefect_server(folder):
    from prefect import flow
    flow(lambda: None, name="empty")()
exit_if_server_stopped()
''', sys.argv[1]], check=True)
"""
_JSON_PASS = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            json.loads(line)
"""


def nights(home: Home) -> Callable[[], float]:
    """Each call takes a lesson on the next day, and returns the seconds of that day's `yat run nightly`."""
    days = count(1)

    def night() -> float:
        now = {"YAT_NOW": (datetime.now(UTC) + timedelta(next(days))).isoformat()}
        seconds_by_turn(home, _LESSON_TURNS, now)
        return timed(YAT, "run", "nightly", "--home", home.root, settings=now)

    return night


def empty_flow(prefect_folder: Path) -> float:
    return timed(sys.executable, "-c", _EMPTY_FLOW, prefect_folder)


def rebuild(home: Home) -> tuple[float, float]:
    """Seconds and peak megabytes, as when a command finds no warehouse."""
    shutil.rmtree(home.warehouse.parent, ignore_errors=True)
    return time_and_peak(sys.executable, "-c", _REBUILD, home.root)


def rebuild_by_nightly(home: Home) -> tuple[float, float]:
    shutil.rmtree(home.warehouse.parent, ignore_errors=True)
    return time_and_peak(YAT, "run", "nightly", "--home", home.root)


def json_pass(home: Home) -> float:
    return timed(sys.executable, "-c", _JSON_PASS, home.tracker)
