"""`yat run nightly --homes` on this machine's own processes."""

import gc
import json
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from filelock import FileLock
from yat.flows.runtime.home_process import run_in_process

from tests.support.learner import YAT
from tests.support.schools import enrol, eventually, has_ended, home_in_stage, home_processes, rows_in, runs_in
from yat.evals.simulation.demo import ENV
from yat.home.home_lock import alone_in
from yat.home.paths import Home
from yat.pipeline.nightly import run_nightly
from yat.pipeline.run_ledger import ANY_RUN
from yat.school.homes import School
from yat.school.nightly import school_run
from yat.warehouse.flow_runs import is_locked, lock_file

pytestmark = pytest.mark.slow


@pytest.fixture
def school(tmp_path):
    enrol(tmp_path / "school", 3)
    return School(tmp_path / "school")


def _with_model(home, **settings):
    lines = (f"{key} = {json.dumps(value)}" for key, value in {"provider": "anthropic", **settings}.items())
    home.config.write_text("\n".join(lines))


def test_a_home_that_is_broken_or_kills_its_process_fails_alone(school, learner, tmp_path, monkeypatch):
    sound, *_ = homes = [school.home(name) for name in school.roster().homes]
    alone = Home(shutil.copytree(sound.root, tmp_path / "alone"))
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    _with_model(homes[1], key_command="kill -KILL $PPID")
    _with_model(homes[2], key_command=f"mkdir {tmp_path}/once && kill -KILL $PPID")
    shutil.copytree(sound.root, school.root / "bad pdf")
    (school.home("bad pdf").media(ENV) / "junk.pdf").write_text("junk")
    (school.root / "unmounted").symlink_to(tmp_path / "nowhere")
    (school.root / "timetables").mkdir()

    outcome = learner.run("run", "nightly", "--homes", school.root, "--workers", "2")

    assert outcome.code == 1
    *lines, total = outcome.out.splitlines()
    assert sorted(lines) == [
        "bad pdf: failed",
        "learner-000: completed",
        "learner-001: failed",
        "learner-002: completed",
        "unmounted: failed",
    ]
    assert total.startswith("2 of 5 homes completed; 3 files extracted")
    for told in (
        "timetables is skipped",
        "bad pdf: Could not read",
        "learner-001: Its process died (Killed",
        "learner-002: This was its second try",
        f"unmounted: {school.root}/unmounted: No such file",
        "3 of 5 failed: bad pdf, learner-001, unmounted.",
    ):
        assert told in outcome.err
    run_nightly(alone)
    assert rows_in(sound) == rows_in(alone)
    assert rows_in(school.home("bad pdf"))["pages"] == rows_in(alone)["pages"]
    assert not (tmp_path / "nowhere").exists() and not list(school.own.glob("run-*"))


def test_ctrl_c_ends_every_process_and_leaves_nothing_of_a_learner_behind(school, learner):
    stuck = school.home("learner-000")
    command = [YAT, "run", "nightly", "--homes", school.root, "--workers", "1"]
    with (
        FileLock(stuck.warehouse.with_name(".lock")),  # so that the run cannot finish first
        subprocess.Popen(
            command,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        ) as run,
    ):
        try:
            eventually(lambda: list(school.own.glob("run-*/extractions/*.json")))
            assert home_in_stage(run, "ingest") == "learner-000" and school.own.stat().st_mode & 0o077 == 0
            assert "Another run over" in learner.run("run", "nightly", "--homes", school.root).err
            processes = home_processes(run)
            run.send_signal(signal.SIGINT)
            printed = run.communicate(timeout=60)[1]
        finally:
            run.kill()
    assert run.returncode == 130 and "Stopped by Ctrl-C" in printed and "Traceback" not in printed
    eventually(lambda: all(map(has_ended, processes)))
    assert not list(school.own.glob("run-*")) and not is_locked(stuck, ANY_RUN)


def test_a_worker_clears_up_after_a_run_whose_machine_is_lost(school):
    with school_run(school) as run:
        plan = run.plan.read_text()
    run.folder.mkdir()
    run.plan.write_text(plan)
    with FileLock(school.lock):
        run_in_process(run, "learner-000", 0.1, 300)
        processes = home_processes(psutil.Process())
        assert processes and list(run.extractions.glob("*.json"))
    eventually(lambda: all(map(has_ended, processes)))
    assert not run.folder.exists()


def test_a_home_that_hangs_or_is_busy_holds_up_no_other(school):
    hung, busy, sound = school.roster().homes
    with (
        FileLock(school.home(hung).warehouse.with_name(".lock")),
        FileLock(lock_file(school.home(busy), ANY_RUN)),
        school_run(school) as run,
    ):
        assert "stopped after 5 seconds" in run_in_process(run, hung, 0.1, 5).problems[0]
        assert not is_locked(school.home(hung), ANY_RUN)
        waited = run_in_process(run, busy, 0.1, 300)
        assert waited.problems == ["Another run is going in this home."] and waited.was_cut_short
        assert run_in_process(run, sound, 0.1, 300).problems == []
    assert runs_in(school.home(busy)) == [] and ("nightly", "completed") in runs_in(school.home(sound))


@pytest.mark.parametrize("threads", [1, 3])
def test_no_home_gets_the_model_harness_or_budget_of_another(school, model, monkeypatch, threads):
    monkeypatch.delenv("YAT_PROVIDER")
    names = school.roster().homes
    capped, marked, plain = map(school.home, names)
    _with_model(capped, model="unpriced", **{"budget.monthly_cap": 1})
    _with_model(marked, model="marked")
    _with_model(plain, model="plain")
    (marked.harness / "agents").mkdir(parents=True)
    (marked.harness / "agents" / "memory.md").write_text("Read it in the manner of this one home. $schema")

    with school_run(school) as run, ThreadPoolExecutor(threads) as worker:
        list(worker.map(lambda name: run_in_process(run, name, 1, 300), names))
        # As `yat forget` does. The home's process is still there, and must not stand in its way.
        gc.collect()
        with alone_in(plain):
            pass

    seen = {(request["model"], "this one home" in json.dumps(request["system"])) for request in model.requests}
    assert seen - {("marked", False)} == {("marked", True), ("plain", False)}
