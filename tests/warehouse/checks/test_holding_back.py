"""A broken invariant holds back its env, or else the whole publish. A warning holds back nothing."""

import json

import pytest

from tests.support.books import NOTES
from tests.support.runs import record_run
from yat.errors import YatError
from yat.home.settings import Clock
from yat.pipeline.nightly import run_nightly
from yat.sources.rebuild import catch_up
from yat.warehouse import publish
from yat.warehouse.checks import checkpoint
from yat.warehouse.checks.suites import Suite, all_suites
from yat.warehouse.load import records

IN_ANSWERS = "SELECT env, answer AS name, nullif(answer, 'wasp') AS fine FROM attempts"
IN_SOURCES = "SELECT env, stem AS name, nullif(stem, 'wasps') AS fine FROM sources"


@pytest.fixture
def forbid(monkeypatch):
    """Adds one more suite, which a sound home can be made to fail."""

    def add(rows, holds_back=None, severity="critical"):
        expectation = {"type": "expect_column_values_to_not_be_null", "arguments": {"column": "fine"}}
        expectation |= {"description": "no wasp gets in", "severity": severity}
        suites = (*all_suites(), Suite(name="wasps", rows=rows, holds_back=holds_back, expectations=[expectation]))
        for module in (checkpoint, publish, records):
            monkeypatch.setattr(module, "all_suites", lambda: suites)

    return add


@pytest.fixture
def two_envs(reader):
    reader.ok("env", "new", "ants")
    reader.ok("add", reader.write("ants.md", NOTES), "--env", "ants")
    return reader


def answers(learner):
    return learner.sql("SELECT env, answer FROM attempts ORDER BY ALL")


def test_an_env_with_bad_answers_is_held_back_alone_and_catches_up_once_they_pass(two_envs, forbid):
    two_envs.chat("drone")
    run_nightly(two_envs.home)
    points = two_envs.sql("FROM points WHERE env = 'bees'")
    two_envs.chat("wasp")
    two_envs.chat("drone", env="ants")
    forbid(IN_ANSWERS, "progress")
    for _ in range(2):
        report = run_nightly(two_envs.home)
        (problem,) = report.problems
        assert report.published and "the charts and tables of bees stay as they were" in problem and "wasp" in problem
        assert answers(two_envs) == [("ants", "drone"), ("bees", "drone")]
    assert two_envs.sql("FROM points WHERE env = 'bees'") == points
    assert two_envs.sql("SELECT DISTINCT severity FROM check_results WHERE NOT passed") == [("critical",)]
    assert two_envs.ok("practice", "mistakes", "--env", "bees", "--json").json[0]["answer"] == "wasp"
    assert "The last nightly run failed. A data check failed" in two_envs.chat()[0].of("warning")

    forbid(IN_SOURCES)
    assert run_nightly(two_envs.home).problems == []
    tables = {
        name: two_envs.sql(f"FROM {name} ORDER BY ALL")
        for name in ("attempts", "lessons", "question_outcomes", "edges")
    }
    assert ("bees", "wasp") in answers(two_envs)
    two_envs.home.warehouse.unlink()
    catch_up(two_envs.home, Clock())
    assert {name: two_envs.sql(f"FROM {name} ORDER BY ALL") for name in tables} == tables


def test_a_record_that_the_graph_refuses_holds_back_its_env_alone(two_envs):
    two_envs.chat("drone", env="ants")
    two_envs.chat("drone")
    graded = two_envs.records("gate_judged")[-1]
    fact = {"type": "mnemonic", "text": "Drones drone on.", "quote": "drone", "by": "model:m"}
    edited = graded | {"id": graded["id"] + "0", "kind": "fact_noted", "cites": graded["cites"][:1], "data": fact}
    two_envs.write("home/tracker/2027-03-01/study-edited.jsonl", json.dumps(edited) + "\n")
    (problem,) = run_nightly(two_envs.home).problems
    assert f"the record {graded['cites'][0]}, which is question_asked" in problem
    assert answers(two_envs) == [("ants", "drone")]


