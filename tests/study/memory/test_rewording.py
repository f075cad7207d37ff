"""The learner's own words take the place of what was remembered."""

import pytest

from tests.support.studies import study_of
from yat.errors import YatError
from yat.records import kinds
from yat.study.memory import items
from yat.study.memory.profile import Profile


def remembered(learner):
    return {item.text: item for item in items.in_force(study_of(learner))}


@pytest.fixture
def noted(reader):
    reader.chat("drone", "/ask my uncle kept bees, what is a hive?")
    fact = kinds.FactNoted(type="mnemonic", text="Their aunt kept bees", quote="uncle", by="model:m", point="propolis")
    study_of(reader).record(fact, [reader.records("learner_said")[-1]["id"]])
    return remembered(reader)[fact.text]


def test_a_model_is_told_the_new_words_and_not_the_old(reader, noted, model):
    items.reword(study_of(reader), noted.id, "My uncle\nhad hives")
    assert noted.text not in (now := remembered(reader)) and now["My uncle had hives"].by == "learner"
    reader.chat("why is that?")
    assert "My uncle had hives" in (sent := str(model.turns)) and noted.text not in sent


@pytest.mark.parametrize("text", [" ", "x" * 2001])
def test_words_that_are_refused_leave_the_fact_as_it_was(reader, noted, text):
    with pytest.raises(YatError, match="1 to 2,000"):
        items.reword(study_of(reader), noted.id, text)
    assert noted.text in remembered(reader)


def test_what_follows_from_an_answer_cannot_be_reworded(reader, noted):
    earned = next(item for item in remembered(reader).values() if item.type == "mastery")
    with pytest.raises(YatError, match="follows from your answers"):
        items.reword(study_of(reader), earned.id, "I know it all")


def test_a_profile_line_is_replaced_only_by_other_words_that_fit(reader):
    def profile():
        return Profile(study_of(reader).learner)

    profile().state("Pictures first")
    (line,), records = profile().lines(), reader.records()
    profile().reword(line["id"], " Pictures  first")
    with pytest.raises(YatError, match="characters at most"):
        profile().reword(line["id"], "x" * 1000)
    assert reader.records() == records
    profile().reword(line["id"], "Formulas first")
    assert [one["text"] for one in profile().lines()] == ["Formulas first"]
