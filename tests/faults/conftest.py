"""The seeded dice, the oracle, the fault counts, and tests that need a network and mounts of their own."""

import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.faults.oracle import Witness
from tests.faults.scale import SEED, size

_UNSHARE = ["unshare", "--map-root-user", "--mount", "--net"]
_INNER_COUNTS = "FAULT_COUNTS_FILE"  # set only inside the namespaces
_OUTER_ENVIRONMENT = dict(os.environ)


@pytest.fixture
def rng(request):
    return random.Random(f"{SEED} {request.node.name}")


@pytest.fixture
def witness(learner, rng, monkeypatch):
    """The learner, with a glossary added, and a memory of all that yat has acknowledged."""
    witness = Witness(learner, rng, monkeypatch)
    witness.add(witness.new_source())
    return witness


@pytest.fixture
def counts(request):
    counts = Counter()
    yield counts
    request.node.user_properties.append(("faults", dict(counts)))
    if file := os.environ.get(_INNER_COUNTS):
        Path(file).write_text(json.dumps(counts))


def pytest_pyfunc_call(pyfuncitem):
    if not pyfuncitem.get_closest_marker("namespaced") or _INNER_COUNTS in os.environ:
        return None
    if not shutil.which("unshare") or subprocess.run([*_UNSHARE, "true"], check=False).returncode:
        pytest.skip("this machine gives no mount and network namespaces")
    folder = pyfuncitem.funcargs["tmp_path"]
    file = folder / "counts.json"
    command = [*_UNSHARE, sys.executable, "-m", "pytest", "-q", f"--basetemp={folder / 'in'}", pyfuncitem.nodeid]
    inner = subprocess.run(
        command,
        cwd=pyfuncitem.config.rootpath,
        env=_OUTER_ENVIRONMENT | {_INNER_COUNTS: str(file)},
        capture_output=True,
        text=True,
        check=False,
    )
    if inner.returncode or "1 passed" not in inner.stdout:
        pytest.fail(inner.stdout + inner.stderr, pytrace=False)
    pyfuncitem.funcargs["counts"].update(json.loads(file.read_text()))
    return True


def pytest_terminal_summary(terminalreporter):
    total = Counter()
    for report in terminalreporter.stats.get("", ()):
        if report.when == "teardown":
            total.update(dict(report.user_properties).get("faults"))
    terminalreporter.section(f"faults ({size('quick', 'soak')}, YAT_SEED={SEED})")
    for fault, count in sorted(total.items()):
        terminalreporter.line(f"{count:6}  {fault}")
