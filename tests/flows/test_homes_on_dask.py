"""`yat run nightly --homes --dask` on a real scheduler and real workers.

docs/measurements.md has the figures of the first test at full size: LEARNERS=200, with pytest's -s.
"""

import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import time

import pytest
from yat.flows.runtime import cluster as cluster_checks

from tests.support.learner import YAT
from tests.support.schools import Cluster, enrol, eventually, has_ended, home_in_stage, home_processes, rows_in, runs_in
from yat.errors import YatError
from yat.home.paths import Home, bundled
from yat.school.homes import School
from yat.school.nightly import SchoolRun, school_run

pytestmark = pytest.mark.slow

LEARNERS = int(os.environ.get("LEARNERS", "6"))


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path / "cluster") as started:
        yield started


@pytest.fixture
def serial_run():
    """It works beside the test, which halves the wait."""
    command = [sys.executable, "-c", "from tests.support.schools import run_serially; run_serially()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=bundled(), text=True, start_new_session=True, **pipes) as process:
        yield process
        process.kill()


def _megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def test_with_a_worker_killed_midway_the_rows_equal_those_of_a_serial_run(cluster, serial_run, tmp_path):
    school, serial = tmp_path / "school", tmp_path / "serial"

    def run_a_copy(home):
        print(shutil.copytree(home.root, serial / home.root.name), file=serial_run.stdin, flush=True)

    files = enrol(school, LEARNERS, run_a_copy)
    names = sorted(path.name for path in school.glob("learner-*"))
    (school / "broken").mkdir()
    (school / "broken" / "config.toml").write_text("provider =")

    doomed, survivor = cluster.add_worker(), cluster.add_worker()
    command = [YAT, "run", "nightly", "--homes", school, "--dask", cluster.address, "--json"]
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            folders = [school / name / "media" / "out" / "demo" for name in names]
            while sum(any(folder.glob("hive*")) for folder in folders) < LEARNERS // 2 - 2:
                assert run.poll() is None, run.stderr.read()
                time.sleep(0.2)
            interrupted = eventually(lambda: home_in_stage(doomed, "consolidate"))
            left_behind = home_processes(doomed) + home_processes(survivor)
            home_processes(doomed)[0].parent().kill()  # Dask's nanny then starts another worker
            out, err = run.communicate(timeout=300 + 20 * LEARNERS)
        finally:
            run.kill()
    took, report = time.monotonic() - started, json.loads(out)
    seconds = list(map(float, serial_run.communicate()[0].split()))
    assert len(seconds) == LEARNERS

    assert (run.returncode, report["failed"]) == (1, ["broken"]), err
    assert "broken/config.toml, line 1" in err and "Traceback" not in err
    assert [home["home"] for home in report["homes"]] == ["broken", *names]
    assert report["extracted"] == files
    assert ("nightly", "unfinished") in runs_in(Home(school / interrupted))
    rows, repeated = 0, []
    for name in names:
        runs = runs_in(Home(school / name))
        assert runs[-5:] == runs_in(Home(serial / name))
        # The ledger tells the truth: a home that was begun twice has both runs in it.
        repeated += [name] * (len(runs) > 5)
        expected = rows_in(Home(serial / name), with_ledger=name not in repeated)
        assert rows_in(Home(school / name), with_ledger=name not in repeated) == expected, name
        rows += sum(map(len, expected.values()))
    assert 1 <= len(repeated) <= 2  # the worker may die before it has told of the home before
    assert rows_in(Home(school / names[0])) != rows_in(Home(school / names[1]))
    eventually(lambda: all(map(has_ended, left_behind)))
    assert not list((school / ".yat").glob("run-*"))
    assert not (tmp_path / "home").exists() and not list(cluster.folder.rglob("yat"))
    assert not list(cluster.folder.rglob("prefect.db"))

    workers = [home["worker"] for home in report["homes"]]
    print(f"\n{LEARNERS} learners in {took:.0f} s; homes by worker: {sorted(map(workers.count, set(workers)))}")
    print(f"{rows:,} rows equal; begun twice: {repeated}; extracted {report['extracted']}, reused {report['reused']}")
    print(f"Serial: {statistics.median(seconds):.2f} CPU s a home at the median, {sum(seconds):.0f} in all")
    print(f"A home holds {_megabytes(serial) / LEARNERS:.1f} MB")


def _refusal(learner, address):
    outcome = learner.run("run", "nightly", "--homes", learner.folder, "--dask", address)
    assert outcome.code == 1 and not (learner.folder / ".yat" / "prefect" / "prefect.db").exists()
    return outcome.err


def test_a_cluster_that_cannot_do_the_work_is_named_before_prefect_starts(learner, cluster, tmp_path, monkeypatch):
    school = School(tmp_path)
    monkeypatch.setattr(cluster_checks, "CONNECT_SECONDS", 2)
    with school_run(school) as run:
        with pytest.raises(YatError, match=r"No Dask scheduler answers at tcp://127\.0\.0\.1:9"):
            cluster_checks.try_cluster("tcp://127.0.0.1:9", run)
        with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(YatError, match="No Dask scheduler"):
            cluster_checks.try_cluster(f"127.0.0.1:{silent.getsockname()[1]}", run)
        with pytest.raises(YatError, match="has no workers"):
            cluster_checks.try_cluster(cluster.address, run)
        monkeypatch.setattr(cluster_checks, "CONNECT_SECONDS", 60)
        cluster.add_worker()
        cluster_checks.try_cluster(cluster.address, run)
        with pytest.raises(YatError, match=r"worker tcp://\S+ cannot reach Prefect at http://127\.0\.0\.1:9/api"):
            cluster_checks.try_cluster(cluster.address, run, "http://127.0.0.1:9/api")
        with pytest.raises(YatError, match=r"cannot read .* at that same path"):
            cluster_checks.try_cluster(cluster.address, SchoolRun(School(tmp_path / "not-mounted"), run.id))
        copy = School(tmp_path / "copy")  # as a sync tool would make it: the files are there, and the lock is not held
        shutil.copytree(school.own, copy.own)
        with pytest.raises(YatError, match="does not see this machine's lock"):
            cluster_checks.try_cluster(cluster.address, SchoolRun(copy, run.id))
    assert "is no Dask scheduler's address" in _refusal(learner, "http://127.0.0.1:9")

    other = tmp_path / "other-install"
    for folder in ("yat", "flows"):
        shutil.copytree(bundled() / folder, other / folder)
    (other / "yat" / "__init__.py").write_text('__version__ = "0.0.1"')
    cluster.add_worker(PYTHONPATH=str(other))
    assert "has yat 0.0.1, and this run has" in _refusal(learner, cluster.address)
    (other / "flows" / "runtime" / "cluster.py").unlink()
    cluster.add_worker(PYTHONPATH=str(other))
    refusal = _refusal(learner, cluster.address)
    assert "cannot run yat" in refusal and "No module named 'yat.flows.runtime.cluster'" in refusal
