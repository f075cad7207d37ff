"""Homes that earlier releases wrote must open whole. Add a folder for each new format, and never edit one."""

import shutil
from pathlib import Path


def test_format_1(learner):
    shutil.rmtree(learner.home.root)
    shutil.copytree(Path(__file__).with_name("format-1"), learner.home.root)
    stored = len(learner.records())
    learner.on(3).add_notes("Publishes the warehouse.", "new.txt")
    assert learner.sql("FROM quarantine") == []
    assert learner.sql("SELECT count(*) FROM records WHERE day < '2027-03-03'") == [(stored,)]
    assert learner.sql("SELECT answer, verdict, grader FROM attempts") == [
        ("wasp", "wrong", "rules"),
        ("glue", "correct", "learner"),
        ("the old queen", "correct", "rules"),
    ]
    assert learner.sql("SELECT text FROM profile_lines") == [("Short replies.",)]
    opener, onward = learner.chat("drone")
    assert "Foraging" in opener.of("block") and "male bee" in opener.of("question")
    assert "figure of eight" in onward.of("question")
