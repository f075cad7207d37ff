"""A problem with lettered parts shows no key until every part has been answered."""

import pytest

from tests.support.course_book import COMB, FLIGHT, KEY, WINTER
from tests.support.documents import write_epub
from tests.support.shared_setup import shared_setup
from yat.records.kinds import Question
from yat.rules.grading.parts import is_gathered_from, letters_of

EXERCISES = """
<p><b>6.</b> A bee flies 800 metres north in 100 seconds, and then home in 200 seconds. (a) Calculate her groundspeed on
the way out. (b) What is her velocity on the way home? (c) How far does she fly?</p>
<p><b>7.</b> (a) What does a headwind do to a bee? (b) What does a load do to her?</p>"""
KEYS = """<p><b>6.</b> (a) 8.0 m/s (b) 4.0 m/s, 90º S of E. (c) 1600 m</p>
<p><b>7.</b> (a) It lowers her groundspeed. (b) It makes her burn more honey.</p><h2>Chapter 2</h2>"""
SOUTH = "4 m/s, 90 degrees south of east"


@pytest.fixture
@shared_setup
def solver(learner):
    key = KEY.replace("<h2>Chapter 2</h2>", KEYS)
    chapters = {"one.xhtml": FLIGHT + EXERCISES, "two.xhtml": COMB, "three.xhtml": WINTER, "key.xhtml": key}
    learner.ok("add", write_epub(learner.folder / "course.epub", chapters))


def answer(learner, number, *messages):
    return learner.chat(f"/exercise {number} of 1", *messages)[2:]


@pytest.mark.parametrize(
    ("message", "left"),
    [("8 m/s", "(b), (c)"), ("a) 9 m/s", "(b), (c)"), ("(b) fairly slow", "(a), (c)"), (f"8 m/s; {SOUTH}", "(c)")],
)
def test_some_of_the_parts_get_no_verdict_and_show_no_key(solver, message, left):
    (turn,) = answer(solver, 6, message)
    assert f"Still to answer: {left}." in turn.text and "1600" not in turn.text and solver.verdicts() == []


def test_parts_that_come_one_at_a_time_pass_unaided(solver):
    answer(solver, 6, "8 m/s", SOUTH, "1600 m")
    (graded,) = (record["data"] for record in solver.records() if "verdict" in record["data"])
    assert (graded["grader"], graded["aided"]) == ("rules", False)


def test_a_part_that_is_sent_again_replaces_the_first(solver):
    answer(solver, 6, "9 m/s", "(a) 8 m/s (c) 1600 m", SOUTH)
    assert solver.verdicts() == ["correct"]


def test_a_miss_keeps_the_whole_answer(solver):
    *_, missed = answer(solver, 6, "80 m/s", SOUTH, "1600 m")
    (mistake,) = solver.ok("practice", "mistakes", "--json").json
    assert "Partly right" in missed.text and mistake["answer"] == f"(a) 80 m/s\n(b) {SOUTH}\n(c) 1600 m"


def test_an_answer_that_cannot_be_told_into_parts_is_sent_back_for_its_letters(solver):
    (turn,) = answer(solver, 6, f"8 m/s, {SOUTH}")
    assert "letter first" in turn.text and "1600" not in turn.text


def test_parts_in_words_wait_for_each_other_too(solver):
    first, second = answer(solver, 7, "the wind slows her down", "she needs more food")
    assert "honey" not in first.text and "honey" in second.text and "Was your answer right" in second.text


def test_a_whole_answer_with_no_letters_is_taken_at_once(solver):
    assert "Was your answer right" in answer(solver, 7, "The wind slows her down. A load costs her food.")[0].text


def test_alternatives_are_no_parts():
    question = Question(id="q", prompt="Is it (a) wax or (b) honey?", keys=("wax",), citation=None, evidence="")
    assert letters_of(question) == ""


def test_gathered_parts_count_only_if_the_learner_said_each():
    assert is_gathered_from("(a) 7 m\n(b) 30 s", ["(a) 7 m", "30 s"])
    assert not is_gathered_from("(a) 8 m\n(b) 30 s", ["(a) 7 m", "30 s"])
