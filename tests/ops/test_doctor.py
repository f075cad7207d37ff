import pytest

from tests.support.runs import kill_run, record_run
from yat.pipeline.run_ledger import recorded_run


def troubles(learner, code):
    outcome = learner.run("doctor", "--json")
    assert outcome.code == code
    found = {}
    for finding in outcome.json:
        if finding["status"] != "ok" and "YAT_NOW" not in finding["message"]:
            found[finding["check"]] = found.get(finding["check"], "") + finding["message"]
    return found


def test_a_new_home_is_well_and_one_left_alone_is_stale_and_overdue(reader):
    assert troubles(reader, 0) == {}
    found = troubles(reader.on(5), 0)
    assert "not up to date" in found["warehouse"] and "nightly is overdue" in found["schedules"]
    assert "retro" not in found["schedules"]


def test_a_home_that_is_not_there_is_not_made(learner):
    outcome = learner.run("doctor", "--home", learner.folder / "nowhere")
    assert outcome.code == 1 and "no home" in outcome.out and not (learner.folder / "nowhere").exists()


def test_one_fault_does_not_hide_the_others(reader):
    reader.write("home/config.toml", "modle = 'x'")
    reader.edit_env("titel = 'Bees'")
    reader.write("home/tracker/2027-03-01/torn.jsonl", "{")
    found = troubles(reader, 1)
    assert list(found) == ["settings", "envs", "records"]
    assert "modle" in found["settings"] and "titel" in found["envs"] and "torn.jsonl line 1" in found["records"]


def test_a_failed_stage_is_told_once_until_it_runs_well(reader):
    with recorded_run(reader.home, "nightly") as night:
        record_run(reader.home, "ingest", "bad.pdf is no PDF.")
        record_run(reader.home, "consolidate")
        record_run(reader.home, "question_bank")
        record_run(reader.home, "knowledge_base")
        night.report.problems.append("bad.pdf is no PDF.")
    assert troubles(reader, 1)["runs"].count("bad.pdf") == 1
    assert reader.chat()[0].of("warning").count("bad.pdf") == 1
    record_run(reader.home, "ingest")
    assert "bad.pdf" not in str(troubles(reader, 0)) + reader.chat()[0].of("warning")


def test_a_killed_run_is_told_and_a_living_one_is_not(reader):
    with pytest.raises(KeyboardInterrupt), recorded_run(reader.home, "nightly"):
        assert "runs" not in troubles(reader, 0) and reader.chat()[0].of("warning") == ""
        kill_run(reader.home, "ingest")
        raise KeyboardInterrupt
    assert "nightly run was stopped" in troubles(reader, 0)["runs"]
    warning = reader.chat()[0].of("warning")
    assert "nightly run was stopped" in warning and "ingest" not in warning


def test_a_model_server_is_found_without_a_call_and_a_scheduled_run_would_lack_the_key(reader, model):
    found = troubles(reader, 0)
    assert list(found) == ["scheduled key"] and "no API key" in found["scheduled key"]
    assert model.requests == []


def test_servers_that_do_not_answer_are_errors(reader, monkeypatch):
    monkeypatch.setenv("YAT_PROVIDER", "anthropic")
    monkeypatch.setenv("PREFECT_API_URL", "http://me:secret@127.0.0.1:9/api")
    found = troubles(reader, 1)
    assert "http://127.0.0.1:9" in found["model"] and "at http://127.0.0.1:9/api" in found["prefect"]


def test_a_cap_that_has_stopped_the_model_is_named(reader, model):
    reader.write("home/config.toml", "model = 'unknown'\n[budget]\nmonthly_cap = 5\n")
    findings = reader.run("doctor", "--json").json
    assert any(row["check"] == "model" and "cannot be enforced" in row["message"] for row in findings)
