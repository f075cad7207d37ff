"""The course follows its source, and what the learner wrote or earned stays theirs."""

import json

import pytest

from tests.support.books import FAULTS, NOTES
from tests.support.maps import points
from tests.support.model_server import says
from yat.extract.notes import markdown_and_text
from yat.home.settings import Clock
from yat.pipeline.nightly import run_nightly
from yat.study.learner import Learner
from yat.study.memory.flashcards import cards_of
from yat.study.study import Study
from yat.warehouse.connection import Warehouse

WRONG = (FAULTS / "bio-v1.md").read_text()
RIGHT = WRONG.replace("lysosome", "ribosome")
GROWN = (FAULTS / "grown-note.md").read_text()


def keys(learner):
    return {name: point.questions[0].answers for name, point in points(learner).items() if point.questions}


def edit_map(learner, old, new):
    path = learner.home.envs / "bees/map.toml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return path


def night(learner):
    report = run_nightly(learner.home)
    assert (report.problems, report.warnings) == ([], [])
    return "\n".join(report.summary)


@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_corrected_word_becomes_the_key_and_its_gate_opens_again(learner):
    learner.add_notes(WRONG)
    learner.chat("osmosis", "lysosome", "nucleus")
    told = learner.on(2).add_notes(RIGHT).out.splitlines()
    assert told[0].startswith("Replaced notes") and len(told) == 2
    assert "2 points with a new answer" in told[1] and "ribosome" not in told[1]
    assert keys(learner) == {"osmosis": ("Osmosis",), "ribosome": ("ribosome",), "nucleus": ("nucleus",)}
    assert [event["kind"] for event in learner.point("ribosome")["events"]] == ["introduced", "explained", "changed"]
    assert learner.states() == {
        "osmosis": "explained",
        "ribosome": "introduced",
        "nucleus": "explained",
        "cells": "introduced",
    }
    opener, second, *_ = learner.chat("osmosis", "ribosome", "nucleus")
    assert told[1] in opener.text + opener.of("warning") and "The ribosome is" in second.of("passage")
    assert learner.verdicts() == ["correct"] * 6 and learner.states()["ribosome"] == "explained"
    assert "follows the change" not in learner.chat()[0].of("warning")
    night(learner)
    loaded = Learner(learner.home, Clock(), Warehouse(learner.home.warehouse))
    assert "lysosome" not in str(points(learner)["cells"].ideas) + str(cards_of(Study(loaded, loaded.envs[0])))


def test_a_mistake_that_the_source_caused_goes_with_the_correction(learner):
    learner.add_notes(WRONG)
    learner.chat("osmosis", "ribosome", "n", "My notes are wrong.")
    learner.add_notes(RIGHT)
    assert learner.ok("practice", "mistakes", "--json").json == []
    learner.chat("ribosome")
    assert learner.verdicts() == ["correct", "wrong", "correct"]


def test_a_question_that_was_left_open_is_not_marked_by_the_old_key(learner):
    learner.add_notes(WRONG)
    learner.ok("practice", "next")
    learner.ok("practice", "answer", "osmosis")
    learner.add_notes(RIGHT)
    learner.chat("ribosome")
    assert learner.verdicts() == ["correct", "correct"]


def test_a_test_that_was_sealed_loses_the_question_whose_key_changed(learner):
    learner.add_notes(WRONG)
    learner.chat("osmosis", "lysosome", "nucleus")
    learner.on(2).chat("/test")
    learner.add_notes(RIGHT)
    learner.chat("ribosome", "ribosome", "/stop")
    by_id = {r["id"]: r["data"]["question"] for r in learner.records("question_asked")}
    marked = [by_id[r["cites"][0]]["point"] for r in learner.records("answer_graded")]
    assert marked and "lysosome" not in marked


@pytest.mark.parametrize("begun_with", [1, 2])
def test_definitions_that_are_appended_get_points(learner, begun_with):
    learner.add_notes("\n\n".join(GROWN.split("\n\n")[: 1 + begun_with]))
    learner.chat("osmosis")
    assert "added" in learner.add_notes(GROWN).out
    assert list(keys(learner)) == ["osmosis", "mitosis", "nucleus"] and learner.states()["osmosis"] == "explained"


