"""/ask: a message that is never taken for an answer."""

from tests.support.books import COLONY


def test_with_no_model_it_searches_and_the_question_stays_open(reader):
    _, asked, _ = reader.chat("/ask figure of eight", "drone")
    assert "Foraging" in asked.text and reader.verdicts() == ["correct"]


def test_even_the_key_goes_to_the_model_and_is_not_graded(reader, model):
    _, asked = reader.chat("/ask drone")
    assert "What makes you say so?" in asked.text and reader.verdicts() == [] and len(model.turns) == 1


def test_it_needs_a_question_and_is_no_way_to_the_tutor_in_a_test(reader, model):
    reader.chat(*COLONY[:2])
    _, empty, _, in_test = reader.chat("/ask", "/test", "/ask what is a drone?")
    assert "Write your question" in empty.of("error") and "test" in in_test.of("error") and model.turns == []
