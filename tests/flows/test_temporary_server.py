"""`yat run` with no server given, in a home whose path holds every awkward character."""

import subprocess
import time
from contextlib import suppress

import psutil
import pytest
from filelock import FileLock

from tests.support.books import NOTES
from tests.support.learner import YAT
from tests.support.prefect_server import assert_closed
from yat.home.paths import Home
from yat.pipeline.run_ledger import ANY_RUN
from yat.warehouse.flow_runs import lock_file

pytestmark = pytest.mark.slow


def port_of_the_server_under(run):
    while run.poll() is None:
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(run.pid).children(recursive=True):
                for connection in child.net_connections() if "uvicorn" in child.cmdline() else ():
                    if connection.status == psutil.CONN_LISTEN:
                        return connection.laddr.port
        time.sleep(0.2)
    raise AssertionError(run.communicate())


def test_the_temporary_server_is_closed_and_keeps_its_files_in_the_home(learner, monkeypatch):
    home = Home(learner.folder / "homes" / "why? *[é] 'a' \"b\" %41 #1")
    monkeypatch.setenv("YAT_HOME", str(home.root))
    monkeypatch.setenv("PREFECT_SERVER_CORS_ALLOWED_ORIGINS", "*")
    learner.ok("env", "new", "bees")
    (home.media("bees") / "notes.md").write_text(NOTES)
    learner.write(".env", "PREFECT_API_URL=http://127.0.0.1:9/api\n")  # some other project's
    with FileLock(lock_file(home, ANY_RUN)):  # the run waits for this with its server up
        run = subprocess.Popen(
            [YAT, "run", "nightly"], cwd=learner.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        assert_closed(f"http://127.0.0.1:{port_of_the_server_under(run)}/api")
    printed = run.communicate()[0]
    assert run.returncode == 0, printed
    assert learner.sql("SELECT stem FROM sources") == [("notes",)]
    assert (home.prefect / "prefect.db").exists() and list(home.root.parent.iterdir()) == [home.root]
