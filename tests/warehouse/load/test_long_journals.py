"""What saves time on years of records changes no row."""

import os
import time
from datetime import UTC, date, datetime

import pytest

from tests.support.books import COLONY
from tests.support.record_tables import publish, rows
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.pipeline.nightly import run_nightly, run_stage
from yat.records import kinds
from yat.records.journal import Journal
from yat.records.scan import scan
from yat.sources import media
from yat.warehouse.connection import Warehouse
from yat.warehouse.load import journal_rows
from yat.warehouse.load.replay import folding_in_subprocess
from yat.warehouse.unpublished_records import appended, listing_journal_once


def journal_on(home, day):
    return Journal(home.tracker, Clock(datetime(2027, 3, day, 9, tzinfo=UTC), UTC), "lesson")


def said(journal, text):
    return journal.append(kinds.LearnerSaid(text=text), env="bees")


def news(home):
    with Warehouse(home.warehouse).read() as connection:
        return [entry.record.data.text for entry in appended(connection, home.tracker).entries]


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.fixture
def every_journal_is_long(monkeypatch):
    monkeypatch.setattr(journal_rows, "FOLD_IN_SUBPROCESS_BYTES", 0)
    monkeypatch.setattr(journal_rows, "count_cores", lambda: 2)


def test_a_fold_on_another_core_gives_the_same_rows(reader, request, monkeypatch):
    reader.on(1).chat(*COLONY)
    reader.on(2).chat("wasp", "I mixed them up.")
    publish(reader.home)
    here = rows(reader.home)
    assert here["mastery_events"]
    assert here["question_outcomes"]
    request.getfixturevalue("every_journal_is_long")
    monkeypatch.setattr(journal_rows, "_load_and_fold", None)
    for lesson in reader.home.tracker.rglob("lesson-*.jsonl"):  # the same lines in other bytes call for a reload
        lesson.write_bytes(b" " + lesson.read_bytes())
    publish(reader.home)
    assert rows(reader.home) == here


def test_a_fold_of_other_bytes_is_not_used(home):
    journal = journal_on(home, 1)
    said(journal, "one")
    before = scan(home.tracker, {}).bookmarks
    with folding_in_subprocess(home.tracker) as folds_of:
        assert folds_of(before)["bees"].progress.lessons.learner_messages == ["one"]
    said(journal, "two")
    with folding_in_subprocess(home.tracker) as folds_of:
        assert folds_of(before) is None


@pytest.mark.usefixtures("every_journal_is_long")
def test_a_reload_folds_for_itself_if_the_other_process_fails(home, monkeypatch):
    said(journal_on(home, 1), "one")
    monkeypatch.setenv("PYTHONHASHSEED", "no Python starts with this")
    publish(home)
    with Warehouse(home.warehouse).read() as connection:
        assert connection.execute(
            "SELECT progress::JSON ->> '$.lessons.learner_messages[0]' FROM internal.progress"
        ).fetchall() == [("one",)]


def test_a_run_follows_the_days_that_had_news_and_leaves_the_others_to_the_next(home):
    quiet, busy = journal_on(home, 1), journal_on(home, 2)
    said(quiet, "published")
    publish(home)
    said(busy, "before the run")
    with listing_journal_once(home.tracker, date(2027, 3, 9)):
        assert news(home) == ["before the run"]
        said(quiet, "to an old file")
        said(busy, "to a new file")
        said(journal_on(home, 9), "today")
        assert news(home) == ["before the run", "to a new file", "today"]
        publish(home)
    assert news(home) == ["to an old file"]


def test_a_warehouse_that_goes_in_mid_run_is_built_from_every_day(home):
    said(journal_on(home, 1), "long ago")
    publish(home)
    with listing_journal_once(home.tracker, date(2027, 3, 9)):
        assert news(home) == []
        home.warehouse.unlink()
        publish(home)
    assert len(rows(home)["records"]) == 1


def test_old_days_filed_under_their_year_are_not_taken_for_deleted(home):
    said(journal_on(home, 1), "filed away")
    (home.tracker / "2027").mkdir()
    (home.tracker / "2027-03-01").rename(home.tracker / "2027" / "2027-03-01")
    publish(home)
    with listing_journal_once(home.tracker, date(2027, 3, 9)):
        assert news(home) == news(home) == []


def test_a_flow_that_begins_a_warehouse_says_that_it_lacks_the_lessons(reader):
    reader.on(1).chat(*COLONY)
    reader.home.warehouse.unlink()
    assert "hold none of your lessons" in str(run_stage(reader.home, "knowledge_base", post=True).warnings)
    assert "hold none of your lessons" not in str(run_nightly(reader.home).warnings)


def test_a_night_that_fills_the_bank_leaves_the_rows_of_a_whole_publish(reader):
    reader.on(1).chat(*COLONY)
    assert any(" question" in line and "checks passed" in line for line in run_nightly(reader.home).summary)
    after_the_night = rows(reader.home)
    publish(reader.home)
    assert rows(reader.home) == after_the_night


def test_a_remembered_hash_does_not_outlive_an_edit_that_keeps_size_and_date(tmp_path, monkeypatch):
    monkeypatch.setattr(media, "_COARSEST_TICK_SECONDS", 0)
    path = tmp_path / "notes.md"
    path.write_text("bees")
    before, sha256 = path.stat(), media._read_hash(path)
    assert media.has_hash(path, sha256)
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        time.sleep(0.01)
        path.write_text("wasp")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not media.has_hash(path, sha256)
