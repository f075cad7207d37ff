"""Real processes, forked from one that has yat loaded, so that a fault lands in their work and not their start."""

import multiprocessing
import os
import resource
import signal
import sys
import threading
from contextlib import suppress

from yat.cli.app import run
from yat.cli.error_handling import run_command
from yat.errors import YatError
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.pipeline.nightly import run_nightly
from yat.sources.rebuild import catch_up

_PATIENCE = 300  # seconds, after which a process has hung
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "tests.faults.pupil", "great_expectations"])


def command(*arguments):
    sys.argv = ["yat", *map(str, arguments)]
    run()


def nightly():
    """`yat run nightly` without Prefect's start."""
    run_command(lambda prog_name: run_nightly(Home.locate()).or_raise(), "yat")


def publish():
    """What the web app does after a lesson."""

    def work(prog_name):
        home = Home.locate()
        if problems := catch_up(home, Clock.of(load_settings(home))):
            raise YatError(" ".join(problems))

    run_command(work, "yat")


class Child:
    """It tells of each step that changes the home: a file opened for writing, renamed or removed."""

    def __init__(self, work, *arguments, largest_file=None):
        pipes = [_FORKS.Pipe(duplex=False) for _ in range(3)]
        ends = [writer for _, writer in pipes]
        self._process = _FORKS.Process(target=_work, args=(work, arguments, dict(os.environ), ends, largest_file))
        self._process.start()
        for end in ends:
            end.close()
        self._steps, self.steps, self._printed = pipes[2][0], 0, {}
        self._readers = [threading.Thread(target=self._read, args=(n, pipes[n][0]), daemon=True) for n in (0, 1)]
        for reader in self._readers:
            reader.start()

    def _read(self, number, pipe):
        self._printed[number] = b"".join(iter(lambda: os.read(pipe.fileno(), 1 << 16), b"")).decode(errors="replace")

    def reaches(self, step):
        while self.steps < step:
            assert self._steps.poll(_PATIENCE), "it hangs"
            if not os.read(self._steps.fileno(), 1):
                return False
            self.steps += 1
        return True

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def wait(self):
        try:
            self.reaches(float("inf"))
            self._process.join(_PATIENCE)
        finally:
            if self._process.is_alive():
                self.kill()
        for reader in self._readers:
            reader.join(_PATIENCE)
        self.code, self.out, self.err = self._process.exitcode, self._printed[0], self._printed[1]
        assert "failed unexpectedly" not in self.err and "Traceback" not in self.err, self.err
        return self

    def succeeds(self):
        assert self.wait().code == 0, self.err
        return self


def _work(work, arguments, environment, ends, largest_file):
    os.setsid()
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(ends[0].fileno(), 1)
    os.dup2(ends[1].fileno(), 2)
    sys.stdout, sys.stderr = os.fdopen(1, "w", 1, closefd=False), os.fdopen(2, "w", 1, closefd=False)
    if largest_file is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    home, steps = environment["YAT_HOME"], ends[2].fileno()

    def tell(event, details):
        changes = event in ("os.rename", "os.remove") or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR))
        if changes and str(details[0]).startswith(home):
            os.write(steps, b".")

    sys.addaudithook(tell)
    work(*arguments)
