"""Retries, limits, timeouts and the cache, and what a run leaves on the server."""

import importlib
import json
import shutil
import threading
import time

import httpx
import pytest

from tests.support.books import NOTES
from tests.support.model_server import Fails, says
from tests.support.record_tables import rows
from yat.home.paths import Home
from yat.pipeline import publishing
from yat.pipeline.nightly import run_nightly

pytestmark = pytest.mark.slow

NOTHING = says('{"points": []}')
FLOWS = ("ingest", "consolidate", "question_bank", "knowledge_base", "retro", "evals", "tasks.publish")


@pytest.fixture
def tasks(prefect_url, monkeypatch):
    """By name, with no wait between tries. Prefect may be imported only once its server is set up."""
    from prefect import Task

    modules = (importlib.import_module(f"yat.flows.{name}") for name in FLOWS)
    found = {one.name: one for module in modules for one in vars(module).values() if isinstance(one, Task)}
    for one in found.values():
        monkeypatch.setattr(one, "retry_delay_seconds", 0)
    return found


@pytest.fixture
def api(prefect_url):
    with httpx.Client(base_url=prefect_url, trust_env=False, timeout=60) as client:
        yield client


def of_last_run(api, what, is_whole):
    """The server takes in tasks and logs a little after they happen."""
    deadline = time.monotonic() + 120
    run = api.post("/flow_runs/filter", json={"sort": "START_TIME_DESC", "limit": 1}).json()[0]["id"]
    among = {"logs": {"flow_run_id": {"any_": [run]}}} if what == "logs" else {"flow_runs": {"id": {"any_": [run]}}}
    while not is_whole(found := api.post(f"/{what}/filter", json=among).json()):
        assert time.monotonic() < deadline, found
        time.sleep(0.2)
    return found


def add_env(learner, name):
    learner.ok("env", "new", name)
    learner.ok("add", learner.write(f"{name}.md", NOTES.replace("bee", name)), "--env", name)


def test_the_server_can_tell_of_a_corrupt_file_and_a_model_that_failed_twice(served, model, tasks, api):
    served.write("home/media/bees/bad.pdf", "junk")
    served.write("home/media/bees/wax.txt", "About wax.")
    model.script = [Fails(529), Fails(500), *[NOTHING] * 9]
    outcome = served.run("run", "nightly", "--json").json
    assert outcome["published"] and len(outcome["problems"]) == 1 and outcome["warnings"] == []

    def ended(runs):
        return len(runs) == 12 and all(run["state_type"] in ("COMPLETED", "FAILED") for run in runs)

    runs = {run["name"]: (run["state_name"], run["run_count"]) for run in of_last_run(api, "task_runs", ended)}
    assert runs.pop("read bees/bad.pdf") == ("Failed", 1) and runs.pop("draft bees") == ("Completed", 3)
    assert set(runs.values()) == {("Completed", 1)} and {"read bees/wax.txt", "questions for bees"} < runs.keys()

    logs = of_last_run(api, "logs", lambda logs: any(log["message"].startswith("checks: ") for log in logs))
    warnings = [log["message"] for log in logs if log["level"] == 30 and "[draft bees]" in log["message"]]
    assert len(warnings) == 2 and "overloaded" in warnings[0] and "Retry 2/3" in warnings[1]
    assert not any("Traceback" in log["message"] for log in logs)

    tables = {one["key"]: json.loads(one["data"]) for one in of_last_run(api, "artifacts", bool) if one["key"]}
    assert [(row["source"], row["outcome"]) for row in tables["sources-read"]] == [
        ("bad.pdf", "failed"),
        ("wax.txt", "read"),
    ]
    assert "The colony" in str(tables["chapters-drafted"]) and "bad.pdf" in tables["summary"][0]["what"]
    assert sum(row["calls"] for row in tables["model-spending"]) == len(model.requests)
    assert len(tables["checks"]) == len(served.sql("FROM check_results"))


@pytest.mark.parametrize(("status", "tries"), [(503, 4), (401, 1)])
def test_a_server_that_stays_down_is_given_up_on_once_and_rules_stand_in(served, model, tasks, status, tries):
    model.script = [Fails(status)] * 20
    outcome = served.ok("run", "nightly", "--json").json
    assert len(model.requests) == tries + 1  # the map's, and one for the question bank
    assert "was not drafted by the model" in outcome["warnings"][0] and served.sql("FROM question_bank")


