"""A miss on one of the book's choices quotes only a sentence that states its key."""

import pytest

from yat.records.kinds import Question
from yat.rules.forms.catalogue import form_of

FIRST = "Which country kept the first hives in the islands?", "Spain", "Portugal"
CELL = "The cell of a queen is sealed with ________.", "soft wax", "hard wax"


def quote(ask, key, other, sentence, label="Exercise 1"):
    question = Question(
        id="q", prompt=ask, keys=(key,), options=(other, key), citation=None, evidence=sentence, label=label
    )
    return form_of(question).quote()


@pytest.mark.parametrize(
    "case",
    [(*FIRST, "Spain kept hives in the islands before anyone else."), (*CELL, "Soft wax seals the queen's cell.")],
)
def test_a_sentence_with_the_key_and_the_question_is_quoted(case):
    assert quote(*case) == case[-1]


@pytest.mark.parametrize(
    "case",
    [
        (*FIRST, "Honey poured in from the hives of the islands."),
        (*FIRST, "Spain grew rich on silver from other countries."),
        (*CELL, "Hard wax seals the queen's cell."),
        (*CELL, "It is sealed with soft wax, unlike the cell of a queen."),
        ("Which is not kept in a hive?", "silk", "wax", "A moth may leave silk where a hive is kept."),
        ("A hive holds ________.", "all of the above", "wax", "A hive holds all its honey above the brood."),
    ],
)
def test_a_sentence_that_does_not_state_the_key_is_not_quoted(case):
    assert quote(*case) == ""


def test_a_quote_that_the_writer_of_a_question_chose_is_trusted():
    assert quote(*FIRST, "Castile led the way.", label="") == "Castile led the way."
