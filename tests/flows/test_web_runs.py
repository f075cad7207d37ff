"""`yat web` runs what is due, with nobody asking."""

import time

import pytest

from tests.support.web import Server
from yat.warehouse.flow_runs import is_locked

pytestmark = pytest.mark.slow


def eventually(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.5)


def test_it_runs_the_night_but_no_paid_evals_and_gives_way_to_an_erasure(reader, model, monkeypatch):
    reader.ok("env", "new", "ants")
    reader.write("home/config.toml", "[schedules]\nretro = 'off'")
    monkeypatch.setenv("YAT_DRAFTING", "manual")
    server = Server(runs=True)
    try:
        eventually(lambda: is_locked(reader.home, "nightly"))
        reader.ok("forget", "env", "ants", "--yes")
        eventually(lambda: ("nightly", "completed") in reader.sql("SELECT flow, status FROM flow_runs"))
        eventually(lambda: not is_locked(reader.home, "unasked-run"))
    finally:
        assert server.stop() == ""
    assert reader.sql("FROM question_bank") and "evals" not in str(reader.records("flow_started"))
