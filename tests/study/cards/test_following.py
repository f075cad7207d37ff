"""Anki's history sets the reviews and passes no gate, and a second import updates and doubles nothing."""

import shutil
from random import Random

import pytest

from tests.support.books import COLONY
from tests.support.cards import ANKIS_DAY, PACKAGES
from yat.extract.cards.blocks import card_blocks
from yat.extract.cards.card import Card
from yat.home.env.env_file import set_keys
from yat.pipeline.nightly import run_nightly
from yat.rules.cards.edits import edits_between, has_another_answer

POINTS = "SELECT point, title, state, next_review, suspended FROM points ORDER BY ALL"


def add(learner, package, name="school.apkg"):
    return learner.ok("add", learner.write(name, (PACKAGES / package).read_bytes()), "--env", "bees").out


def by_title(learner):
    return {point["title"]: point for point in learner.ok("mastery", "--json").json["points"]}


def reviews_imported(learner):
    return sum(len(card["reviews"]) for one in learner.records("history_imported") for card in one["data"]["cards"])


@pytest.fixture
def mover(learner):
    assert "Carried over from Anki: 15 reviews" in add(learner.set_clock(ANKIS_DAY), "school.apkg")
    learner.ok("mastery", "suspend", "What does a lung")  # which only the learner can judge
    return learner


@pytest.mark.parametrize("scheduler", ["ladder", "fsrs"])
def test_a_card_comes_due_when_anki_had_it_due_and_a_pass_keeps_its_long_gap(mover, scheduler):
    set_keys(mover.home.envs / "bees", {"scheduler": scheduler})
    mature = "Which organelle makes ATP?"
    assert by_title(mover)[mature]["next_review"] == "2026-03-11"
    assert mature not in mover.set_clock("2026-03-10T09:00").ok("today", "--json").out
    assert mature in mover.set_clock("2026-03-11T09:00").chat("the mitochondrion")[0].of("question")
    point = by_title(mover)[mature]
    assert point["state"] == "explained" and point["next_review"] >= "2026-09-27"


@pytest.mark.parametrize("scheduler", ["ladder", "fsrs"])
def test_a_miss_brings_a_mature_card_back_soon(mover, scheduler):
    set_keys(mover.home.envs / "bees", {"scheduler": scheduler})
    mover.chat("/learn Which organelle", "/show")
    mover.set_clock("2026-03-02T09:00").chat("the mitochondrion")
    assert mover.verdicts() == ["correct"] and by_title(mover)["Which organelle makes ATP?"]["next_review"] < "2026-04"


def test_imported_history_is_no_answer_and_no_evidence(mover):
    assert run_nightly(mover.home).problems == []
    assert mover.sql("SELECT DISTINCT state FROM points") == [("new",)]
    assert mover.sql("FROM attempts") == mover.sql("FROM mastery_events") == []
    assert "Imported from Anki: 4 reviews" in mover.ok("mastery", "why", "Which organelle").out


def test_a_day_has_one_card_of_a_note_and_none_that_is_suspended(mover):
    due = mover.ok("today", "--json").json["reviews"]
    assert [row["title"] for row in due] == ["le chien", "What surrounds a plant cell?"]
    assert mover.chat()[0].of("question").startswith("Review, from")
    assert not {"the dog", "Who named the cell?"} & {one["prompt"] for one in mover.answer_all("next")}


def test_a_backlog_waits_behind_the_cap_and_behind_what_was_learned_here(learner):
    learner.set_clock("2026-06-01T09:00").add_notes("skep\tstraw hive\ncomb\twax cells\n", "words.tsv")
    learner.chat("straw hive")
    set_keys(learner.home.envs / "bees", {"reviews_per_day": 2})
    assert "5 cards are due already" in add(learner.set_clock("2026-06-02T09:00"), "school.apkg")
    today = learner.ok("today", "--json").json
    assert [row["title"] for row in today["reviews"]] == ["skep", "Which organelle makes ATP?"]
    assert today["reviews_waiting"] == 3 and today["next_point"]["title"] == "comb"


def test_cards_from_anki_can_be_quizzed_at_once(mover):
    assert "Quiz, 1 of" in mover.chat("/quiz")[1].of("question")


def test_a_later_export_updates_each_card_and_adds_only_the_new_reviews(mover):
    before = by_title(mover)
    mover.chat("/learn What surrounds", "cell wall", "/learn Where is DNA", "/show")
    told = add(mover.set_clock("2026-03-04T09:00"), "school-later.apkg", "downloads/All decks.apkg")
    assert "1 card added; 2 cards edited, with the history kept; 1 card deleted" in told
    after = by_title(mover)
    assert len(after) == len(before) and reviews_imported(mover) == 16 and "Where is DNA kept?" not in after
    kept, old = after["Which organelle makes most of a cell's ATP?"], before["Which organelle makes ATP?"]
    assert (kept["point"], kept["next_review"]) == (old["point"], old["next_review"])
    assert after["le chien"]["next_review"] == "2026-03-28" and not after["Who named the cell?"]["suspended"]
    assert after["What surrounds a plant cell?"]["state"] == "introduced"
    assert mover.ok("practice", "mistakes", "--json").json == []
    assert "Where is DNA kept?" not in [one["prompt"] for one in mover.answer_all("next")]
    assert "cell wall" not in str(mover.records("question_asked")[4:]) and run_nightly(mover.home).problems == []


