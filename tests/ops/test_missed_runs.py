import re
import subprocess
import sys
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.support.runs import kill_run, record_run
from yat.home.schedules import Cron
from yat.home.settings import load_settings
from yat.ops.missed_runs import due_flows
from yat.pipeline.nightly import run_nightly
from yat.pipeline.run_ledger import recorded_run
from yat.warehouse.flow_runs import lock_if_free

ALL = ["nightly", "retro", "evals"]


def due(learner):
    return due_flows(learner.home, load_settings(learner.home))


@pytest.fixture
def kept_up(learner):
    """Every flow ran on Monday the 1st, at nine."""
    for flow in ALL:
        record_run(learner.home, flow)
    return learner


def test_what_has_never_run_is_due_unless_it_is_off_or_there_is_no_env(learner):
    assert due(learner) == ALL
    learner.write("home/config.toml", "[schedules]\nretro = 'Off'")
    assert due(learner) == ["nightly", "evals"]
    (learner.folder / "empty").mkdir()
    assert learner.ok("run", "due", "--json", "--home", learner.folder / "empty").json["due"] == []


def test_a_flow_is_due_once_however_many_of_its_times_have_passed(kept_up):
    assert due(kept_up) == []
    assert due(kept_up.on(2)) == due(kept_up.on(7)) == ["nightly"]
    assert due(kept_up.on(25)) == ALL
    record_run(kept_up.home, "nightly")
    assert due(kept_up) == ["retro", "evals"]


def test_the_ledger_reads_the_same_from_the_warehouse_and_from_the_records(reader):
    record_run(reader.home, "nightly", post=True)
    record_run(reader.home, "retro")
    assert reader.sql("SELECT flow FROM flow_runs") == [("nightly",)] and due(reader) == ["evals"]
    reader.home.warehouse.unlink()
    assert due(reader) == ["evals"]


def test_a_failed_run_waits_a_day_a_killed_one_does_not_and_a_living_one_is_left_alone(kept_up):
    record_run(kept_up.home, "retro", "The disk is full.")
    kill_run(kept_up.home, "evals")
    assert due(kept_up) == ["evals"]
    assert due(kept_up.on(2)) == ALL
    with recorded_run(kept_up.home, "nightly"):
        assert due(kept_up.on(3)) == ["retro", "evals"]


def test_a_run_that_is_killed_just_before_its_warehouse_goes_into_place_is_due_again(reader):
    script = """if True:
        import os, sys
        from pathlib import Path
        from yat.home.paths import Home
        from yat.pipeline.nightly import run_nightly
        from yat.warehouse import publish

        publish.move_over = lambda *paths: os._exit(9)
        run_nightly(Home(Path(sys.argv[1])))"""
    assert subprocess.run([sys.executable, "-c", script, reader.home.root], check=False).returncode == 9
    assert "nightly" in due(reader)
    assert "The last nightly run was stopped before it finished" in reader.run("doctor").out
    run_nightly(reader.home)
    assert "nightly" not in due(reader)


def test_a_run_made_on_a_wrong_clock_does_not_hold_up_the_schedule(kept_up):
    record_run(kept_up.on(30).home, "nightly")
    assert due(kept_up.on(2)) == ["nightly"]


def test_times_are_the_learners_own(kept_up, monkeypatch):
    kept_up.write("home/config.toml", "timezone = 'America/New_York'\n[schedules]\nretro = 'off'\nevals = 'off'")
    monkeypatch.setenv("YAT_NOW", "2027-03-01T23:00Z")
    record_run(kept_up.home, "nightly")
    monkeypatch.setenv("YAT_NOW", "2027-03-02T07:59Z")
    assert due(kept_up) == []
    monkeypatch.setenv("YAT_NOW", "2027-03-02T08:00Z")
    assert due(kept_up) == ["nightly"]


@pytest.mark.parametrize(
    ("now", "last", "following"),
    [
        ("03-28T01:29", "03-27T01:30", "03-28T01:30"),  # 02:30 is skipped, so it comes at 03:30
        ("03-28T01:30", "03-28T01:30", "03-29T00:30"),
        ("10-31T01:10", "10-31T00:30", "11-01T01:30"),  # 02:30 comes twice, and the first counts
        ("10-31T01:40", "10-31T00:30", "11-01T01:30"),
    ],
)
def test_summer_time_neither_drops_a_night_nor_doubles_one(now, last, following):
    now, last, following = (datetime.fromisoformat(f"2027-{time}Z") for time in (now, last, following))
    cron = Cron("30 2 * * *", ZoneInfo("Europe/Berlin"))
    assert (cron.last(now), cron.next(now)) == (last, following)


def test_a_sixth_field_is_the_seconds():
    assert Cron("0 3 * * * 15", UTC).next(datetime(2027, 3, 1, tzinfo=UTC)).time().isoformat() == "03:00:15"


@pytest.mark.parametrize("cron", ["'daily'", "'0 25 * * *'", "'0 3 * *'", "'0 3 30 2 *'", "'0 3 L * *'", "''", "3"])
def test_a_bad_cron_is_named_by_file_and_key(learner, cron):
    config = learner.write("home/config.toml", f"[schedules]\nretro = {cron}")
    outcome = learner.run("run", "due")
    assert outcome.code == 1 and str(config) in outcome.err and "`schedules.retro`" in outcome.err


def test_with_nothing_due_no_batch_library_is_loaded(kept_up):
    command = [sys.executable, "-X", "importtime", "-m", "yat", "run", "due"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert run.stdout == "Nothing is due.\nNext is nightly, on Tue 2027-03-02 03:00.\n"
    assert not set(re.findall(r"\| +(\w+)", run.stderr)) & {"prefect", "polars", "great_expectations"}


def test_a_second_due_leaves_the_work_to_the_first(learner):
    with lock_if_free(learner.home, "due"):
        assert "Another `yat run due`" in learner.ok("run", "due").out
    assert learner.records("flow_started") == []
