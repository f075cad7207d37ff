"""The Python API, and a plugin package that uses nothing else."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import pytest

from tests.support.learner import YAT, turns_in
from tests.support.model_server import says, uses
from tests.support.projects import set_up
from yat import api
from yat.home.paths import bundled
from yat.tutor.turn import events

PLUGIN = Path(__file__).parents[1] / "support" / "plugin"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The plugin as pip lays it out, on the path of each new process."""
    folder = tmp_path / "site"
    shutil.copytree(PLUGIN / "yat_dice", folder / "yat_dice")
    groups = tomllib.loads((PLUGIN / "pyproject.toml").read_text())["project"]["entry-points"]
    info = folder / "yat_dice-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: yat-dice\nVersion: 1.0\n")
    lines = [line for group, points in groups.items() for line in (f"[{group}]", *map(" = ".join, points.items()))]
    (info / "entry_points.txt").write_text("\n".join(lines))
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=":")
    return info


def yat(*arguments, lines=()):
    return subprocess.run([YAT, *arguments, "--json"], input="\n".join(lines), capture_output=True, text=True)


def test_a_plugin_adds_a_tool_a_capability_and_a_connector(builder, model, site):
    builder.add_notes()
    set_up(builder, evidence='board = "cards.txt"')
    builder.write("home/envs/bees/cards.txt", "users orders products")
    rolls = [uses("tool", name="dice", arguments={"sides": sides}) for sides in (2, 20_000, 1, 0)]
    model.script = [*rolls, says("What came up?"), says("That is fine.")]
    lines = ["Roll for me?", "six", "/check", "/next", "/warm_up bees", "1", "/warmup crash", "drone"]
    _, rolled, resumed, checked, _, asked, coached, crashed, answered = turns_in(yat("chat", lines=lines).stdout)

    assert "- roll: Roll a die." in model.turns[0]["tools"][-1]["description"]
    small, huge, broken, reply = (request["messages"][-1]["content"][0] for request in model.turns[1:5])
    assert (small["content"], len(huge["content"]), broken["is_error"], reply["content"]) == ("66", 8000, True, "six")
    assert "roll failed" in rolled.of("warning") and "How many sides" in rolled.text and "came up" in resumed.text

    assert "Checked (kanban). 3 cards are done." in checked.text and checked[-1]["metadata"]["evidence"] == "shown"

    done = asked[-1]
    assert done["metadata"] == {
        **{"topic": "bees", "answer": "a _____", "stage": "ask"},
        **{"status": "completed", "capability": "warmup", "paused": True},
    }
    assert done["turn"] == coached[-1]["turn"] and "loaded dice" not in json.dumps([asked, coached])
    assert "You said 1, in bees." in coached.text and "That is fine." in coached.text
    assert "no dice" in crashed.of("error") and crashed[-1]["metadata"]["status"] == "failed"
    assert "Correct" in answered.text


def test_a_broken_plugin_is_named_and_none_replaces_a_built_in(learner, site):
    (site.parent / "bad.py").write_text(
        "from yat.api import Capability\nQUIT = Capability('quit', '', print)\nX = 3\n"
        "async def run(turn): ...\nLATER = Capability('later', '', run)"
    )
    with (site / "entry_points.txt").open("w") as file:
        file.write("[yat.capabilities]\na = bad:QUIT\nb = bad:X\nc = missing:X\nd = bad:LATER\ne = yat_dice:WARMUP")
    listed = yat("plugins")
    assert [row["name"] for row in json.loads(listed.stdout) if row["package"] == "yat-dice"] == ["warmup"]
    assert listed.returncode == 1 and re.findall(r"The plugin (\w) of yat-dice is left out", listed.stderr) == [*"abcd"]


def test_the_api_gives_the_same_events_as_json(reader):
    def without_ids(events):
        return [json.loads(json.dumps(event | {"lesson": ""})) for event in events]

    with api.Lesson("bees") as lesson:
        heard = [*lesson.opener, *lesson.send("wasp")]
    reader.lesson_file().unlink()
    assert without_ids(map(asdict, heard)) == without_ids(event for turn in reader.chat("wasp") for event in turn)
    with pytest.raises(api.YatError, match="has ended"):
        lesson.send("drone")


def test_an_unknown_capability_ends_its_turn_and_not_the_lesson(reader):
    with api.Lesson("bees") as lesson:
        error, done = lesson.send("hello", capability="dance")
        assert (error.type, done.metadata["status"]) == ("error", "failed") and "research" in error.content
        assert "Correct" in lesson.send("drone")[0].content


def test_a_late_subscriber_gets_a_bounded_replay_of_the_turn_and_then_follows(reader, monkeypatch):
    monkeypatch.setattr(events, "REPLAY_EVENTS", 2)
    with api.Lesson("bees") as lesson:
        late, later = [], []
        first = lesson.send("drone")
        stop = lesson.subscribe(late.append)
        lesson.subscribe(later.append, after=first[-2].seq)
        second = lesson.send("/hint")
        stop()
        third = lesson.send("/hint")
    assert len(first) > 2 and late == first[-2:] + second and later == first[-1:] + second + third


def test_the_examples_in_the_docs_run_and_name_the_whole_api(reader):
    page = (bundled() / "docs" / "reference" / "python.md").read_text()
    assert [name for name in api.__all__ if f"`{name}" not in page] == []
    script = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    assert "Today's plan" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout


@pytest.mark.parametrize("on", ["content", "done"])
@pytest.mark.parametrize("through_a_thread", [False, True])
def test_a_listener_may_close_the_lesson_and_the_turn_is_still_whole(reader, on, through_a_thread):
    lesson = api.Lesson("bees")
    with ThreadPoolExecutor(1) as other:
        close = (lambda: other.submit(lesson.close).result()) if through_a_thread else lesson.close
        lesson.subscribe(lambda event: close() if event.type == on else None, after=lesson.opener[-1].seq)
        heard = lesson.send("drone")
    assert "Correct" in heard[0].content and heard[-1].metadata["status"] == "completed" and lesson.ended
    lesson.close()
    assert [record["kind"] for record in reader.records()].count("lesson_closed") == 1
    assert reader.records()[-1]["kind"] == "lesson_closed"


def test_a_listener_that_sends_is_refused_and_spoils_no_turn(reader):
    with api.Lesson("bees") as lesson:
        with pytest.raises(api.YatError, match="A listener cannot take a turn"):
            lesson.subscribe(lambda _: lesson.send("wasp"))
        stop = lesson.subscribe(lambda _: lesson.send("wasp"), after=lesson.opener[-1].seq)
        with pytest.raises(api.YatError, match="A listener cannot take a turn"):
            lesson.send("drone")
        stop()
        assert "Correct" in lesson.send("propolis")[0].content
    assert reader.verdicts() == ["correct", "correct"]