@pytest.mark.parametrize("package", ["school-legacy.apkg", "school-bare.apkg", "school.txt"])
def test_the_same_cards_in_another_file_double_nothing_and_lose_no_history(mover, package):
    before = {point["point"]: point["next_review"] for point in by_title(mover).values()}
    add(mover, package, f"elsewhere/{package}")
    after = {point["point"]: point["next_review"] for point in mover.ok("mastery", "--json").json["points"]}
    assert after.items() <= before.items() and len(after) >= 18 and reviews_imported(mover) == 15


def test_history_arrives_with_a_file_in_media_and_a_rebuild_gives_the_same_rows(learner):
    learner.set_clock(ANKIS_DAY).write("home/media/bees/school.apkg", (PACKAGES / "school.apkg").read_bytes())
    assert run_nightly(learner.home).problems == []
    rows = learner.sql(POINTS)
    assert sum(row[3] is not None for row in rows) == 6 and "Carried over" in learner.chat()[0].of("warning")
    shutil.rmtree(learner.home.warehouse.parent)
    assert run_nightly(learner.home).problems == [] and reviews_imported(learner) == 15
    assert [row[:2] + row[3:] for row in learner.sql(POINTS)] == [row[:2] + row[3:] for row in rows]


def test_a_text_card_keeps_its_history_when_one_side_is_edited(learner):
    learner.add_notes("drone\tmale bee\npropolis\tresin\nskep\tstraw hive\nIs wax white?\tyes\n", "words.tsv")
    learner.answer_all("next")
    learner.add_notes("Do drones sting?\tyes\nskep\tstraw hive\na drone\tmale bee\npropolis\tbee glue\n", "words.tsv")
    states = {title: point["state"] for title, point in by_title(learner).items()}
    assert states == {"Do drones sting?": "new", "skep": "explained", "a drone": "explained", "propolis": "introduced"}
    assert "the source changed its answer" in learner.ok("mastery", "why", "propolis").out


def test_an_open_question_does_not_keep_a_key_that_was_changed(learner):
    learner.add_notes("Legs of a bee?\t8\nWings of a bee?\t4\n", "sums.tsv")
    learner.ok("practice", "next")
    learner.add_notes("Legs of a bee?\t6\nWings of a bee?\t4\n", "sums.tsv")
    learner.chat("6")
    assert learner.verdicts() == ["correct"]


def test_an_equation_has_another_answer_only_if_its_front_asks_for_another_form():
    old = Card("1", "Little's law?", "$L = \\lambda W$")
    assert has_another_answer(old, Card("1", "Little's law, solved for W?", "$W = L/\\lambda$"))
    assert not has_another_answer(old, old._replace(back="$W = L/\\lambda$"))
    assert not has_another_answer(old, old._replace(front="State Little's law."))


def test_every_card_of_an_edited_deck_is_accounted_for_once():
    for seed in range(200):
        chance = Random(seed)
        before, after = (
            {
                card.id: card
                for _ in range(chance.randint(0, 8))
                for card in [card_blocks(f"front {chance.randint(0, 9)}", f"back {chance.randint(0, 9)}")[0].card]
            }
            for _ in range(2)
        )
        added, edited, deleted = edits_between(before, after)
        assert sorted(card.id for card in (*deleted, *(old for old, _ in edited))) == sorted(before.keys() - after)
        assert sorted(card.id for card in (*added, *(new for _, new in edited))) == sorted(after.keys() - before)


def test_yats_own_export_doubles_nothing_here_and_is_a_deck_in_another_subject(reader):
    reader.chat(*COLONY, "/notebook keep all")
    before, package = by_title(reader).keys(), reader.folder / "out.apkg"
    reader.ok("anki", "export", package)
    assert "this subject's own export" in reader.ok("add", package, "--env", "bees").out
    assert by_title(reader).keys() == before
    reader.ok("env", "new", "friend")
    assert "cards added" in reader.ok("add", package, "--env", "friend").out


def test_cards_that_came_from_anki_are_not_exported_back_to_it(mover):
    mover.add_notes("skep\tstraw hive\ncomb\twax cells\n", "words.tsv")
    mover.chat("the dog", "/learn skep", "straw hive", "/skip")
    assert ": 1 question." in mover.ok("anki", "export", mover.folder / "out.apkg").out


