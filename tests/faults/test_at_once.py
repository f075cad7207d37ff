"""Two chats, the dashboard, two flows and an add, all in one home at one time."""

import subprocess
import time
from dataclasses import asdict

from tests.faults.children import Child, command, nightly
from tests.faults.oracle import Turn, rows_of, stays_readable
from tests.faults.pupil import next_message, take_lesson
from tests.faults.scale import size
from tests.support.learner import YAT
from yat.web.site import Site


def dashboard_lesson(witness, site, turns):
    """Through the object that the pages call. Its end publishes, on a thread of its own."""
    sitting = site.open_lesson("bees")
    for turn in range(turns + 1):
        assert sitting.wait(120)
        sitting.send(next_message(witness.rng, witness.home) if turn < turns else "/quit")
    assert sitting.wait(120)
    opener, *rest = (Turn(one.said, list(map(asdict, one.events))) for one in sitting.exchanges)
    witness.lessons[opener.events[0]["lesson"]] = rest
    return list(rest)


def crowd(witness, counts):
    site, rows, source = Site(witness.home, ""), rows_of(witness.home), witness.new_source(chapters=2)
    chats = [Child(take_lesson, witness.rng.random(), 25) for _ in range(2)]
    add = Child(command, "add", source, "--env", "bees")
    turns = dashboard_lesson(witness, site, 12)
    while site.is_publishing:
        rows = stays_readable(witness.home, rows)
        time.sleep(0.1)
    for chat in chats:
        turns += witness.saw(chat.succeeds().out)
    add.succeeds()
    witness.saw_added(source)
    assert not site.publishing_problems
    assert not [event for turn in turns for event in turn.events if event["type"] == "error"]
    counts["at once: two chats, a dashboard lesson and an add beside two flows"] += 1


def statuses(witness):
    return {row["status"] for row in rows_of(witness.home)["flow_runs"]}


def test_everything_at_once_loses_nothing(witness, counts):
    for _ in range(size(1, 5)):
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