def test_model_calls_keep_to_the_limit_even_after_a_kill_that_left_it_taken(served, model, tasks, api, monkeypatch):
    served.ok("run", "knowledge_base")
    (limit,) = sorted(api.post("/v2/concurrency_limits/filter").json(), key=lambda one: one["updated"])[-1:]
    for env in ("ants", "wasps"):
        add_env(served, env)
    assert api.patch(f"/v2/concurrency_limits/{limit['id']}", json={"limit": 2, "active_slots": 2}).is_success
    at_once, most = set(), set()

    def slowly(request):
        at_once.add(threading.get_ident())
        time.sleep(1)
        most.add(len(at_once))
        at_once.remove(threading.get_ident())
        return NOTHING

    monkeypatch.setattr(model, "answer", slowly)
    assert "map: 6 chapters drafted" in served.ok("run", "consolidate").out and max(most) == 2


def test_envs_that_wait_for_batches_side_by_side_pay_for_each_request_once(served, model, tasks):
    served.write("home/config.toml", "batches = true")
    for env in ("ants", "wasps"):
        add_env(served, env)
    model.script, model.polls_to_end = [NOTHING] * 99, 6
    assert "map: 6 chapters drafted" in served.ok("run", "nightly").out
    asked = [json.dumps(request) for request in model.requests]
    assert len(model.batches) >= 3 and len(asked) == len(set(asked))
    assert served.sql("SELECT sum(calls)::INT, bool_and(batch) FROM model_usage") == [(len(asked), True)]


def test_a_run_that_ends_before_its_publish_is_not_read_or_paid_for_again(served, model, tasks, monkeypatch):
    served.write("home/media/bees/wax.md", "# Wax\n\nA **comb** is a sheet of wax cells.\n")
    model.script = [NOTHING] * 9
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "load_unchecked", lambda *_: open(served.folder))  # noqa: PTH123, SIM115
        assert served.run("run", "nightly").code == 1 and served.lookup("comb sheet wax")[:1] != ["wax:s1"]
    paid = len(model.requests)
    monkeypatch.setattr("yat.flows.ingest.read_files", None)
    assert "1 source read" in served.ok("run", "nightly").out and served.lookup("comb sheet wax")[0] == "wax:s1"
    assert paid and len(model.requests) == paid and not (served.home.prefect / "readings").exists()


def test_every_task_has_a_time_limit_and_a_reader_that_hangs_costs_one_file(served, tasks, monkeypatch):
    assert len(tasks) > 15 and all(one.timeout_seconds for one in tasks.values())
    ingest, released = importlib.import_module("yat.flows.ingest"), threading.Event()
    read_files = ingest.read_files

    def hanging(home, files, *rest):
        return released.wait(300) if files[0].path.name == "stuck.txt" else read_files(home, files, *rest)

    monkeypatch.setattr(ingest, "read_files", hanging)
    monkeypatch.setattr(tasks["read source"], "timeout_seconds", 10)
    served.write("home/media/bees/stuck.txt", "Never read.")
    served.write("home/media/bees/wax.txt", "About wax.")
    try:
        (problem,) = served.run("run", "ingest", "--json").json["problems"]
    finally:
        released.set()
    assert "stuck.txt was stopped at its time limit" in problem and served.lookup("wax") == ["wax:s1"]


def test_a_schools_night_does_what_the_flow_does(served, textbook):
    served.chat("wasp")
    shutil.copy(textbook, served.home.media("bees"))
    other = Home(shutil.copytree(served.home.root, served.folder / "other"))
    assert served.ok("run", "nightly", "--json").json["summary"] == run_nightly(other).summary
    for table in ("points", "attempts", "mistakes", "facts"):
        assert rows(served.home)[table] == rows(other)[table]


def test_the_many_notes_of_a_linked_folder_share_a_task_and_a_bad_one_fails_no_run(served, tasks, api):
    gone = served.write("vault/gone.md", "About tar.")
    served.ok("add", gone.parent)
    gone.unlink()
    for number in range(30):
        served.write(f"vault/{number}.md", f"About wax of kind {number}.")
    served.write("vault/bad.pdf", "junk")
    report = importlib.import_module("yat.flows.ingest").ingest(served.home.root)
    assert report.summary[0].startswith("ingest: 30 sources read") and "gone is gone" in report.summary[1]
    assert len(report.warnings) == 1 and "bad.pdf" in report.warnings[0] and served.lookup("tar") == []
    runs = of_last_run(api, "task_runs", lambda found: any(run["name"] == "stage sources" for run in found))
    assert sum(run["name"].startswith("read ") for run in runs) <= 1
