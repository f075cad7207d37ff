"""/visualize in a lesson, against a scripted model. The first question, whose key is "drone", is open throughout."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.model_server import says, uses
from yat.study.research.saved_files import files_from_source
from yat.tutor.capabilities.visualize import MAX_DIAGRAMS

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pydot")

SOUND = 'digraph { queen -> egg [label="lays"] }'


@pytest.fixture
def nothing_to_draw_with(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "vl_convert", None)


def saves(spec, title="A life", format="graphviz"):
    return uses("save_diagram", format=format, title=title, spec=spec)


def saved(learner):
    return sorted((learner.home.envs / "bees").glob("diagrams/*"))


def described(turn):
    return [event["metadata"]["diagram"] for event in turn if "diagram" in event["metadata"]]


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_a_refused_spec_goes_back_to_the_model_and_a_sound_one_is_saved_shown_and_drawn(reader, model):
    model.script = [saves('digraph { a [image="bee.png"] }'), saves(SOUND), says("Follow the arrow.")]
    opener, turn, _ = reader.chat("/visualize a bee's life", "why?")
    refusal = model.turns[1]["messages"][-1]["content"][0]
    assert refusal["is_error"] and "image is not allowed" in refusal["content"]
    spec, picture = saved(reader)
    assert "queen\n└─ lays ─→ egg" in turn.text and ">lays</text>" in picture.read_text()
    (diagram,) = described(turn)
    assert (diagram["format"], diagram["title"], Path(diagram["path"])) == ("graphviz", "A life", spec)
    assert spec.read_text().startswith(diagram["spec"]) and turn[-1]["metadata"]["diagrams"] == [str(spec)]
    assert turn.of("question") == opener.of("question") and len(reader.records("help_taken")) == 1
    assert files_from_source(spec.parents[1], "notes") == [spec, picture]
    assert "save_diagram" not in json.dumps(model.turns[-1]["tools"])


def test_a_chart_is_shown_as_a_table_and_drawn(reader, model):
    encoding = {"x": {"field": "caste", "type": "nominal"}, "y": {"field": "days", "type": "quantitative"}}
    chart = {"mark": "bar", "data": {"values": [{"caste": "Queen", "days": 16}]}, "encoding": encoding}
    model.script = [saves(json.dumps(chart), format="vega-lite")]
    turn = reader.chat("/visualise days to hatch")[1]
    assert "Queen | 16 | █" in turn.of("table")
    picture, path = saved(reader)
    assert ">Queen</text>" in picture.read_text()
    assert json.loads(path.read_text())["data"] == chart["data"] and files_from_source(path.parents[1], "notes")


def test_no_part_of_a_diagram_may_give_the_key_away(reader, model):
    specs = ["digraph { drone }", 'digraph { a -> b [label="&#100;rones"] }', 'digraph { a [color="dro" + "ne"] }']
    specs += ["digraph { drone_bee }", "digraph { DroneBee }"]
    model.script = [*map(saves, specs), saves(SOUND, title="The drone"), says("I cannot draw that yet.")]
    turn = reader.chat("/visualize the males")[1]
    assert "drone" not in json.dumps(turn).lower() and not saved(reader)
    assert len(reader.records("guard_blocked")) == 6 and "saved no diagram" in turn.of("warning")


def test_a_turn_saves_only_so_many_and_none_replaces_another(reader, model, nothing_to_draw_with):
    model.script = [saves(SOUND)] * (MAX_DIAGRAMS + 2)
    turn = reader.chat("/visualize a life")[1]
    assert len(saved(reader)) == len(described(turn)) == MAX_DIAGRAMS and "install Graphviz" in turn.text


def test_the_question_comes_back_only_once_the_model_has_done_asking(reader, model):
    model.script = [uses("ask_user", question="Which stage?"), says("That needs no picture.")]
    _, paused, resumed = reader.chat("/visualize a life", "the first")
    assert not paused.of("warning") and "still waiting" not in paused.text
    assert "saved no diagram" in resumed.of("warning") and "still waiting" in resumed.text and not reader.verdicts()
