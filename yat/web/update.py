"""Brings the warehouse up to date in another process, so that pages stay quick meanwhile."""

import json
import subprocess
import sys
import threading
from pathlib import Path

from yat.errors import YatError, reporting_failure
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings


class Updater:
    def __init__(self, home: Home) -> None:
        self._home, self._turn = home, threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def run(self) -> list[str]:
        """Returns a message for each thing that failed."""
        command = [sys.executable, "-P", "-m", __name__, str(self._home.root)]
        with self._turn, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            self._child = child
            report, _ = child.communicate()
        if not report:
            raise YatError("The update of the charts was cut short. Nothing is lost.")
        return list(json.loads(report))

    def stop(self) -> None:
        """A publish is whole or not at all, however it ends."""
        if self._child:
            self._child.kill()


def _catch_up(home: Home) -> None:
    from yat.sources.rebuild import catch_up  # the server does without polars

    problems: list[str] = []
    with reporting_failure(problems.append):
        problems += catch_up(home, Clock.of(load_settings(home)))
    print(json.dumps(problems))


if __name__ == "__main__":
    _catch_up(Home(Path(sys.argv[1])))
