"""Two chats, the web app, two flows and an add, all in one home at one time."""

import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

from tests.faults.children import Child, command, nightly
from tests.faults.oracle import Turn, rows_of, stays_readable
from tests.faults.pupil import latest_key, next_message, take_lesson
from tests.faults.scale import size
from tests.support.learner import YAT
from yat.api import Lesson
from yat.web.site import UPDATE, Site


def web_lesson(witness, site, turns):
    """Through the object that the pages call. Its end brings the charts up to date, in another process."""
    thread = site.open_lesson("bees")
    for turn in range(turns + 1):
        assert thread.wait(120)
        thread.send(next_message(witness.rng, witness.home) if turn < turns else "/quit")
    assert thread.wait(120)
    if not thread.is_over:  # it asks which of the learner's explanations to keep
        thread.send("none")
    assert thread.wait(120) and thread.is_over
    opener, *rest = (Turn(one.said, list(map(asdict, one.events))) for one in thread.screen.exchanges)
    witness.lessons[opener.events[0]["lesson"]] = rest
    return list(rest)


def crowd(witness, counts):
    site, rows, source = Site(witness.home), rows_of(witness.home), witness.new_source(chapters=2)
    chats = [Child(take_lesson, witness.rng.random(), 25) for _ in range(2)]
    add = Child(command, "add", source, "--env", "bees")
    turns = web_lesson(witness, site, 12)
    while not (update := site.jobs.latest(UPDATE)) or update.is_running:
        rows = stays_readable(witness.home, rows)
        time.sleep(0.1)
    for chat in chats:
        turns += witness.saw(chat.succeeds().out)
    add.succeeds()
    witness.saw_added(source)
    assert not update.problems
    errors = {(turn.message, event["content"]) for turn in turns for event in turn.events if event["type"] == "error"}
    # Another window may have settled the question first.
    assert errors <= {(command, "No question is open. /next goes on.") for command in ("/hint", "/skip")}
    counts["at once: two chats, a web lesson and an add beside two flows"] += 1


def test_windows_that_judge_one_answer_at_the_same_moment_count_it_once(witness, monkeypatch, counts):
    for _ in range(size(1, 2)):
        windows = [Lesson("bees") for _ in range(3)]
        assert any("own words" in str(windows[0].send(latest_key(witness.home) or "/hint")) for _ in range(20))
        assert "compare yours" in str(windows[0].send("the keeper hangs wasps upon the garden gate at night"))
        for window in windows:
            window.send("/mistakes")  # each now shows the same question
        with ThreadPoolExecutor() as pool, monkeypatch.context() as slow_disk:
            slow_disk.setattr(os, "fsync", lambda descriptor: time.sleep(0.3))
            replies = list(pool.map(lambda window: window.send("none"), windows))
        assert sum("verdict" in event.metadata for events in replies for event in events) == 1
        witness.move_clock(days=1)
        counts["at once: three windows judging one answer"] += 1
    witness.heals()


def statuses(witness):
    return {row["status"] for row in rows_of(witness.home)["flow_runs"]}


def test_everything_at_once_loses_nothing(witness, counts):
    for _ in range(size(1, 4)):
        flows = [Child(nightly), Child(nightly)]
        crowd(witness, counts)
        for flow in flows:
            flow.succeeds()
        witness.heals()
        witness.move_clock(days=1)
    assert statuses(witness) == {"completed"}


def test_two_runs_on_prefect_take_turns_while_lessons_go_on(witness, counts):
    runs = [subprocess.Popen([YAT, "run", flow]) for flow in ("nightly", "retro")]
    try:
        while not any(witness.home.tracker.rglob("run-*")):
            assert [run.poll() for run in runs] == [None, None]
            time.sleep(0.05)
        crowd(witness, counts)
        assert [run.wait(600) for run in runs] == [0, 0]
    finally:
        for run in runs:
            run.kill()
    witness.heals()
    assert statuses(witness) == {"completed"}
    assert {"nightly", "retro"} <= {row["flow"] for row in rows_of(witness.home)["flow_runs"]}
