"""`yat serve` as a learner runs it, with its own Prefect server."""

import os
import re
import signal
import socket
import subprocess
from contextlib import suppress

import httpx
import pexpect
import psutil
import pytest

from tests.support.learner import YAT
from tests.support.model_server import Fails
from tests.support.prefect_server import assert_closed

pytestmark = pytest.mark.slow

KEY = "sk-only-in-the-vault"


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_scheduled_run_fires_on_a_real_server_and_publishes(reader, model, monkeypatch):
    monkeypatch.delenv("YAT_NOW")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.delenv("YAT_PROVIDER")
    reader.chat("wasp")
    model.script = [Fails(400)] * 20  # the quickest answer, and a night does without the model
    vault, port = reader.write("vault", KEY), _free_port()
    reader.write(
        "home/config.toml",
        f"provider = 'anthropic'\nkey_command = 'cat {vault}'\ntimezone = 'Asia/Kolkata'\n"
        "[schedules]\nnightly = '* * * * * */2'\nretro = '0 4 29 2 *'\nevals = 'off'\n",
    )
    assert reader.sql("SELECT count(*) FROM attempts") == [(0,)]
    serve = pexpect.spawn(YAT, ["serve", "--port", str(port)], encoding="utf-8", timeout=400, cwd=reader.folder)
    try:
        serve.expect(r"Its password: (yat:[\w-]+)\s")
        login = serve.match[1]
        serve.expect("Ready")
        web = httpx.Client(base_url=f"http://127.0.0.1:{port}", follow_redirects=True, timeout=60)
        page = web.get("/", headers={"accept": "text/html"}).text
        assert "javascript" in web.get(re.search(r'<script[^>]* src="([^"]+)"', page)[1]).headers["content-type"]
        assert_closed(f"http://127.0.0.1:{port}/api")
        assert web.get("/ui-settings").json()["auth"] == "BASIC"  # so the UI asks for the password
        web.auth = tuple(login.split(":"))
        assert web.get("/api/admin/settings").json()["server"]["analytics_enabled"] is False
        assert "access-control-allow-origin" not in web.get("/api/health", headers={"origin": "null"}).headers
        deployed = {row["entrypoint"]: row["schedules"] for row in web.post("/api/deployments/filter").json()}
        assert {
            name: [(row["schedule"]["cron"], row["schedule"]["timezone"]) for row in rows]
            for name, rows in deployed.items()
        } == {
            "yat.flows.nightly.nightly": [("* * * * * */2", "Asia/Kolkata")],
            "yat.flows.retro.retro": [("0 4 29 2 *", "Asia/Kolkata")],
            "yat.flows.evals.evals": [],
        }
        again = reader.run("serve", "--port", _free_port())
        assert again.code == 1 and "already running" in again.err and str(port) in again.err
        assert "`yat serve` is running" in reader.run("doctor").out

        with subprocess.Popen([YAT, "run", "question_bank"], stdout=subprocess.DEVNULL) as by_hand:
            assert serve.expect(["nightly completed", "nightly (failed|crashed).*\n"]) == 0, serve.after
        assert by_hand.returncode == 0 and not (reader.home.prefect / "prefect.db").exists()
        assert reader.sql("SELECT answer, verdict FROM attempts") == [("wasp", "wrong")]
        assert ("nightly", "completed") in reader.sql("SELECT flow, status FROM flow_runs")

        serve.expect("nightly started")
        # The times that passed during the first run are as those that a sleeping laptop misses.
        runs = web.post("/api/flow_runs/filter").json()
        assert {"Completed", "Skipped"} <= {run["state_name"] for run in runs if run["auto_scheduled"]}
        started = psutil.Process(serve.pid).children(recursive=True)
        assert len(started) >= 2  # the scheduler and its server
        os.kill(serve.pid, signal.SIGTERM)
        printed = serve.read()
        serve.wait()
    finally:
        serve.close(force=True)
    assert serve.exitstatus == 0 and "Stopped." in printed and "Traceback" not in printed
    psutil.wait_procs(started, timeout=2)
    assert not any(map(_is_alive, started))
    assert model.requests  # so the key was fetched
    assert [path for path in reader.home.root.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()] == []


def test_a_port_that_is_taken_is_named(learner):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        outcome = learner.run("serve", "--port", port)
    assert outcome.code == 1 and f"Port {port} cannot be used" in outcome.err