def test_a_verdict_that_stands_twice_holds_back_its_env_until_the_copy_is_deleted(two_envs):
    two_envs.chat("drone", env="ants")
    two_envs.chat("drone")
    file, verdict = two_envs.lesson_file(), two_envs.records("gate_judged")[-1]
    sound = file.read_text()
    file.write_text(sound + json.dumps(verdict | {"id": verdict["id"] + "0"}) + "\n")
    (problem,) = run_nightly(two_envs.home).problems
    assert "an answer is one attempt" in problem and file.name in problem and answers(two_envs) == [("ants", "drone")]
    file.write_text(sound)
    two_envs.home.warehouse.unlink()
    assert run_nightly(two_envs.home).problems == [] and answers(two_envs) == [("ants", "drone"), ("bees", "drone")]


def test_an_env_with_a_bad_source_keeps_its_last_good_library(two_envs, forbid):
    forbid(IN_SOURCES, "sources")
    two_envs.write("home/media/bees/wasps.md", "# Wasps\n\nThey sting twice.\n")
    two_envs.write("home/media/ants/nests.md", "# Nests\n\nThey are dug.\n")
    two_envs.chat("drone")
    (problem,) = run_nightly(two_envs.home).problems
    assert "the sources of bees stay as they were" in problem
    assert two_envs.sql("SELECT stem FROM sources ORDER BY ALL") == [("ants",), ("nests",), ("notes",)]
    assert two_envs.lookup("drone")[0].startswith("notes:") and answers(two_envs) == [("bees", "drone")]


def test_a_source_that_fails_a_check_is_not_added(reader, forbid):
    forbid(IN_SOURCES, "sources")
    outcome = reader.run("add", reader.write("wasps.md", "# Wasps\n\nThey sting twice.\n"), "--env", "bees")
    assert outcome.code == 1 and "no wasp gets in" in " ".join(outcome.err.split())
    assert reader.sql("SELECT stem FROM sources") == [("notes",)]


def test_a_warning_is_reported_and_published(reader, forbid):
    forbid(IN_ANSWERS, severity="warning")
    reader.chat("wasp")
    report = run_nightly(reader.home)
    assert report.problems == [] and "no wasp gets in, but not so for wasp" in report.summary[-1]
    assert answers(reader) == [("bees", "wasp")]
    failed = reader.sql("SELECT suite, expectation, severity FROM check_results WHERE NOT passed")
    assert failed == [("wasps", "no wasp gets in", "warning")]


def test_no_other_publish_lets_in_the_records_that_the_night_refused(reader, forbid):
    forbid(IN_ANSWERS)
    reader.chat("wasp")
    at_night = run_nightly(reader.home)
    with pytest.raises(YatError) as at_the_button:
        catch_up(reader.home, Clock())
    assert at_night.problems == [str(at_the_button.value)] and not at_night.published
    failed = reader.sql("SELECT status, expectation FROM flow_runs JOIN check_results USING (run) WHERE NOT passed")
    assert failed == [("failed", "no wasp gets in")]
    record_run(reader.home, "retro", post=True)
    reader.add_notes("# Honey\n\n**Nectar** is what bees make honey from.\n", "honey.md")
    assert reader.lookup("nectar honey")[0].startswith("honey:")
    reader.ok("sources", "remove", "honey", "--env", "bees")
    assert ("retro",) in reader.sql("SELECT flow FROM flow_runs") and answers(reader) == []
    reader.home.warehouse.unlink()
    assert "no wasp gets in" in catch_up(reader.home, Clock())[0]
    assert reader.sql("SELECT stem FROM sources") == [("notes",)] and answers(reader) == []
    reader.ok("export", reader.folder / "yat.zip")
    imported = reader.ok("import", reader.folder / "yat.zip", "--home", reader.folder / "copy", "--json").json
    assert "no wasp gets in" in imported["warnings"][0]
    assert reader.ok("practice", "mistakes", "--json", "--home", reader.folder / "copy").json[0]["answer"] == "wasp"


def test_erasing_a_subject_takes_its_name_out_of_the_results(two_envs, forbid):
    forbid("SELECT env, env || '/' || stem AS name, nullif(env, 'ants') AS fine FROM sources", severity="warning")
    run_nightly(two_envs.home)
    assert "ants/ants" in str(two_envs.sql("FROM check_results"))
    two_envs.ok("forget", "env", "ants", "--yes")
    assert "ants/ants" not in str(two_envs.records())
