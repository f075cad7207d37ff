"""What saves time on years of records changes no row."""

import os
import time
from datetime import UTC, datetime

import pytest

from tests.support.books import COLONY
from tests.support.record_tables import publish, rows
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.pipeline.nightly import run_nightly
from yat.records import kinds
from yat.records.journal import Journal
from yat.sources import media
from yat.warehouse.connection import Warehouse
from yat.warehouse.load import journal_rows
from yat.warehouse.unpublished_records import appended


def journal_on(home, day):
    return Journal(home.tracker, Clock(datetime(2027, 3, day, 9, tzinfo=UTC), UTC), "lesson")


def said(journal, text):
    return journal.append(kinds.LearnerSaid(text=text), env="bees")


def messages_in(home):
    with Warehouse(home.warehouse).read() as connection:
        query = "SELECT progress::JSON ->> '$.lessons.learner_messages[*]' FROM internal.progress"
        return connection.execute(query).fetchall()[0][0]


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
    monkeypatch.setattr(journal_rows, "LocalReplay", None)
    for lesson in reader.home.tracker.rglob("lesson-*.jsonl"):  # the same lines in other bytes call for a reload
        lesson.write_bytes(b" " + lesson.read_bytes())
    publish(reader.home)
    assert rows(reader.home) == here


@pytest.mark.usefixtures("every_journal_is_long")
def test_a_fold_on_another_core_starts_again_if_a_line_is_out_of_order(home, monkeypatch):
    monkeypatch.setattr(journal_rows, "LocalReplay", None)
    monkeypatch.setattr(journal_rows, "_ROWS_AT_ONCE", 1)
    journal = journal_on(home, 1)
    for text in ("one", "two", "three"):
        said(journal, text)
    path = home.tracker / journal.file
    one, two, three = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(one + three + two)
    publish(home)
    assert messages_in(home) == ["one", "two", "three"]


@pytest.mark.usefixtures("every_journal_is_long")
def test_a_reload_folds_for_itself_if_the_other_process_fails(home, monkeypatch):
    said(journal_on(home, 1), "one")
    monkeypatch.setenv("PYTHONHASHSEED", "no Python starts with this")
    publish(home)
    assert messages_in(home) == ["one"]


def test_old_days_filed_under_their_year_are_not_taken_for_deleted(home):
    said(journal_on(home, 1), "filed away")
    (home.tracker / "2027").mkdir()
    (home.tracker / "2027-03-01").rename(home.tracker / "2027" / "2027-03-01")
    publish(home)
    with Warehouse(home.warehouse).read() as connection:
        assert appended(connection, home.tracker, first_folder="2027-03-09").entries == []


def test_a_night_that_fills_the_bank_leaves_the_rows_of_a_whole_publish(reader):
    reader.on(1).chat(*COLONY)
    assert any(" questions for " in line for line in run_nightly(reader.home).summary)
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
