"""The map as a learner edits it, and as a model drafts it."""

import json

import pytest

from tests.support.books import NOTES
from tests.support.drafting import drafts
from tests.support.key_checker import task_in
from tests.support.maps import SUMS, facts, points


def test_the_outline_gives_a_map_with_prerequisites_in_the_graph(reader):
    assert reader.states() == dict.fromkeys(["drone", "propolis", "the-colony", "waggle-dance", "swarm"], "new")
    reader.add_notes("Publishes the map too.", "more.txt")
    edges = reader.sql("SELECT target FROM edges WHERE source = 'bees/the-colony' AND relation = 'requires' ORDER BY 1")
    assert edges == [("bees/drone",), ("bees/propolis",)]


def test_a_cycle_is_refused_and_named(learner):
    learner.write_map(SUMS.replace('kind = "fact"', 'kind = "fact"\nrequires = ["counting"]'))
    outcome = learner.run("mastery")
    assert outcome.code == 1 and "frames → counting → frames" in outcome.err


def test_the_next_point_waits_for_its_prerequisite(learner):
    first, second = SUMS.split("\n\n")
    learner.write_map(f"{second}\n{first}")
    assert learner.point("counting")["waits_for"] == ["frames"]
    opener, passed = learner.chat("10")
    assert "in a box?" in opener.of("question") and "7 boxes" in passed.of("question")


def test_a_point_keeps_its_history_when_renamed_by_command_or_by_hand(learner):
    learner.write_map(SUMS)
    learner.chat("10")
    events = learner.point("frames")["events"]
    learner.ok("mastery", "rename", "frames", "box-size", "Box size")
    assert learner.point("box-size")["events"] == events and learner.point("counting")["requires"] == ["box-size"]
    learner.write_map(SUMS.replace('"frames"', '"by-hand"'))
    assert learner.point("by-hand")["events"] == events


def test_a_placement_check_tests_out_of_units_until_the_first_miss(learner):
    learner.write_map(facts(12, units=3))
    *_, results, onward = learner.chat("/placement", "101", "103", "105", "999", "")
    assert "You tested out of “Yard A”." in results.text and "hive 4" in onward.of("question")
    assert [name for name, state in learner.states().items() if state == "explained"] == ["f1", "f3", "f5"]
    assert learner.ok("practice", "mistakes", "--json").json == []


def test_a_models_draft_is_checked_against_the_source_and_its_hints_against_the_key(reader, model):
    question = {"ask": "Which bee has no sting?", "answers": ["drone"], "hints": ["It is the drone.", "A male."]}
    real = {"title": "Males", "kind": "fact", "quote": "It has no sting", "questions": [question]}
    invented = real | {"title": "Wasps", "quote": "Wasps make paper"}
    model.script = [drafts(real, invented), drafts(real), drafts()]
    drafted = reader.ok("mastery", "draft", "--json").json
    assert drafted == [{"unit": "The colony", "by": "claude-sonnet-5-6"}, {"unit": "Foraging", "by": "outline"}]
    assert "Wasps" in json.dumps(model.requests[1]["messages"][-1])
    assert reader.states() == {"males": "new", "waggle-dance": "new"}
    opener, hinted = reader.chat("/hint")
    assert "Which bee has no sting?" in opener.of("question") and "Hint: A male." in hinted.text


DANCE = {"title": "Directions", "kind": "concept", "quote": "running a figure of eight"}
DANCE["ideas"] = [{"about": "what it tells", "says": "Where the flowers are."}]


@pytest.mark.parametrize("edit", [('title = "swarm"', 'title = "swarms"'), ('id = "swarm"', '# exam\nid = "swarm"')])
def test_a_model_replaces_only_the_rules_points_that_were_neither_begun_nor_edited(reader, model, monkeypatch, edit):
    with monkeypatch.context() as patch:
        patch.setenv("YAT_PROVIDER", "none")
        reader.ok("mastery", "draft")
        reader.chat("drone")
    path = reader.home.root / "envs/bees/map.toml"
    path.write_text("# mine\n" + path.read_text().replace(*edit))
    again = {"title": "Drones", "kind": "fact", "quote": "It has no sting"}
    again["questions"] = [{"ask": "Which bee has no sting?", "answers": ["drone"]}]
    glue = DANCE | {"title": "Sealing", "quote": "to seal cracks in the hive"}
    leaving = DANCE | {"title": "Leaving", "quote": "leaves with the old queen"}
    model.script = [drafts(again, glue), drafts(DANCE), drafts(leaving)]
    assert [row["by"] for row in reader.ok("mastery", "draft", "all", "--json").json] == ["claude-sonnet-5-6"] * 3
    assert task_in(model.requests[0])["has_already"] == ["drone", "propolis"]  # one passed, and one asked
    assert list(reader.states()) == ["drone", "propolis", "sealing", "directions", "swarm", "leaving"]
    assert reader.states()["drone"] == "explained"
    assert path.read_text().startswith("# mine") and reader.ok("mastery", "draft", "all", "--json").json == []


def test_an_idea_that_the_passage_does_not_bear_out_is_left_out_and_so_is_a_point_with_none_left(reader, model):
    false = {"about": "who dances", "says": "Only the queen."}
    model.checker.false_statements = {false["says"]}
    mixed, unfounded = DANCE | {"ideas": [false, *DANCE["ideas"]]}, DANCE | {"title": "Dancers", "ideas": [false]}
    model.script = [drafts(), drafts(mixed, unfounded)]
    reader.ok("mastery", "draft")
    assert "dancers" not in points(reader)
    assert [idea.says for idea in points(reader)["directions"].ideas] == ["Where the flowers are."]


def test_a_point_of_a_chapter_that_is_not_drafted_yet_can_be_learned_by_its_heading(learner):
    learner.add_notes(NOTES.replace("## Swarming", "## A swarm"))
    assert "cloud of bees" in learner.chat("/learn swarm")[1].of("question")
