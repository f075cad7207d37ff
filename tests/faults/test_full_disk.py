"""No room to write: on a real file system that is full, and under a limit on the size of a file."""

import os
import shutil
import subprocess

import pytest

from tests.faults.children import Child, command, nightly
from tests.faults.oracle import rows_of, stays_readable
from tests.faults.pupil import take_lesson
from tests.faults.scale import size

NO_SPACE = "No space left on device"


def fill(home, leaving):
    ballast = home.root / "ballast"
    with ballast.open("wb") as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(home.root).free - leaving)
    return ballast


@pytest.mark.namespaced
def test_a_full_disk_is_named_spoils_nothing_and_heals_once_there_is_room(witness, rng, counts):
    learner, home = witness.learner, witness.home
    kept = home.root.rename(learner.folder / "kept")
    home.create()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m,mode=700", "tmpfs", home.root], check=True)
    shutil.copytree(kept, home.root, dirs_exist_ok=True)
    for turn in range(size(2, 6)):
        rows, warehouse_bytes = rows_of(home), home.warehouse.stat().st_size

        def in_mid_lesson(turn):
            if turn == 2:
                fill(home, leaving=rng.choice([0, 4096]))
            elif turn == 16:
                (home.root / "ballast").unlink()

        turns = witness.lesson(19, in_mid_lesson)
        errors = [event["content"] for turn in turns for event in turn.events if event["type"] == "error"]
        errors = [error for error in errors if not error.startswith("No question is open")]  # it could not be saved
        assert errors and all(NO_SPACE in error and "is saved" not in error for error in errors), errors
        assert turns[-1].is_whole
        counts["full disk: turns that failed"] += len(errors)

        # From nothing, through part of a copy of the warehouse, to a whole copy that cannot grow.
        leaving = [0, warehouse_bytes + 32_768, rng.randrange(65_536), rng.randrange(warehouse_bytes)][turn % 4]
        ballast, source = fill(home, leaving), witness.new_source()
        for work in ((command, "add", source, "--env", "bees"), (nightly,)):
            ended = Child(*work).wait()
            rows = stays_readable(home, rows)
            if ended.code == 0 and leaving > warehouse_bytes:  # the copy had free blocks enough
                continue
            assert ended.code == 1 and NO_SPACE in ended.err and "Added" not in ended.out, ended.err
            counts["full disk: adds and runs that failed"] += 1
        ballast.unlink()
        witness.add(source)
        witness.heals()
        witness.move_clock(days=1)

    fill(home, leaving=0)
    files = {path: path.read_bytes() for path in home.envs.rglob("*") if path.is_file()}
    for arguments in (["chat"], ["practice", "next"], ["profile", "prefer", "short turns"], ["env", "new", "wasps"]):
        outcome = learner.run(*arguments)
        assert outcome.code == 1 and NO_SPACE in outcome.err + outcome.out, arguments
    assert learner.lookup("frame") and learner.states()  # reading needs no room
    assert {path: path.read_bytes() for path in files} == files
    (home.root / "ballast").unlink()
    learner.ok("env", "new", "wasps")
    witness.heals()


def test_a_record_that_fits_only_in_part_is_taken_back(witness, rng, counts):
    for _ in range(size(3, 20)):
        child = Child(take_lesson, rng.random(), 8, largest_file=rng.randrange(200, 7000)).wait()
        witness.saw(child.out)
        assert "File too large" in child.err
        witness.move_clock(days=1)
        counts["full disk: lessons cut off in mid-record"] += 1
    witness.heals()
