"""Every expectation passes on a sound home, and can fail."""

import re
import subprocess
import sys

import pytest

from tests.support.books import COLONY
from tests.support.course_book import write_course_epub
from tests.support.shared_setup import shared_setup
from yat.home.settings import Clock
from yat.pipeline.nightly import run_nightly
from yat.warehouse.checks import checkpoint
from yat.warehouse.checks.checkpoint import run_checkpoint
from yat.warehouse.checks.invariants import check_invariants
from yat.warehouse.checks.since_last_run import compare_with_last_run
from yat.warehouse.checks.suites import Suite, all_suites
from yat.warehouse.publish import making_working_copy

SUBTASK = "('bees', 'a', 1, '1', '', 'A', '', 'open', 0, false, NULL, NULL)"
CALL = "('r', NULL, NULL, '2027-03-01', 'chat', 'm', 'v', 'ok', 0, 0, 0, 0, 0)"
# By the expectation: some damage that breaks it, and how it names the row.
DAMAGE = {
    "no source is empty": ("UPDATE pages SET text = ' ' WHERE stem = 'notes'", "bees/notes.md"),
    "every source has all its pages": ("UPDATE sources SET page_count = 99", "bees/course.epub"),
    "a source has each of its blocks once": ("INSERT INTO blocks FROM blocks WHERE stem = 'notes'", "bees/notes.md"),
    "every section and exercise starts on a page that exists": ("UPDATE exercises SET location = 'x'", "course.epub"),
    "a line of the journal is loaded once": (
        "INSERT INTO quarantine SELECT file, line, '', [] FROM records WHERE lesson NOTNULL",
        "tracker/2027-03-01/lesson-",
    ),
    "every record cites records that exist": ("DELETE FROM records WHERE kind = 'learner_said'", "/lesson-"),
    "each run and each model call is counted once": (
        f"INSERT INTO model_calls VALUES {CALL}, {CALL}",
        "model_calls of 2027-03",
    ),
    "an answer is one attempt": ("INSERT INTO attempts FROM attempts", "/lesson-"),
    "a lesson's score adds up to its attempts": ("UPDATE lessons SET correct = 7", "/lesson-"),
    "a mastery event belongs to a point of the map": ("DELETE FROM points WHERE point = 'drone'", "bees/drone"),
    "a plan has each of its sub-tasks once": (f"INSERT INTO subtasks VALUES {SUBTASK}, {SUBTASK}", "bees/a"),
    "every fact, note and mistake cites records that exist": ("UPDATE facts SET cites = ['nothing']", " in facts"),
    "memory follows the graph's schema": ("INSERT INTO internal.graph_faults VALUES ('bees', 'a loop')", "a loop"),
    "every formula could be read": ("UPDATE blocks SET reliable = false WHERE location = 'notes:s2'", "bees/notes:s2."),
    "every page has been read": ("UPDATE pages SET role = 'scanned' WHERE stem = 'notes'", "bees/notes"),
    "an exercise that had an answer at the last run still has it": (
        "UPDATE exercises SET key = NULL, key_location = NULL",
        " exercise 1",
    ),
    "every printed answer could be read": ("UPDATE exercises SET key = NULL", "bees/course:"),
    "every drafted chapter has points": ("UPDATE internal.drafted_chapters SET points = 0", "“The colony”"),
    "no question is often disputed or skipped": (
        "INSERT INTO internal.doubted_questions VALUES ('bees', 'Why?', 'disputed 2 times')",
        "“Why?” in bees (disputed 2 times)",
    ),
    "every line of the journal can be read": ("INSERT INTO quarantine VALUES ('a', 3, 'torn', [])", "tracker/a line 3"),
    "no table has lost a third of its rows since the last run": ("DELETE FROM blocks", "blocks of bees (0 rows, from"),
}


@pytest.fixture
@shared_setup
def sound(reader):
    reader.chat("wasp", *COLONY[1:])
    reader.ok("add", write_course_epub(reader.folder / "course.epub"))
    assert run_nightly(reader.home).problems == []


def outcomes_after(learner, damage):
    with making_working_copy(learner.home, Clock()) as staged:
        staged.execute(damage)
        compare_with_last_run(staged)
        return run_checkpoint(staged, learner.folder), check_invariants(staged, all_suites())


def test_a_sound_home_passes_them_all_and_each_has_its_damage(sound):
    results = sound.sql("SELECT expectation, passed, detail FROM check_results JOIN flow_runs USING (run)")
    assert sorted(results) == sorted((expectation, True, "") for expectation in DAMAGE)


@pytest.mark.parametrize("expectation", DAMAGE)
def test_an_expectation_can_fail_and_names_the_rows_and_what_to_do(sound, expectation):
    damage, row = DAMAGE[expectation]
    outcomes, quick = outcomes_after(sound, damage)
    (failed,) = (one for one in outcomes if one.expectation.description == expectation)
    assert not failed.passed and row in failed.detail and failed.detail.endswith(failed.expectation.fix)

    def invariants(some):
        return [(one.expectation, set(one.bad_rows)) for one in some if one.expectation.severity == "critical"]

    assert invariants(quick) == invariants(outcomes)


def test_every_table_is_read_by_a_suite_and_watched_for_a_drop(sound):
    tables = {name for (name,) in sound.sql("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'")}
    queries = " ".join(suite.rows for suite in all_suites())
    assert len(tables) > 20 and tables <= set(re.findall(r"(?:FROM|JOIN) (\w+)", queries))
    filled = {name for name in tables if sound.sql(f"FROM {name} LIMIT 1")}
    assert filled - {"gaps"} <= {name for (name,) in sound.sql("SELECT kept_in FROM internal.row_counts")}


def test_an_expectation_that_cannot_run_has_failed(sound, monkeypatch):
    wrong = {"type": "expect_column_values_to_not_be_null", "arguments": {"column": "absent"}}
    suite = Suite(
        name="slip",
        rows="SELECT env, stem AS name FROM sources",
        expectations=[wrong | {"description": "it is there", "severity": "critical"}],
    )
    monkeypatch.setattr(checkpoint, "all_suites", lambda: [suite])
    ((outcome,), _) = outcomes_after(sound, "SELECT 1")
    assert outcome.is_broken_invariant and "could not run" in outcome.detail and '"absent"' in outcome.detail


def test_adding_a_file_loads_no_great_expectations(learner):
    program = "import sys, atexit; from yat.cli.app import run; atexit.register(lambda: print(*sys.modules)); run()"
    command = [sys.executable, "-c", program, "add", learner.write("a.md", "# Bees\n\nThey fly.\n"), "--env", "bees"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "yat.warehouse.checks.invariants" in loaded and "great_expectations" not in loaded