def test_forgetting_a_deck_erases_its_cards_and_its_history(mover):
    mover.chat("the dog")
    mover.ok("forget", "source", "school", "--env", "bees", "--yes")
    assert not mover.records("history_imported") and "chien" not in str(mover.records()) and by_title(mover) == {}


def write_vault(learner, **notes):
    for name, text in notes.items():
        learner.write(f"vault/{name}.md", f"Notes of {name}\n\n{text}\n")
    return learner.ok("add", learner.folder / "vault", "--env", "bees").out


def states(learner):
    return sorted(point["state"] for point in learner.ok("mastery", "--json").json["points"])


@pytest.mark.parametrize("copied", ["before", "meanwhile", "after"])
def test_a_corrected_answer_wins_over_a_copy_of_the_old_one_and_keeps_the_history(learner, copied):
    def copy(when):
        return {"Copy": "Legs of a bee::8"} if when == copied else {}

    write_vault(learner, Lecture="Legs of a bee::8", **copy("before"))
    learner.chat("8")
    told = write_vault(learner, Lecture="Legs of a bee::6", **copy("meanwhile")) + write_vault(learner, **copy("after"))
    assert "Copy still has the old answer" in told and states(learner) == ["introduced"]
    learner.on(2).chat("8")
    assert learner.verdicts() == ["correct", "wrong"]
    assert run_nightly(learner.home).problems == [] and len(learner.sql(POINTS)) == 1


def test_an_old_answer_stays_out_through_further_edits_until_it_is_meant_again(learner):
    write_vault(learner, Lecture="el gato:::the dog", Copy="el gato:::the dog")
    for card in ("el gato:::the cow", "el gato:::the cat", "el gato:::the dog", "el gato:::the cat"):
        write_vault(learner, Lecture=card)
        assert by_title(learner).keys() == {"el gato", card[-7:]} and len(states(learner)) == 2
    write_vault(learner, Lecture="el gato:::the cat\n\nel gato:::the dog")
    assert len(states(learner)) == 4


def test_an_old_answer_does_not_come_back_when_the_corrected_card_is_deleted(learner):
    write_vault(learner, Lecture="Legs of a bee::8", Copy="Legs of a bee::8\n\nWings of a bee::4")
    write_vault(learner, Lecture="Legs of a bee::6")
    assert "Copy still has the old answer" in write_vault(learner, Lecture="Bees are insects.")
    assert "Legs of a bee" not in by_title(learner)
    write_vault(learner, Copy="Legs of a bee::6\n\nWings of a bee::4")
    learner.chat("/learn Legs", "6")
    assert learner.verdicts() == ["correct"]


def test_a_front_that_is_reworded_over_the_same_number_keeps_its_history(learner):
    write_vault(learner, Lecture="Vd of warfarin::8 L")
    learner.chat("8 L")
    write_vault(learner, Lecture="Apparent volume of distribution of warfarin::8 L")
    assert states(learner) == ["explained"]
    write_vault(learner, Lecture="Air in a bucket::8 L")
    assert states(learner) == ["new"]


def test_a_corrected_card_is_not_called_new(learner):
    write_vault(learner, Lecture="Legs of a bee::8")
    learner.chat("8")
    write_vault(learner, Lecture="Legs of a bee::6")
    assert "This has changed since you learned it" in learner.chat("/learn Legs")[1].text


def test_cards_that_only_look_like_copies_stay_and_can_be_told_apart(learner):
    write_vault(learner, One="A prime::3\n\nCarbons in glucose::6", Two="A prime::5\n\nCarbons in glucose::6")
    write_vault(learner, One="A prime::3\n\nCarbons in fructose::6")
    assert len(states(learner)) == 4
    told = learner.run("mastery", "why", "A prime").err
    assert "in One)" in told and "in Two)" in told


def test_a_new_answer_loses_the_gap_that_the_old_one_had_earned_in_anki(mover):
    front = "What surrounds a plant cell?"
    for day in ("02", "03"):  # a further export does not bring the gap back
        add(mover.set_clock(f"2026-03-{day}T09:00"), "school-later.apkg", f"{day}/school.apkg")
    assert by_title(mover)[front]["state"] == "introduced" and front in mover.ok("today", "--json").out
    assert run_nightly(mover.home).problems == []
    mover.answer_all("next")
    assert by_title(mover)[front]["next_review"] == "2026-03-04" and run_nightly(mover.home).problems == []


def test_a_card_that_anki_has_due_after_the_exam_is_asked_before_it(mover):
    mature = "Which organelle makes ATP?"
    assert mature not in mover.ok("today", "--json").out
    mover.ok("goal", "--date", "2026-03-08")
    due = [row["title"] for row in mover.ok("today", "--json").json["reviews"]]
    assert mature in due[2:] and due[0] == "le chien"
    assert mature not in mover.set_clock("2026-03-09T09:00").ok("today", "--json").out
