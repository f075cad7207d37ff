"""The `explanations` extra. Scripted scores prove the wiring; the last test runs the model, if it is installed."""

from math import log

import pytest

from tests.support.books import COLONY
from yat.model import entailment
from yat.model.request import ModelError
from yat.records.kinds import Idea
from yat.rules.grading.ideas import can_judge, ideas_met

MATES = "A drone is a male bee whose work is mating with a young queen."
SEALS = "Workers gather propolis, a sticky resin from buds, and seal hive cracks with it."
FOLLOWS, UNRELATED = (log(0.999), log(0.0001)), (log(0.0001), log(0.01))


@pytest.fixture
def scores(monkeypatch):
    """One text follows from another if both speak of drones, or both of resin."""

    def log_chances(pairs):
        return [
            FOLLOWS if any(w in one and w in other for w in ("drone", "resin")) else UNRELATED for one, other in pairs
        ]

    monkeypatch.setattr(entailment, "is_at_hand", lambda: True)
    monkeypatch.setattr(entailment, "log_chances", log_chances)


def test_each_idea_is_ticked_off_against_the_learners_sentence_and_the_model_is_named(reader, scores):
    first = "Mating with the young queen is the only work of a drone, the male bee."
    second = "To seal cracks in a hive, workers use propolis, sticky resin which they gather from buds."
    *_, partial, passed = reader.chat(*COLONY[:2], first, f"{first} {second}")
    assert "Still missing" in partial.text and "graded by nli-deberta-v3-base" in passed.of("correct")
    assert passed.text.count("✓") == 3 and reader.records("gate_judged")[-1]["data"]["quotes"] == [first, second]


def test_a_model_that_cannot_be_loaded_leaves_the_verdict_to_the_learner(reader, scores, monkeypatch):
    def fail(pairs):
        raise ModelError("It could not be loaded.")

    monkeypatch.setattr(entailment, "log_chances", fail)
    last = reader.chat(*COLONY[:3])[-1]
    assert "could not be loaded" in last.of("warning") and "Your call" in last.text


@pytest.mark.parametrize(
    ("answer", "idea"),
    [("Drohnen begatten junge Königinnen.", MATES), (MATES, "It is $x^2$ at each point."), (MATES, SEALS * 4)],
)
def test_it_judges_only_short_ideas_in_english_prose(answer, idea):
    assert can_judge(MATES, [Idea(about="", says=SEALS)]) and not can_judge(answer, [Idea(about="", says=idea)])


@pytest.mark.skipif(not entailment.is_at_hand(), reason="the explanations extra and its model are not installed")
def test_the_model_passes_a_restatement_and_not_its_denial():
    def met(answer):
        return ideas_met(answer, [Idea(about="", says=MATES)], "What is a drone?", entailment.log_chances)

    assert all(met("Drones are the male bees, and their work is to mate with a young queen."))
    assert met("A drone is a male bee whose work is never mating with a young queen.") in (None, [""])
