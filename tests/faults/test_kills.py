"""kill -9 at random moments. One to six kills in a row, so that some land in the healing of the last."""

import os
import shutil
import signal
import subprocess
import time

import psutil
import pytest

from tests.faults.children import Child, command, nightly, publish
from tests.faults.oracle import rows_of, stays_readable
from tests.faults.pupil import take_lesson
from tests.faults.scale import IS_SOAK, size
from tests.support.books import write_textbook
from tests.support.learner import YAT
from yat.home.paths import replacing
from yat.pipeline.crash_recovery import scratch_in
from yat.pipeline.nightly import run_nightly

KILLS_IN_A_HOME = size(12, 25)
WORKS = ("a lesson", "yat add", "a nightly run", "a publish")


def start(witness, work):
    """Returns the process, and the source that it is to add."""
    rng = witness.rng
    if work == "a lesson":
        return Child(take_lesson, rng.random(), 10), None
    if work == "yat add":
        source = witness.new_source()
        if rng.random() < 0.25:
            source = write_textbook(source.with_suffix(".pdf"))
        return Child(command, "add", source, "--env", "bees"), source
    witness.lesson(2)
    if work == "a publish":
        return Child(publish), None
    witness.new_source("home/media/bees/", chapters=1)
    return Child(nightly), None


def finish(witness, work, child, source):
    assert child.wait().code in (0, -signal.SIGKILL), child.err
    if work == "a lesson":
        witness.saw(child.out)
    elif source and "Added" in child.out:
        witness.saw_added(source)


@pytest.mark.parametrize("home", range(size(1, 8)))
def test_a_kill_at_any_moment_loses_nothing_and_the_next_run_heals(witness, rng, counts, home):
    steps = {}
    for work in WORKS:
        child, source = start(witness, work)
        finish(witness, work, child.succeeds(), source)
        steps[work] = child.steps
    rows, kills, unhealed = rows_of(witness.home), 0, []
    staging = witness.home.warehouse.with_name("staging.duckdb")
    while kills < KILLS_IN_A_HOME:
        work, left_before = WORKS[(kills + home) % len(WORKS)], staging.exists() and staging.stat()
        child, source = start(witness, work)
        # The short delays fall between two writes, and the long ones in DuckDB's own work.
        if child.reaches(rng.randint(1, steps[work])):
            time.sleep(rng.uniform(0, rng.choice([0.002, 0.02, 0.2])))
            child.kill()
        finish(witness, work, child, source)
        rows = stays_readable(witness.home, rows)
        if child.code == 0:
            counts["kill -9: came too late, and was tried again"] += 1
            continue
        kills += 1
        counts[f"kill -9: in {work}, after its first write"] += 1
        counts["kill -9: of those, with a staging file open"] += staging.exists() and staging.stat() != left_before
        unhealed.append(source)
        if len(unhealed) == 6 or rng.random() < 0.2 or kills == KILLS_IN_A_HOME:
            witness.heals()
            assert not staging.exists()
            for again in filter(None, unhealed):  # as the learner would; it must not become a second source
                witness.add(again)
            rows, unhealed = rows_of(witness.home), []
            witness.move_clock(days=1)
    witness.heals()
    in_media = {path.name for path in witness.home.media("bees").glob("[!.]*")}
    assert {row["file"] for row in rows["sources"]} == in_media
    counts["kill -9: answers acknowledged meanwhile"] += sum(
        turn.is_acknowledged for turns in witness.lessons.values() for turn in turns
    )


@pytest.mark.parametrize("after_a_night", [False, True])
def test_adding_again_takes_up_the_copy_that_a_killed_add_left_unrecorded(witness, after_a_night):
    source = witness.new_source()
    shutil.copy(source, witness.home.media("bees"))
    if after_a_night:
        witness.heals()
    witness.add(source)
    witness.heals()
    assert len(rows_of(witness.home)["sources"]) == 2


def test_what_a_kill_leaves_behind_is_swept_once_it_is_old(witness):
    source, home = witness.new_source(), witness.home
    for step in range(1, 20):
        child = Child(command, "add", source, "--env", "bees")
        child.reaches(step)
        time.sleep(0.0005)
        child.kill()
        child.wait()
        if old := scratch_in(home):
            break
    assert old
    for path in old:
        os.utime(path, (time.time() - 86_400,) * 2)
    with replacing(home.envs / "bees" / "tutor.md") as in_use:
        in_use.write_text("Be brief.")
        assert not run_nightly(home).problems
        assert scratch_in(home) == [in_use]


@pytest.mark.skipif(not IS_SOAK, reason="it starts Prefect twice, so only the soak runs it")
def test_a_killed_yat_run_takes_its_server_along_and_the_next_one_heals(witness, counts):
    witness.lesson()
    rows, staging = rows_of(witness.home), witness.home.warehouse.with_name("staging.duckdb")
    with subprocess.Popen([YAT, "run", "nightly"]) as run:
        while not staging.exists():
            assert run.poll() is None
            time.sleep(0.01)
        family = psutil.Process(run.pid).children(recursive=True)
        run.kill()
    left = psutil.wait_procs(family, timeout=20)[1]
    assert family and not [process for process in left if process.status() != psutil.STATUS_ZOMBIE]
    stays_readable(witness.home, rows)
    assert "stopped before it finished" in str(witness.lesson(2)[0].events)
    subprocess.run([YAT, "run", "nightly"], check=True)
    witness.check()
    counts["kill -9: in `yat run nightly` on Prefect"] += 1
