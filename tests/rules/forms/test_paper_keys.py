"""What a paper's key accepts is correct, and what it may only have worded otherwise is never wrong."""

import pytest

from yat.extract.document import Answer, Exercise
from yat.rules.forms.catalogue import form_of
from yat.rules.grading.terms.vocabulary import NO_VOCABULARY
from yat.rules.papers.questions import PaperQuestion

NOTED = "0.5 (accept -0.5; do not accept 2)"


@pytest.mark.parametrize(
    ("key", "answer", "ruling"),
    [
        (NOTED, "0.5", "correct"),
        (NOTED, "-0.5", "correct"),
        (NOTED, "2", "wrong"),
        ("(a) 5 [allow 4.9 or 5.1] (b) 3", "(a) 5.1 (b) 3", "correct"),
        ("9.8; accept any value from 9.6 to 10", "9.7", "unsure"),
        ("Price floor. Accept minimum price", "minimum price", "correct"),
        ("-2", "falls by 2", "correct"),
        ("-2", "a decrease of 2", "correct"),
        ("-2", "down 2", "correct"),
        ("-2", "rises by 2", "wrong"),
        ("-2", "falls to 2", "wrong"),
        ("False", "false", "correct"),
        ("False", "true", "wrong"),
        ("Adam Smith", "adam smith", "correct"),
        ("price floor", "a price floor", "correct"),
        ("A shortage", "excess demand", "unsure"),
        ("The value of the next best alternative", "the value of the next best alternative.", "correct"),
    ],
)
def test_an_answer_is_marked_as_the_papers_marker_would(key, answer, ruling):
    exercise = Exercise("1", "What is the result?", [], answer=Answer("1", key, []))
    question = PaperQuestion("exam", "", False, exercise, None, False, False).question()
    assert form_of(question).mark(answer, NO_VOCABULARY).ruling == ruling


@pytest.mark.parametrize(
    ("prompt", "key", "answer", "passes"),
    [
        ("Find the equilibrium price.", "P = 20", "20", True),
        ("Solve the equation 2x = -8.", "x = -4", "-4", True),
        ("Where is profit greatest?", "MR = MC", "MC=MR", True),
        ("Find the equilibrium price.", "P = 20", "21", False),
        ("Find the equilibrium price.", "P = 20", "Q = 20", False),
        ("Find the equilibrium.", "P = 20, Q = 60", "20", False),
        ("Where is profit greatest?", "MR = MC", "MC", False),
        ("Give the equation of the asymptote.", "x = 3", "3", False),
        ("Write a statement that copies b into a.", "a = b", "b = a", False),
    ],
)
def test_an_equation_may_be_turned_round_and_a_value_needs_no_name(prompt, key, answer, passes):
    exercise = Exercise("1", prompt, [], answer=Answer("1", key, []))
    question = PaperQuestion("exam", "", False, exercise, None, False, False).question()
    assert (form_of(question).mark(answer, NO_VOCABULARY).ruling == "correct") == passes