@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_reworded_point_keeps_its_state_and_its_review(learner):
    learner.add_notes(WRONG)
    learner.chat("osmosis")
    before = learner.point("osmosis")
    learner.write("home/media/bees/notes.md", WRONG.replace("movement of", "net flow of"))
    assert "reworded" in night(learner)
    assert [learner.point("osmosis")[name] for name in ("events", "next_review")] == [
        before["events"],
        before["next_review"],
    ]
    assert "net flow of" in learner.on(2).chat()[0].of("question")


def test_what_was_edited_deleted_or_written_by_hand_stays_so(learner):
    learner.add_notes(WRONG)
    learner.chat("osmosis", "lysosome")
    edit_map(learner, 'answers = ["Osmosis"]', 'answers = ["Osmosis", "water flow"]  # from class')
    edit_map(learner, 'title = "lysosome"', '# On the exam\ntitle = "Protein maker"')
    path = edit_map(learner, 'answers = ["lysosome"]', 'answers = ["lysosome"]  # check\nhints = ["It is tiny."]')
    tables = path.read_text().split("[[points]]")
    own = '\nid = "mine"\ntitle = "My own"   # typed\nunit = "Cells"\n\n'
    path.write_text("[[points]]".join([*tables[:3], own]))  # which deletes the nucleus and the section's own point
    told = learner.add_notes(RIGHT.replace("more solute", "less water").replace("stores", "holds")).out
    assert "1 point left as you edited" in told
    assert keys(learner) == {"osmosis": ("Osmosis", "water flow"), "lysosome": ("ribosome",)}
    changed = points(learner)["lysosome"]
    assert (changed.title, changed.questions[0].hints) == ("Protein maker", ("It is tiny.",))
    assert all(words in path.read_text() for words in ("# from class", "# On the exam", "# check", own.strip()))
    learner.add_notes(RIGHT + "\nA **vacuole** is a sac of fluid inside a plant cell.\n")
    assert set(points(learner)) == {"osmosis", "lysosome", "vacuole", "mine"}
    assert keys(learner)["osmosis"] == ("Osmosis", "water flow") and not points(learner)["osmosis"].lost


@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_point_whose_text_was_taken_out_is_set_aside_and_comes_back_with_it(learner):
    learner.add_notes(WRONG)
    learner.chat("osmosis", "lysosome", "nucleus")
    cut = "\n\n".join(part for part in WRONG.split("\n\n") if "lysosome" not in part)
    assert "1 point set aside" in learner.add_notes(cut).out
    lost = learner.point("lysosome")
    assert (lost["lost_source"], lost["suspended"], lost["state"]) == (True, True, "explained")
    assert "lost its source" in learner.ok("mastery", "why", "lysosome").out and learner.ok("lint", "--json").json == []
    assert ["proteins" in q["prompt"] for q in learner.on(2).answer_all("next")] == [False, False]
    night(learner)
    assert "1 point back" in learner.add_notes(WRONG).out
    assert ["proteins" in q["prompt"] for q in learner.answer_all("next")] == [True]


def test_a_renamed_chapter_and_moved_text_keep_their_points(reader):
    reader.chat("drone", "propolis")
    drone = "A *drone* is a male bee whose only work is to mate with a young queen. It has no sting.\n\n"
    moved = NOTES.replace(drone, "").replace("## Swarming\n\n", f"## Swarming\n\n{drone}")
    reader.add_notes(moved.replace("## The colony", "## New\n\nWelcome.\n\n## The hive"))
    places = {name: (point.unit, point.location) for name, point in points(reader).items()}
    assert places["drone"] == ("Swarming", "notes:s6") and places["propolis"] == ("The hive", "notes:s4")
    assert [name for name, state in reader.states().items() if state == "explained"] == ["propolis", "drone"]
    assert reader.ok("lint", "--json").json == []


