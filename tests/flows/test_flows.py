"""The flows on a real Prefect server. One test starts its own, as a learner's `yat run` does."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support.books import NOTES
from tests.support.learner import YAT

TABLES = ("sources", "pages", "sections", "attempts", "lessons", "facts", "edges", "points", "quarantine")


@pytest.fixture(scope="module")
def prefect_url(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PREFECT_HOME", str(tmp_path_factory.mktemp("prefect")))
        patch.setenv("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
        patch.setenv("DO_NOT_TRACK", "1")
        from prefect.settings import get_current_settings
        from prefect.testing.utilities import prefect_test_harness

        with prefect_test_harness(server_startup_timeout=120):
            yield get_current_settings().api.url


@pytest.fixture
def served(prefect_url, reader, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())  # `yat run` sets Prefect's variables
    return reader


def test_a_miss_is_published_overnight_and_opens_the_next_day(learner, textbook):
    learner.ok("add", textbook)
    learner.chat("wasp")
    user = learner.folder / "user"
    user.mkdir()
    run = subprocess.run(
        [YAT, "run", "nightly"], capture_output=True, text=True, check=True, env=os.environ | {"HOME": str(user)}
    )
    assert run.stderr == ""
    assert [line.split()[0] for line in run.stdout.splitlines()] == ["ingest:", "consolidate:", "Published"]
    assert list(user.iterdir()) == []
    assert learner.sql("SELECT answer, verdict, location FROM attempts") == [("wasp", "wrong", "hive:p4")]
    assert learner.sql("SELECT type, status FROM facts") == [("mistake", "open")]
    assert learner.sql("SELECT flow, status FROM flow_runs") == [
        (flow, "completed") for flow in ("nightly", "ingest", "consolidate")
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
    assert outcome.code == 1 and "bad.pdf" in problem
    assert served.lookup("wax") == ["wax-facts:s1"]
    assert served.sql("SELECT count(*) FROM attempts") == [(1,)]
    assert dict(served.sql("SELECT flow, status FROM flow_runs")) == {
        "nightly": "failed",
        "ingest": "failed",
        "consolidate": "completed",
    }
    assert "The last ingest run failed" in served.chat()[0].of("warning")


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


def test_a_citation_that_does_not_resolve_keeps_its_records_unpublished(served):
    served.chat("wasp")
    file = served.lesson_file()
    good = file.read_text()
    file.write_text(good.replace('"location":"notes:s3"', '"location":"notes:s77"'))
    outcome = served.run("run", "consolidate")
    assert outcome.code == 1 and f"{file.name} line 2" in outcome.err
    assert served.sql("SELECT count(*) FROM attempts") == [(0,)]
    assert served.sql("SELECT status FROM flow_runs") == [("failed",)]
    file.write_text(good)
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
