"""Times a school's night, `yat run nightly --homes`, on this machine's processes and on a Dask cluster on loopback.

Usage: [LEARNERS=200] python evals/benchmarks/school.py

Each learner has a few days of lessons, and a small PDF that all share and that is still to be read. No model is called.
"""

import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from timing import ENVIRONMENT, YAT, machine

from yat.home.paths import bundled

sys.path.append(str(bundled()))
schools: Any = importlib.import_module("tests.support.schools")  # which has no types


def time_night(name: str, school: Path, learners: int, *options: str) -> None:
    started = time.perf_counter()
    command = [YAT, "run", "nightly", "--homes", str(school), "--json", *options]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    seconds = time.perf_counter() - started
    if len(report["homes"]) != learners:
        sys.exit("Not every home was run, so the time would mean nothing.")
    files = f"{report['extracted']} files read, {report['reused']} reused"
    print(f"{name:<24}{seconds:6.0f} s, or {seconds / learners:.2f} s a learner; {files}", flush=True)


def main() -> None:
    learners, cores = int(os.environ.get("LEARNERS") or 200), os.cpu_count() or 1
    os.environ.clear()  # the cluster's workers inherit it, and must have no API key either
    os.environ.update(ENVIRONMENT, YAT_PROVIDER="none")
    print(f"{learners} learners; {machine()}", flush=True)
    with tempfile.TemporaryDirectory() as name:
        local, on_dask = Path(name, "local"), Path(name, "on-dask")
        schools.enrol(local, learners)
        shutil.copytree(local, on_dask)
        time_night(f"{cores} processes", local, learners, "--workers", str(cores))
        with schools.Cluster(Path(name, "cluster")) as cluster:
            for _ in range(cores):
                cluster.add_worker()
            time_night(f"{cores} Dask workers", on_dask, learners, "--dask", cluster.address)


if __name__ == "__main__":
    main()