@pytest.mark.usefixtures("terms_asked_one_way")
def test_the_same_bytes_in_another_format_block_nothing(reader):
    reader.chat("drone", "wasp", "It is a resin.")
    night(reader)
    (reader.home.media("bees") / "notes.md").rename(reader.home.media("bees") / "notes.html")
    night(reader)
    assert reader.sql("SELECT stem, file, page_count FROM sources") == [("notes", "notes.html", 1)]
    assert [row["location"] for row in reader.ok("practice", "mistakes", "--json").json] == ["notes:s1"]
    opener, *_ = reader.on(2).chat("propolis", "drone")
    assert opener.cited("question") == ["notes:s1"] and reader.verdicts()[-2:] == ["correct", "correct"]
    night(reader)
    assert reader.states()["drone"] == "recalled"


@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_release_that_cuts_a_source_anew_keeps_every_point(reader, monkeypatch):
    reader.chat("drone", "wasp", "It is a resin.")
    before, read = keys(reader), markdown_and_text.read_text
    monkeypatch.setattr(
        markdown_and_text, "read_text", lambda words, **how: read(words.replace("## Preface", "Preface"), **how)
    )
    reader.home.warehouse.unlink()
    opener, *_ = reader.on(2).chat("propolis", "drone")
    assert opener.cited("question") == ["notes:s2"] and reader.verdicts()[-2:] == ["correct", "correct"]
    assert keys(reader).items() >= before.items() and points(reader)["drone"].location == "notes:s2"
    night(reader)


@pytest.mark.parametrize("remove_first", [True, False])
def test_a_new_edition_under_another_name_takes_over_the_points(learner, remove_first):
    learner.add_notes(WRONG, "first.md")
    learner.chat("osmosis", "lysosome", "nucleus")
    steps = [lambda: learner.ok("sources", "remove", "first"), lambda: learner.add_notes(RIGHT, "second.md")]
    for step in steps[:: 1 if remove_first else -1]:
        step()
    assert list(keys(learner)) == ["osmosis", "ribosome", "nucleus"] and learner.states()["nucleus"] == "explained"
    assert {point.stem for point in points(learner).values()} == {"second"}


def test_a_models_points_stay_unless_what_they_rest_on_changed(learner, model):
    def fact(title, quote, answer):
        return {
            "title": title,
            "kind": "fact",
            "quote": quote,
            "questions": [{"ask": f"{title}?", "answers": [answer]}],
        }

    drafted = [fact("Water", "movement of water", "osmosis"), fact("Maker", "builds proteins", "lysosome")]
    model.script = [says(json.dumps({"points": drafted}))]
    learner.add_notes(WRONG)
    learner.ok("mastery", "draft")
    learner.chat("osmosis", "/next", "lysosome")
    calls = len(model.requests)
    learner.add_notes(RIGHT + "\nA **vacuole** is a sac of fluid inside a plant cell.\n")
    assert keys(learner) == {"water": ("osmosis",), "ribosome": ("ribosome",), "vacuole": ("vacuole",)}
    assert points(learner)["ribosome"].was == ("maker",) and len(model.requests) == calls


def test_a_model_may_still_replace_an_untouched_draft_that_followed_its_source(learner, model, monkeypatch):
    learner.add_notes(WRONG)
    with monkeypatch.context() as patch:
        patch.setenv("YAT_PROVIDER", "none")
        learner.ok("mastery", "draft")
    learner.add_notes(RIGHT)
    idea = {"title": "Flow", "kind": "concept", "quote": "movement of water", "ideas": [{"about": "a", "says": "b"}]}
    model.script = [says(json.dumps({"points": [idea]}))]
    learner.ok("mastery", "draft")
    assert list(points(learner)) == ["flow"]


def test_forgetting_a_source_takes_its_revisions_too(learner):
    learner.add_notes(WRONG)
    learner.chat("osmosis", "lysosome")
    learner.add_notes(RIGHT)
    learner.ok("forget", "source", "notes", "--yes")
    kept = json.dumps(learner.records()) + (learner.home.envs / "bees/map.toml").read_text()
    assert "lysosome" not in kept and "ribosome" not in kept
