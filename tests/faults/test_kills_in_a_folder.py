"""kill -9 while a linked folder's changes are being taken in."""

import shutil
import time

import pytest

from tests.faults.children import Child, command, nightly
from tests.faults.scale import size
from yat.pipeline.nightly import run_nightly


def text(number, edition=0):
    meaning = " ".join(f"{word}{number}" for word in ("one", "two", "three", "four", "five", "six"))
    return f"A *term{'x' * number}* is {meaning} in edition {edition}.\n"


@pytest.mark.parametrize("work", ["add", "nightly"])
def test_the_next_night_leaves_each_note_one_source_under_its_old_stem(learner, rng, counts, work):
    vault, saved = learner.folder / "vault", learner.folder / "saved"
    for number in range(5):
        learner.write(f"vault/n{number}.md", text(number))
    learner.ok("add", vault)
    learner.chat()
    shutil.copytree(learner.home.root, saved)
    learner.write("vault/n0.md", text(0, edition=1))
    (vault / "n1.md").rename(vault / "renamed.md")
    (vault / "n2.md").unlink()
    (vault / "n3.md").rename(vault / "n2.md")
    learner.write("vault/new.md", text(9))
    expected = {"n0": "n0.md", "n1": "renamed.md", "n3": "n2.md", "n4": "n4.md", "new": "new.md"}

    def start():
        shutil.rmtree(learner.home.root)
        shutil.copytree(saved, learner.home.root)
        return Child(command, "add", vault) if work == "add" else Child(nightly)

    steps = start().succeeds().steps
    for step in rng.sample(range(1, steps + 1), min(steps, size(3, 40))):
        child = start()
        if child.reaches(step):
            time.sleep(rng.uniform(0, 0.002))
            child.kill()
            counts["kill -9: while a folder is followed"] += 1
        child.wait()
        assert run_nightly(learner.home).problems == []
        sources = learner.ok("sources", "--json").json
        assert {row["stem"]: row["origin"] for row in sources} == {s: str(vault / name) for s, name in expected.items()}
        assert "edition 1" in learner.ok("page", "n0:s1").out and learner.records("files_left_out") == [], step
