"""A question that was once asked, found by its record."""

import pytest

from tests.support.publishing import publish
from tests.support.studies import study_of
from yat.errors import YatError
from yat.study.mastery.past_questions import past_question


def asked(learner, place):
    return past_question(study_of(learner), learner.records("question_asked")[place]["id"])


@pytest.mark.parametrize("is_published", [False, True])
def test_it_has_its_own_answers_and_is_settled_only_once_one_was_graded(reader, is_published):
    reader.chat("drone", "/hint")
    if is_published:
        publish(reader)
    first, second = asked(reader.on(5), 0), asked(reader, 1)
    assert [(one.text, one.verdict) for one in first.answers] == [("drone", "correct")] and first.is_settled
    assert str(first.day) == "2027-03-01" and second.answers == [] and not second.is_settled


def test_a_miss_that_was_disputed_is_shown_as_it_now_counts(reader):
    reader.chat("wasp", "/dispute")
    assert [(one.text, one.verdict) for one in asked(reader, 0).answers] == [("wasp", "correct")]


def test_only_a_question_of_this_subject_is_found(reader):
    reader.chat("drone")
    reader.ok("env", "new", "other")
    question, said = (reader.records(kind)[0]["id"] for kind in ("question_asked", "learner_said"))
    for env, record in (("other", question), ("bees", said), ("bees", "' OR true --")):
        with pytest.raises(YatError, match="no such question"):
            past_question(study_of(reader, env), record)
