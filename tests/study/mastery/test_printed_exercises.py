"""An exercise that is asked for by its number is that very one, or the learner is told what to type."""

import re

import pytest

from tests.support.course_book import COMB, WINTER
from tests.support.documents import write_epub
from tests.support.model_server import uses

TWO_SETS = """<h1>Chapter 1: Flight</h1><h2>1.1 Groundspeed</h2>
<p>The rate at which a bee covers ground is called <b>groundspeed</b>.</p><h3>Exercises</h3>
<p><b>1.</b> A scout flies 450 metres in 90 seconds. Calculate her groundspeed.</p>
<p><b>2.</b> Draw a graph of the groundspeed of a scout.</p>
<h2>1.2 Wind</h2><p>Moving air that pushes against a flying bee is called a <b>headwind</b>.</p><h3>Exercises</h3>
<p><b>1.</b> Why does a headwind make the journey home take longer?</p>"""


@pytest.fixture
def two_sets(learner):
    learner.ok(
        "add",
        write_epub(learner.folder / "flight.epub", {"one.xhtml": TWO_SETS, "two.xhtml": COMB, "three.xhtml": WINTER}),
    )
    return learner


def test_an_exercise_may_be_named_in_any_usual_way(student):
    said = ["chapter 3 exercise 2", "problem 2 from ch 3", "question 2 in chapter 3", "Exercise 3.2"]
    said += ["/exercise #2 of 3", "/exercise chapter 3, 2"]
    assert all("put fondant" in turn.of("question") for turn in student.chat(*said)[1:]) and not student.verdicts()


@pytest.mark.parametrize("given", [{"number": 2, "place": 3}, {"number": "Exercise 2 from chapter 3"}])
def test_the_model_may_name_it_so_too(student, model, given):
    model.script = [uses("pose_exercise", **given)]
    assert "put fondant" in student.chat("what about something else?")[1].of("question")


def test_a_refusal_reaches_the_learner_and_not_the_model(student, model):
    refused = student.chat("Exercise 31 from chapter 2")[1].of("error")
    assert "from 1 to 3" in refused and "/exercise of chapter 2" in refused and model.turns == []


def test_a_number_that_two_exercises_share_is_not_guessed_at(two_sets):
    ways = re.findall(r"/exercise \S+ of \S+", two_sets.chat("/exercise 1 of 1")[1].of("error"))
    _, first, second, by_section = two_sets.chat(*ways, "/exercise 1 of 1.2")
    assert "450 metres" in first.of("question") and "journey home" in second.of("question")
    assert "journey home" in by_section.of("question")


def test_one_that_lessons_pass_over_is_asked_as_practice(two_sets):
    _, turn, page = two_sets.chat("/exercise 2 of 1", "/page")
    assert "Draw a graph" in turn.of("question") and "only for practice" in turn.of("note")
    assert "Draw a graph" in page.of("passage") and len(two_sets.records("help_taken")) == 1


def test_a_pass_at_one_that_is_only_for_practice_is_not_put_down_to_help(two_sets):
    *_, judged = two_sets.chat("/exercise 2 of 1", "A flat line at five metres a second.", "all")
    assert "This one was only for practice" in judged.text and "You had help" not in judged.text
