"""A school of simulated learners, a real Dask cluster on loopback, and a home's rows in a form that can be compared."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import psutil

from tests.support.books import NOTES, write_textbook
from yat.evals.simulation.demo import ENV, fill_home
from yat.home.paths import Home
from yat.home.settings import Clock, Settings
from yat.pipeline.nightly import run_nightly
from yat.warehouse.connection import Warehouse

_ID = re.compile(r"(?<![0-9a-f])[0-9a-f]{20}(?![0-9a-f])")
_LEDGER_KINDS = "('flow_started', 'flow_finished')"
_LEDGER_TABLES = ("flow_runs", "data_checks")


def eventually(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def enrol(folder, learners, on_home=lambda home: None):
    """Each has studied for a few days, and has a PDF that all share, under a name of their own, still to be read.

    Every second one also has the same notes, and every tenth a file that nobody else has. Returns the count of files.
    """
    folder.mkdir()
    book, distinct = write_textbook(folder / "hive.pdf"), {"book"}
    for number in range(learners):
        home = Home(folder / f"learner-{number:03}")
        fill_home(home, Clock.of(Settings()), 2 + number % 3, number, lambda day: None)
        shutil.copy(book, home.media(ENV) / f"hive-{number}.pdf")
        if number % 2:
            (home.media(ENV) / "notes.md").write_text(NOTES)
            distinct.add("notes")
        if not number % 10:
            (home.media(ENV) / "mine.txt").write_text(f"Hive {number} has a queen with a blue mark on her back.")
            distinct.add(number)
        on_home(home)
    return len(distinct)


def run_serially():
    """As a program: runs each home that is named on stdin, with nothing shared, and prints its CPU seconds."""
    for line in sys.stdin:
        before = sum(os.times()[:4])
        assert not run_nightly(Home(Path(line.strip()))).problems
        print(sum(os.times()[:4]) - before)


def rows_in(home, *, with_ledger=True):
    """Every public table and view, and the search index. A record goes by its content, since its id is random."""
    with Warehouse(home.warehouse).need() as connection:
        kept = "true" if with_ledger else f"kind NOT IN {_LEDGER_KINDS}"
        names = {}

        def renamed(value):
            return _ID.sub(lambda found: names.get(found[0], "id"), str(value).replace(str(home.root), "HOME"))

        for id_, *content in connection.execute(
            "SELECT id, kind, env, cites, data FROM records ORDER BY id"
        ).fetchall():
            names[id_] = sha256(renamed(content).encode()).hexdigest()[:12]
        tables = (
            "SELECT table_name FROM information_schema.tables WHERE table_catalog = 'yat' AND table_schema = 'main'"
        )
        queries = {name: f"FROM {name}" for (name,) in connection.execute(tables).fetchall()}
        queries |= {name: f"FROM internal.{name}" for name in ("exercises", "segments")}
        queries["records"] += f" WHERE {kept}"
        return {
            name: sorted(map(renamed, connection.execute(query).fetchall()))
            for name, query in queries.items()
            if with_ledger or name not in _LEDGER_TABLES
        }


def runs_in(home):
    with Warehouse(home.warehouse).need() as connection:
        return connection.execute("SELECT flow, status FROM flow_runs ORDER BY run").fetchall()


class Cluster:
    """Started as an admin would, and so with none of yat's variables, and with workers that are daemonic."""

    def __init__(self, folder):
        self.folder, self._processes = folder, []
        folder.mkdir()
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
        self.environment |= {"HOME": str(folder), "DO_NOT_TRACK": "1"}
        for name in ("YAT_NOW", "YAT_HOME"):
            self.environment.pop(name, None)

    def __enter__(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(file))
        try:
            eventually(lambda: file.exists() and file.read_text().endswith("}"))
        except BaseException:
            self.__exit__()
            raise
        self.address = json.loads(file.read_text())["address"]
        return self

    def __exit__(self, *error):
        for process in self._processes:
            self.kill(process)

    def add_worker(self, threads=1, **variables):
        options = ("--nthreads", str(threads), "--local-directory", str(self.folder))
        worker = self._start("worker", self.address, *options, **variables)
        eventually(lambda: "Registered to" in worker.log.read_text())
        return worker

    def _start(self, *arguments, **variables):
        log = self.folder / f"{len(self._processes)}.log"
        command = [str(Path(sys.executable).with_name("dask")), *arguments, "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with log.open("wb") as output:
            process = subprocess.Popen(
                command,
                env=self.environment | variables,
                cwd=self.folder,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        process.log = log
        self._processes.append(process)
        return process

    def kill(self, process):
        """With its nanny, so that it does not come back."""
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def home_processes(parent):
    """Those that do homes for it."""
    found = []
    for process in psutil.Process(parent.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [process] * any("home_process" in word for word in process.cmdline())
    return found


def home_in_stage(parent, stage):
    """The name of a home in which one of its processes is running that stage."""
    for process in home_processes(parent):
        with suppress(psutil.NoSuchProcess):
            for file in map(Path, (file.path for file in process.open_files())):
                if file.match(f".locks/{stage}"):
                    return file.parents[1].name
    return None


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
