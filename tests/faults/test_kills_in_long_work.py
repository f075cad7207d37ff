"""kill -9 while a skimmed book is read closely, and while a home from an earlier release is upgraded."""

import shutil
import signal
import time
from pathlib import Path

import pytest

from tests.faults.children import Child, nightly
from tests.faults.oracle import Witness, rows_of, stays_readable
from tests.faults.pupil import take_lesson
from tests.faults.scale import size
from tests.support.textbooks import write_long_pdf
from yat.extract.pdf import reader
from yat.home.settings import Clock
from yat.sources.rebuild import catch_up
from yat.warehouse.publish import publishing

OLD_HOME = Path(__file__).parents[1] / "stored" / "format-1-with-memory"


class Work:
    """Something that is done once to a home. It is first tried undisturbed, and the home is then put back."""

    def __init__(self, learner, *work):
        self._learner, self._work = learner, work
        self._kept = shutil.copytree(learner.home.root, learner.folder / "kept")
        self._steps = Child(*work).succeeds().steps
        self.points = points_of(learner)
        self._start_again()

    def _start_again(self):
        shutil.rmtree(self._learner.home.root)
        shutil.copytree(self._kept, self._learner.home.root)

    def kill(self, rng):
        """After one of its writes, or in the reading between two, which writes nothing."""
        while True:
            child = Child(*self._work)
            if child.reaches(rng.randint(1, rng.choice([self._steps // 2, self._steps]))):
                time.sleep(rng.uniform(0, rng.choice([0.002, 0.05, 0.3])))
                child.kill()
            if child.wait().code:
                assert child.code == -signal.SIGKILL, child.err
                return
            self._start_again()


def points_of(learner):
    return {point["point"]: point["state"] for point in learner.ok("mastery", "--json").json["points"]}


@pytest.mark.parametrize("book", range(size(1, 6)))
def test_a_kill_while_a_skimmed_book_is_read_closely_loses_nothing(learner, rng, counts, monkeypatch, book):
    monkeypatch.setattr(reader, "LONG_BOOK", 20)
    witness = Witness(learner, rng, monkeypatch)
    witness.add(write_long_pdf(learner.folder / "combs.pdf"))
    witness.lesson(3)
    rows = rows_of(learner.home)
    assert not any(block["reliable"] for block in rows["blocks"])
    night = Work(learner, nightly)
    for _ in range(size(3, 6)):
        night.kill(rng)
        counts["kill -9: in the night that reads a book closely"] += 1
        blocks = stays_readable(learner.home, rows)["blocks"]
        assert len({block["reliable"] for block in blocks}) == 1, "a part of the book was published"
        assert r"$\frac{1}{2}$" in learner.ok("page", "combs:p13", "--json").json["text"]
    witness.heals()
    assert learner.sql("SELECT bool_and(reliable) FROM blocks") == [(True,)] and points_of(learner) == night.points


@pytest.mark.parametrize("home", range(size(1, 6)))
def test_a_kill_while_an_old_home_is_upgraded_loses_nothing(learner, rng, counts, monkeypatch, home):
    shutil.rmtree(learner.home.root)
    shutil.copytree(OLD_HOME, learner.on(4).home.root)
    stored = {record["id"] for record in learner.records()}
    catch_up(learner.home, Clock())
    with publishing(learner.home, Clock()) as staged:
        staged.execute("UPDATE internal.build SET format = 'of an earlier release'")
    witness = Witness(learner, rng, monkeypatch)
    upgrade = Work(learner, take_lesson, 0, 0)
    for _ in range(size(3, 6)):
        upgrade.kill(rng)
        counts["kill -9: in the upgrade of an old home"] += 1
    witness.lesson(0)
    assert points_of(learner) == upgrade.points
    witness.lesson(4)
    witness.heals()
    assert stored <= {record["id"] for record in rows_of(learner.home)["records"]}
