"""A meaning may open with the same word as a question."""

import pytest

from yat.records.kinds import Idea, Question
from yat.rules.messages.intent import classify

IDEA = Idea(about="what it means", says="the amount that firms offer for sale at each price")
SUPPLY = Question(id="q", prompt="Say what “Supply” means.", keys=(), citation=None, evidence="", ideas=(IDEA,))


@pytest.mark.parametrize(
    ("said", "intent"),
    [
        ("what firms offer at any price", "answer"),
        ("what firms offer at any price?", "question"),
        ("what do firms offer here", "question"),
        ("what price is meant here", "question"),
        ("what causes a cartel to fail", "question"),
    ],
)
def test_a_clause_with_the_answers_words_is_an_answer(said, intent):
    assert classify(said, SUPPLY) == intent
