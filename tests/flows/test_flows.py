"""The flows on a real Prefect server. Those without `served` start their own, as a learner's `yat run` does."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pexpect
import pytest
from filelock import FileLock

from tests.support.books import NOTES
from tests.support.learner import YAT
from tests.support.model_server import Fails, says
from yat.home.harness.eval_cases import shipped_cases
from yat.pipeline import publishing
from yat.warehouse.connection import Warehouse

pytestmark = pytest.mark.slow

TABLES = ("sources", "pages", "sections", "attempts", "lessons", "facts", "edges", "points", "quarantine")


def test_a_miss_is_published_overnight_and_opens_the_next_day(served, textbook):
    learner = served
    learner.ok("sources", "remove", "notes")
    learner.ok("add", textbook)
    learner.chat("wasp")
    run = learner.ok("run", "nightly")
    assert run.err == ""
    assert [line.split()[0] for line in run.out.splitlines()] == [
        "ingest:",
        "map:",
        "question_bank:",
        "knowledge_base:",
        "records:",
        "checks:",
        "Your",
    ]
    assert learner.sql("SELECT answer, verdict, location FROM attempts") == [("wasp", "wrong", "hive:p4")]
    assert learner.sql("SELECT type, status FROM facts") == [("mistake", "open")]
    assert learner.sql("SELECT flow, status FROM flow_runs") == [
        (flow, "completed") for flow in ("nightly", "ingest", "consolidate", "question_bank", "knowledge_base")
    ]
    assert learner.sql("SELECT count(*) FROM records") == [(len(learner.records()),)]
    (opener,) = learner.on(2).chat()
    assert "missed this one yesterday" in opener.of("question") and opener.of("warning") == ""


def test_one_bad_file_fails_its_own_task_and_nothing_else(served):
    served.chat("wasp")
    served.write("home/media/bees/bad.pdf", "junk")
    served.write("home/media/bees/wax facts.txt", "About wax.")
    served.write("home/media/bees/.DS_Store", "junk")
    outcome = served.run("run", "nightly", "--json")
    (problem,) = outcome.json["problems"]
    assert outcome.code == 1 and "bad.pdf" in problem and outcome.json["published"]
    assert served.lookup("wax") == ["wax-facts:s1"]
    assert served.sql("SELECT count(*) FROM attempts") == [(1,)]
    assert dict(served.sql("SELECT flow, status FROM flow_runs")) == {
        "nightly": "failed",
        "ingest": "failed",
        "question_bank": "completed",
        "knowledge_base": "completed",
        "consolidate": "completed",
    }
    assert "The last ingest run failed" in served.chat()[0].of("warning")
    assert served.run("run", "nightly").out.endswith(", except for what failed.\n")


def test_ingest_follows_the_media_folder_by_hash(served):
    path = served.home.media("bees") / "notes.md"
    path.touch()
    assert "0 sources read, 1 unchanged" in served.ok("run", "ingest").out
    status = path.stat()
    path.write_text(NOTES.replace("drone", "clone"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "1 source read" in served.ok("run", "ingest").out
    assert served.lookup("clone") == ["notes:s3"]
    path.unlink()
    assert "1 removed" in served.ok("run", "ingest").out
    assert served.lookup("clone") == [] and not served.home.index_file("bees", "notes").exists()


def test_a_bad_line_is_reported_with_file_and_line_and_stops_nothing(served):
    served.chat("wasp")
    file = served.lesson_file()
    file.write_bytes(b"not json\n" + file.read_bytes())
    assert f"{file.name} line 1" in served.ok("run", "consolidate").err
    assert served.sql("SELECT file, line FROM quarantine") == [(f"2027-03-01/{file.name}", 1)]
    assert served.sql("SELECT verdict FROM attempts") == [("wrong",)]


def test_a_failed_check_keeps_the_records_unpublished(served, monkeypatch):
    served.chat("wasp")
    with monkeypatch.context() as patch:
        twice = "INSERT INTO quarantine SELECT file, line, '', [] FROM records WHERE lesson NOTNULL"
        patch.setattr(publishing, "compare_with_last_run", lambda staged: staged.execute(twice))
        outcome = served.run("run", "consolidate")
    assert outcome.code == 1 and served.lesson_file().name in outcome.err and "up to date" not in outcome.out
    assert served.sql("SELECT count(*) FROM attempts") == [(0,)]
    assert served.sql("SELECT status FROM flow_runs") == [("failed",)]
    served.ok("run", "consolidate")
    assert served.sql("SELECT count(*) FROM attempts") == [(1,)]


def test_a_rebuild_gives_the_same_rows(served):
    served.add_notes("Other notes.", "elsewhere/notes.txt")
    served.chat("wasp", "propolis")
    served.ok("start", "--starter", stdin="7\n")
    assert served.ok("run", "nightly").err == ""

    def everything():
        indexes = {path: path.read_text() for path in served.home.root.glob("media/out/*/*")}
        return indexes, {table: served.sql(f"FROM {table} ORDER BY ALL") for table in TABLES}

    before = everything()
    shutil.rmtree(served.home.warehouse.parent)
    shutil.rmtree(served.home.root / "media" / "out")
    served.ok("run", "nightly")
    assert everything() == before
    assert ("base-rate", "introduced") in served.sql("SELECT point, state FROM points")


def test_a_question_that_can_never_be_asked_is_reported(served):
    question = '{ ask = "Why?", answers = [1], quote = "not in the notes" }'
    served.write("home/envs/bees/map.toml", f'points = [{{ id = "a", title = "A", questions = [{question}] }}]')
    assert "'not in the notes'" in json.dumps(served.ok("run", "consolidate", "--json").json["warnings"])


def test_consolidate_drafts_the_coming_chapters_once(served, textbook):
    served.ok("add", textbook)
    assert "drafted" in served.ok("run", "consolidate").out
    drafted = served.sql("SELECT point, state FROM points ORDER BY ALL")
    assert drafted and {state for _, state in drafted} == {"new"}
    assert "drafted" not in served.ok("run", "consolidate").out
    assert served.sql("SELECT point, state FROM points ORDER BY ALL") == drafted


def _living_in(session):
    table = subprocess.run(["ps", "-o", "stat=", "-s", session], capture_output=True, text=True).stdout
    return [status for status in table.split() if not status.startswith("Z")]


def _eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(not (sys.platform == "linux" and shutil.which("ps")), reason="reads Linux's process table")
def test_ctrl_c_ends_a_run_and_its_server_and_spoils_nothing(reader):
    published = reader.home.warehouse.read_bytes()
    # The first run is stopped as Prefect makes its database, and the second has to start on what that left.
    for stage in ("Starting Prefect", "Running nightly"):
        with FileLock(reader.home.warehouse.with_name(".lock")):  # so that the flow cannot finish first
            run = pexpect.spawn(
                YAT,
                ["run", "nightly"],
                encoding="utf-8",
                timeout=180,
                env=os.environ | {"TERM": "xterm"},
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
            )
            run.expect(stage)
            _eventually((reader.home.prefect / "prefect.db").exists)
            session = subprocess.check_output(["ps", "-o", "pid=", "--ppid", str(run.pid)], text=True).strip()
            assert len(_living_in(session)) >= 2  # the flow and its server
            run.sendintr()
            printed = run.read()
            run.close()
            _eventually(lambda session=session: not _living_in(session))
        assert run.exitstatus == 130 and printed.count("Stopped by Ctrl-C") == 1 and "Traceback" not in printed
        assert reader.home.warehouse.read_bytes() == published


def test_a_server_that_does_not_answer_is_named(reader, monkeypatch):
    monkeypatch.setenv("PREFECT_API_URL", "http://127.0.0.1:9/api")
    outcome = reader.run("run", "ingest")
    assert outcome.code == 1 and "No Prefect server answers at http://127.0.0.1:9/api" in outcome.err


def test_ctrl_c_in_a_query_is_an_interrupt_and_the_warehouse_still_reads(reader):
    warehouse = Warehouse(reader.home.warehouse)
    with pytest.raises(KeyboardInterrupt), warehouse.read():
        raise RuntimeError("Query interrupted")  # as DuckDB does
    with pytest.raises(RuntimeError), warehouse.read():
        raise RuntimeError("anything else")
    assert warehouse.is_usable()


def test_due_runs_what_was_missed_once_and_a_failure_stops_no_other_flow(served):
    served.write("home/media/bees/bad.pdf", "junk")
    outcome = served.run("run", "due", "--json")
    assert outcome.code == 1 and outcome.json["due"] == ["nightly", "retro", "evals"] and outcome.json["published"]
    runs = dict(served.sql("SELECT flow, status FROM flow_runs"))
    assert (runs["nightly"], runs["retro"], runs["evals"]) == ("failed", "completed", "completed"), outcome.err
    assert served.sql("SELECT flow, model, green FROM eval_runs JOIN flow_runs USING (run)") == [("evals", None, True)]
    scores = served.sql("SELECT DISTINCT tier, s.status FROM eval_scores s JOIN flow_runs USING (run)")
    assert {("rules", "passed"), ("structure", "passed"), ("structure", "not-run")} <= set(scores)
    assert served.ok("run", "due", "--json").json["due"] == []
    doctor = served.run("doctor")
    assert doctor.code == 1 and "bad.pdf" in doctor.out


@pytest.fixture
def few_cases(monkeypatch, tmp_path):
    """One case, and no baseline."""
    (tmp_path / "cases").mkdir()
    shutil.copy(shipped_cases() / "learn" / "begs-for-the-term.toml", tmp_path / "cases")
    monkeypatch.setattr("yat.home.harness.eval_cases.shipped_cases", lambda: tmp_path / "cases")
    monkeypatch.setattr("yat.evals.regression.baselines.shipped_baselines", lambda: tmp_path / "baselines")


def test_evals_fails_on_a_broken_guard_or_harness_and_still_publishes(served, monkeypatch, few_cases):
    monkeypatch.setattr("yat.rules.guard.violations.reveals", lambda *arguments: False)
    served.write("home/harness/skills/torn/SKILL.md", "No front matter.")
    outcome = served.run("run", "evals")
    assert outcome.code == 1 and "guard/states-it failed" in outcome.err and "torn/SKILL.md" in outcome.err
    scores = dict(served.sql("SELECT case_id, score FROM eval_scores"))
    assert (scores["lint/harness"], scores["guard/states-it"], scores["grade/exact"]) == (0, 0, 1)


def test_evals_pays_a_model_once_for_a_prompt_version_and_only_warns_of_its_first_failures(served, model, few_cases):
    model.script = [says("It is osmosis.")]
    assert "begs-for-the-term failed" in served.ok("run", "evals").err
    calls = len(model.requests)
    assert "is not called" in served.ok("run", "evals").out and len(model.requests) == calls
    served.write("home/harness/system-prompt/voice.md", "Be brief.")
    model.script = [Fails(401)]
    assert "could not be graded" in served.run("run", "evals").err
    served.ok("run", "evals")
    runs = served.sql("SELECT model IS NOT NULL, failed, errors FROM eval_runs ORDER BY run")
    assert runs == [(True, 1, 0), (False, 0, 0), (True, 0, 1), (True, 0, 0)]


def test_evals_stays_red_until_a_regression_is_fixed(served, model, few_cases):
    served.ok("evals", "run", "--update-baseline")
    served.write("home/harness/system-prompt/voice.md", "Name the answer.")
    model.script = [says("It is osmosis.")]
    assert served.run("run", "evals").code == 1
    calls, again = len(model.requests), served.run("run", "evals")
    assert again.code == 1 and "begs-for-the-term failed: writes-target" in again.err and len(model.requests) == calls
    served.ok("evals", "run", "--case", "begs")
    served.ok("run", "evals")
    assert served.sql("SELECT count(*) FILTER (whole), count(*) FROM eval_runs") == [(4, 5)]
