"""The model judges what rules cannot, such as a problem to which the book prints no answer."""

import json

import pytest

from tests.support.documents import write_epub
from tests.support.key_checker import task_in
from tests.support.model_server import Fails, says

CHAPTER = """<h1>Chapter 1: Flight</h1><h2>1.1 Groundspeed</h2>
<p>The rate at which a bee covers ground is called <b>groundspeed</b>. To find it, divide the distance that she flies
by the time that she takes.</p><h3>Exercises</h3>
<p><b>1.</b> A scout flies 450 metres in 90 seconds. Calculate her groundspeed.</p>
<p><b>2.</b> Calculate the groundspeed of a bee that flies 60 metres in (a) 10 s, (b) 20 s and (c) 30 s.</p>
<p><b>3.</b> Calculate the groundspeed of a bee that flies 120 metres in (a) 10 s, (b) 20 s and (c) 30 s.</p>"""
KEY = "<h1>Answer Key</h1><h2>Chapter 1</h2><p><b>3.</b> (a) 12 m/s (b) 6 m/s (c) 4 m/s</p>"
SOLUTION = "450 m / 90 s = 5.0 m/s"


@pytest.fixture
def solver(learner):
    learner.ok("add", write_epub(learner.folder / "flight.epub", {"one.xhtml": CHAPTER, "key.xhtml": KEY}))
    return learner


def judged(solution=SOLUTION, **idea):
    return says(json.dumps({"solution": solution, "ideas": [idea]}))


def test_a_problem_with_no_printed_answer_is_judged_by_the_model(solver, model):
    model.script = [judged(met=True, quote="5 m/s")]
    turn = solver.chat("/exercise 1", "5 m/s")[2]
    assert "Correct (graded by claude" in turn.text and "Your call" not in turn.text
    assert "450 metres" in task_in(model.requests[0])["question"]


def test_a_verdict_without_a_solution_is_sent_back(solver, model):
    model.script = [judged(None, met=True, quote="50 m/s"), judged(met=False)]
    solver.chat("/exercise 1", "50 m/s")
    assert solver.verdicts() == ["wrong"]


def test_the_models_solution_is_held_until_the_learner_asks_for_the_answer(solver, model):
    model.script = [judged(met=False)]
    *_, missed, shown = solver.chat("/exercise 1", "50 m/s", "")
    assert SOLUTION not in json.dumps(missed) and SOLUTION in shown.text and "model's own" in shown.text


@pytest.mark.parametrize("step", [Fails(400), says(json.dumps({"can_solve": False, "ideas": []}))])
def test_the_learner_judges_if_the_model_cannot(solver, model, step):
    model.script = [step]
    turn = solver.chat("/exercise 1", "5 m/s")[2]
    assert "yours to judge" in turn.of("warning") and "Your call" in turn.text and solver.verdicts() == []


@pytest.mark.parametrize(
    ("answer", "heading"),
    [
        ("(a) 12 m/s (b) 6 m/s (c) 9 m/s", "Partly right"),
        ("12 m/s, 6 m/s, 9 m/s", "Partly right"),
        ("(a) 2 m/s (b) 3 m/s (c) 9 m/s", "Not that"),
    ],
)
def test_a_miss_with_a_right_part_is_headed_partly_right(solver, answer, heading):
    assert f"✗ {heading} (graded by rules)" in solver.chat("/exercise 3", answer)[2].text
    assert solver.verdicts() == ["wrong"]


def test_so_is_one_in_which_the_model_finds_a_right_part_and_a_wrong_one(solver, model):
    model.script = [judged(met=False, partly=True, has_error=True, quote="(a) 6 m/s (b) 3 m/s")]
    assert "✗ Partly right (graded by claude" in solver.chat("/exercise 2", "(a) 6 m/s (b) 3 m/s (c) 9 m/s")[2].text
    assert solver.verdicts() == ["wrong"]
