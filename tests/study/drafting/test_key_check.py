"""A drafted question is kept only if a call that has not seen its key comes to the same answer."""

import json

import pytest

from tests.support.model_server import says
from yat.home.settings import load_settings
from yat.model.abilities import Abilities
from yat.model.request import Unusable
from yat.study.drafting.key_check import ModelsQuestion, faults_of, hold
from yat.study.learner import Learner
from yat.study.model_calls.client import open_model
from yat.study.study import Study

PASSAGE = "Average speed is the distance divided by the time. Speed is a scalar, and velocity is a vector."
SPEED = {"ask": "A cart goes 30 m in 2 s. What is its average speed?", "answers": ["15 m/s"], "working": "30/2"}
KIND = {"ask": "What kind of quantity is speed?", "answers": ["scalar"], "quote": "Speed is a scalar"}


@pytest.fixture
def study(learner, model):
    loaded = Learner.load(learner.home)
    model.checker.solutions = {SPEED["ask"]: {"answer": "15 m/s", "working": "30/2"}, KIND["ask"]: "a scalar"}
    return Study(loaded, loaded.choose("bees"), open_model(loaded, load_settings(learner.home), []))


def faults(study, *drafts):
    return faults_of(study, [(ModelsQuestion(**draft), PASSAGE) for draft in drafts])


def test_one_call_checks_the_list_sees_no_key_and_is_paid_for_once(study, model):
    drafts = [
        SPEED | {"hints": ["Divide them."], "why": "By definition."},
        KIND | {"quote": "is a scalar, and velocity"},
    ]
    assert faults(study, *drafts) == faults(study, *drafts) == ["", ""]
    (request,) = model.checker.requests
    assert json.loads(request["messages"][0]["content"][0]["text"]) == {
        "groups": [{"passage": PASSAGE, "items": [{"n": 1, "ask": SPEED["ask"]}, {"n": 2, "ask": KIND["ask"]}]}]
    }


@pytest.mark.parametrize(
    ("draft", "reason"),
    [
        (SPEED | {"answers": ["12 m/s"]}, "comes to 15"),
        (SPEED | {"answers": ["12 m/s"], "working": "", "why": "30/2 = 15"}, "answered “15 m/s”"),
        (SPEED | {"answers": ["12 m/s"], "working": "24/2"}, "answered “15 m/s”"),
        (SPEED | {"answers": ["12 m/s", "15 m/s"], "working": ""}, "differ"),
        (SPEED | {"working": "__import__('os')"}, "not plain arithmetic"),
        (SPEED | {"working": "9^9^9^9"}, "not plain arithmetic"),
        (KIND | {"answers": ["vector"]}, "answered “a scalar”"),
        (KIND | {"quote": "the"}, "quote"),
        (KIND | {"quote": "Speed is a vector"}, "quote"),
        (KIND | {"ask": "Speed is a scalar. What is it?"}, "its own answer"),
        (KIND | {"ask": "Is speed a vector or a scalar? It is a scalar."}, "its own answer"),
        (KIND | {"ask": "Which quantity is the best?"}, "no one answer"),
        (KIND | {"options": ["scalar", "vector"], "answers": ["scalar", "vector"]}, "one is right"),
    ],
)
def test_a_bad_draft_is_dropped_and_its_neighbour_is_kept(study, draft, reason):
    bad, good = faults(study, draft, SPEED)
    assert reason in bad and not good


def test_the_same_slip_in_both_calls_is_caught_by_the_arithmetic(study, model):
    model.checker.solutions[SPEED["ask"]] = {"answer": "12 m/s", "working": "30/2"}
    assert "comes to 15" in faults(study, SPEED | {"answers": ["12 m/s"], "working": ""})[0]


@pytest.mark.parametrize(
    ("key", "working"),
    [
        ("3.3 m/s", "10/3"),
        ("1/3", "2/6"),
        ("25%", "100*5/20"),
        ("25%", "5/20"),
        ("5 m south", "3-8"),
        ("10 N", "20*sin(30°)"),
        ("9.9 m/s", "sqrt(2*9.8*5) = 9.9"),
        ("4.5 × 10^9 m", "3e8*15"),
        ("$1,200", "400*3"),
    ],
)
def test_a_working_may_come_to_its_key_as_a_learner_would(study, model, key, working):
    model.checker.solutions["How much?"] = {"answer": key, "working": working}
    assert faults(study, {"ask": "How much?", "answers": [key], "working": working}) == [""]


@pytest.mark.parametrize(
    ("ask", "key", "options"),
    [
        ("Is speed a vector or a scalar?", "scalar", "vector/scalar"),
        ("Is velocity a vector or a scalar?", "a vector", "a vector/scalar"),
        ("Vector or scalar: which is mass?", "scalar", "Vector/scalar"),
        ("If the time doubles, does the speed rise, fall or stay the same?", "fall", "rise/fall/stay the same"),
        ("Does it rise, fall, or stay the same?", "stay the same", "rise/fall/stay the same"),
        ("Is the acceleration positive or negative when a car brakes?", "negative", "positive/negative"),
        ("Did the Portuguese or the Spanish reach India first?", "Portuguese", "Portuguese/Spanish"),
        ("Which is larger here, distance or displacement?", "distance", "distance/displacement"),
        ("Which came first, Roanoke or Jamestown?", "Roanoke", "Roanoke/Jamestown"),
        ("Does the ball speed up or slow down?", "slow down", "speed up/slow down"),
        ("Can a distance be negative?", "no", "Yes/No"),
        ("True or false: speed has a direction.", "false", "True/False"),
    ],
)
def test_an_either_or_question_is_kept_as_a_choice(study, model, ask, key, options):
    model.checker.solutions[ask] = key
    assert faults(study, {"ask": ask, "answers": [key]}) == [""]
    assert ModelsQuestion(ask=ask, answers=[key]).as_written().options == tuple(options.split("/"))


def test_an_or_that_offers_no_answer_makes_no_choice():
    assert not ModelsQuestion(ask="What is a push or a pull called?", answers=["force"]).options


def test_a_solver_that_skips_a_question_passes_none(study, model):
    model.checker.script = [says('{"solutions": [{"n": 1, "answer": "15 m/s"}]}')] * 2
    with pytest.raises(Unusable):
        faults(study, SPEED, KIND)


def test_a_long_list_is_cut_to_fit_a_small_context(study, model, monkeypatch):
    monkeypatch.setattr(study.client, "abilities", lambda: Abilities(context_tokens=4096))
    drafts = [(ModelsQuestion(**SPEED), f"{n}. {PASSAGE * 20}") for n in range(6)]
    assert faults_of(study, drafts) == [""] * 6
    assert len(model.checker.requests) == 3


def test_an_idea_that_its_passage_does_not_bear_out_does_not_hold(study, model):
    model.checker.false_statements = {"Speed has a direction."}
    assert hold(study, [("Speed has a direction.", PASSAGE), ("Speed has none.", PASSAGE)]) == [False, True]
