"""Warehouse plus tail equals a full replay, wherever the split falls and whatever happened to the files."""

import shutil
from datetime import UTC, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support.books import COLONY, EXPLANATION
from tests.support.record_tables import START, publish, rows
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.records import kinds
from yat.records.journal import Journal
from yat.records.scan import admit, scan
from yat.rules.fold import replay
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import load_state

pytestmark = pytest.mark.slow

ENVS = ("a", "b")
ACTIONS = [
    "wrong",
    "wrong",
    "correct",
    "correct",
    "skip",
    "retract",
    "start",
    "finish",
    "publish",
    "publish",
    "tear",
    "copy",
    "edit",
    "hide",
]
STEPS = st.lists(
    st.tuples(st.sampled_from(ACTIONS), st.sampled_from(ENVS), st.integers(0, 2), st.integers(0, 3)),
    min_size=6,
    max_size=14,
)


def act(home, written, action, env, number, day):
    """Days come in any order, so many records are late."""
    journal = Journal(home.tracker, Clock(START + timedelta(day), UTC), "lesson", f"{env}{day}")
    files = sorted(home.tracker.rglob("*.jsonl"))
    file = files[number % len(files)] if files else None
    if action in ("wrong", "correct", "skip"):
        citation = kinds.Citation(stem="s", sha256="", location="s:p1", page_label="1")
        question = kinds.Question(id=str(number), prompt="?", keys=("k",), citation=citation, evidence="")
        asked = journal.append(kinds.QuestionAsked(question=question), env=env)
        said = journal.append(kinds.LearnerSaid(text=action), env=env)
        outcome = (
            kinds.QuestionSkipped(question_id=question.id)
            if action == "skip"
            else kinds.AnswerGraded(question_id=question.id, verdict=action)
        )
        written.append(journal.append(outcome, env=env, cites=[asked.id, said.id]))
    elif action == "retract" and written:
        target = written[number % len(written)]
        journal.append(kinds.Retracted(), env=target.env, cites=[target.id])
    elif action == "start":
        written.append(journal.append(kinds.FlowStarted(flow="ingest")))
    elif action == "finish" and written:
        journal.append(kinds.FlowFinished(flow="ingest", status="completed"), cites=[written[-1].id])
    elif action == "publish":
        publish(home)
    elif action == "tear" and file:
        file.write_bytes(file.read_bytes() + b'{"v": 1, "id')
    elif action == "copy" and file:
        shutil.copyfile(file, home.tracker / f"copy-{len(files)}.jsonl")
    elif action == "edit" and file:
        file.write_bytes(b"edited" + file.read_bytes())
    elif action == "hide" and file:
        hidden = sorted(home.tracker.rglob("*.away"))  # as a sync tool does: one file leaves, an earlier one returns
        file.rename(file.with_name(f"{len(written)}-{file.stem}.away"))
        for path in hidden:
            path.rename(path.with_suffix(".jsonl"))


@settings(max_examples=15)
@given(STEPS)
def test_fresh_context_and_incremental_publishes_equal_a_full_replay(tmp_path_factory, steps):
    home, written = Home(tmp_path_factory.mktemp("home")), []
    warehouse = Warehouse(home.warehouse)
    for step in steps:
        act(home, written, *step)
        records = [entry.record for entry in admit(scan(home.tracker, {})).entries]
        assert load_state(home, warehouse, ENVS).envs == {
            env: replay([r for r in records if r.env == env]) for env in ENVS
        }
    publish(home)
    incremental = rows(home)
    home.warehouse.unlink()
    publish(home)
    assert rows(home) == incremental


MOVES = st.sampled_from(
    [
        *([key] for key in ("drone", "propolis", "swarm", "waggle dance", "wasp", "")),
        *([command] for command in ("/hint", "/show", "/skip", "/dispute", "/suspend", "/stop", "/placement")),
        ["wasp", "I mixed them up."],
        ["/quiz 2", "drone"],
        ["/test 2", "propolis"],
        ["/learn the-colony", EXPLANATION, "all"],
        ["/notebook keep all"],
    ]
)


@settings(max_examples=6, phases=[Phase.generate])  # shrinking whole lessons takes minutes
@given(
    st.lists(st.tuples(st.integers(1, 9), st.lists(MOVES, min_size=2, max_size=5)), min_size=2, max_size=4), st.data()
)
def test_real_lessons_split_after_any_line_equal_a_full_replay(reader, lessons, data):
    home = reader.home
    for journal in [*home.tracker.rglob("lesson-*.jsonl"), *home.root.rglob("notebook/*.md")]:
        journal.unlink()
    reader.on(1).chat(*COLONY)
    for day, moves in lessons:
        reader.on(day).chat(*(message for move in moves for message in move))
    whole = {path: path.read_bytes() for path in sorted(home.tracker.rglob("lesson-*.jsonl"))}
    lines = [(path, line) for path, content in whole.items() for line in content.splitlines(keepends=True)]
    before = lines[: data.draw(st.integers(0, len(lines)), "split")]
    for path in whole:
        path.write_bytes(b"".join(line for owner, line in before if owner == path))
    publish(home)
    for path, content in whole.items():
        path.write_bytes(content)

    records = [entry.record for entry in admit(scan(home.tracker, {})).entries if entry.record.env == "bees"]
    assert load_state(home, Warehouse(home.warehouse), ["bees"]).envs["bees"] == replay(records)
    publish(home)
    incremental = rows(home)
    assert incremental["mastery_events"] and incremental["notes"]
    with TemporaryDirectory() as folder:
        fresh = Home(shutil.copytree(home.root, Path(folder, "home"), ignore=shutil.ignore_patterns("warehouse")))
        publish(fresh)
        assert rows(fresh) == incremental


def test_after_a_publish_only_the_new_lines_are_read(reader):
    reader.chat("wasp")
    publish(reader.home)
    warehouse = Warehouse(reader.home.warehouse)
    assert load_state(reader.home, warehouse, ["bees"]).oldest_unpublished_lesson is None
    reader.on(2).chat()
    assert str(load_state(reader.home, warehouse, ["bees"]).oldest_unpublished_lesson) == "2027-03-02"
