"""The judge in a lesson, and /good and /bad. The judge is scripted, so this proves wiring alone."""

import json
import threading
import time

import pytest

from tests.support.model_server import Fails, judges, says, uses
from yat.home.settings import Clock, load_settings
from yat.records.kinds import Confusion, JudgeCalibrated
from yat.study.quality.calibrations import record_calibrations
from yat.study.quality.reply_judge import rubric_version
from yat.tutor.lesson.opening import open_lesson
from yat.tutor.turn import reply_scoring

ONE_IDEA, ONE_RUNG = "One idea per question", "One hint rung at a time"
DOLLAR_A_CALL = '[budget.prices."claude-sonnet-5-6"]\ninput = 5000\noutput = 25000\ncache_read = 0\n'


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy machine must not leave a reply unscored."""
    monkeypatch.setattr(reply_scoring, "CLOSING_WAIT", 60)


def start(learner):
    return open_lesson(learner.home, load_settings(learner.home), "", "bees", None)


def send_and_await_the_judge(tutor, learner, message):
    """/help is a turn with no model, and each turn records the verdicts that are in."""
    judged = len(learner.records("reply_judged"))
    tutor.send(message)
    for _ in range(600):
        tutor.send("/help")
        if len(learner.records("reply_judged")) > judged:
            return
        time.sleep(0.05)
    pytest.fail("no verdict was recorded")


def calibrate(learner, dimension):
    figures = {"kappa": 1, "interval": (1, 1), "n": 40, "unscored": 0, "confusion": Confusion(), "labels": "test"}
    judge = {"model": "claude-sonnet-5-6", "rubric_version": rubric_version()}
    record_calibrations(learner.home, Clock(), [JudgeCalibrated(**judge, dimension=dimension, passed=True, **figures)])


def model_replies(learner):
    return [record["id"] for record in learner.records("tutor_said") if record["data"]["model"]]


def exchanges(model):
    return [json.loads(request["messages"][0]["content"][0]["text"]) for request in model.judge_requests]


def test_each_reply_of_the_model_is_judged_with_what_the_tutor_saw(reader, model):
    reader.write("home/config.toml", 'judge_model = "critic"')
    model.script = [uses("lookup", query="resin"), says("Which bees cannot sting?")]
    model.judge_script = [judges(pedagogy=1, reason="It asks which bees cannot sting.")]
    reader.chat("wasp", "/help")
    (exchange,), (verdict,) = exchanges(model), reader.records("reply_judged")
    assert (exchange["key"], exchange["history"][-1]) == ("drone", {"role": "learner", "text": "wasp"})
    assert exchange["reply"] == "Which bees cannot sting?" and "resin" in " ".join(exchange["passages"])
    assert verdict["cites"] == model_replies(reader) and "sting" not in json.dumps(verdict)
    assert [verdict["data"][name] for name in ("model", "score", "failed")] == ["critic", 0.8, ["pedagogy"]]
    calls = [record["data"] for record in reader.records("model_called")]
    assert [(call["model"], call["status"]) for call in calls if call["purpose"] == "reply-judge"] == [("critic", "ok")]


def test_only_a_calibrated_dimension_steers_and_only_the_next_reply(reader, model):
    calibrate(reader, "one_idea_per_question")
    model.judge_script = [judges(one_idea_per_question=False, one_hint_rung=False), judges(one_hint_rung=False)]
    tutor = start(reader)
    for message in ("why?", "and why?", "but why?"):
        send_and_await_the_judge(tutor, reader, message)
    notes = [json.dumps(request["messages"][-1]) for request in model.turns]
    assert [ONE_IDEA in note for note in notes] == [False, True, False]
    assert not any(ONE_RUNG in note for note in notes)


@pytest.mark.parametrize("step", [Fails(400), says("No idea.")])
def test_a_judge_that_fails_is_recorded_as_unscored_and_the_learner_never_hears_of_it(reader, model, step):
    model.judge = lambda exchange: step
    _, turn = reader.chat("why?")
    assert "What makes you say so?" in turn.text and turn.of("error") + turn.of("warning") == ""
    assert [(r["data"]["score"], r["data"]["failed"]) for r in reader.records("reply_judged")] == [(None, [])]


def test_a_judge_that_hangs_holds_up_neither_a_turn_nor_the_close(reader, model, monkeypatch):
    monkeypatch.setattr(reply_scoring, "CLOSING_WAIT", 0)
    release = threading.Event()
    model.judge = lambda exchange: release.wait(60) and judges()
    reader.chat(*["why?"] * 6)
    release.set()
    assert [record["data"]["score"] for record in reader.records("reply_judged")] == [None] * 6
    calls = [record["data"] for record in reader.records("model_called")]
    assert [call["status"] for call in calls if call["purpose"] == "reply-judge"] == ["interrupted"] * 4


@pytest.mark.parametrize("config", ["judge_replies = false", f"[budget]\nmonthly_cap = 1\n{DOLLAR_A_CALL}"])
def test_no_judge_is_called_once_it_is_turned_off_or_the_cap_is_reached(reader, model, config):
    reader.write("home/config.toml", config)
    reader.chat("why?")
    assert len(model.turns) == 1 and model.judge_requests == []


def test_a_rating_cites_the_models_last_reply_is_hidden_from_the_judge_and_goes_with_its_lesson(reader, model):
    reader.chat("wasp", "/bad  too vague ", "/good", "why?")
    ratings = reader.records("reply_rated")
    assert [r["data"] for r in ratings] == [{"rating": "bad", "reason": "too vague"}, {"rating": "good", "reason": ""}]
    assert [(r["actor"], r["cites"]) for r in ratings] == [("learner", model_replies(reader)[:1])] * 2
    assert len(exchanges(model)) == 2 and "too vague" not in json.dumps(exchanges(model))
    reader.ok("forget", "lesson", ratings[0]["lesson"], "--yes")
    assert reader.records("reply_rated") + reader.records("reply_judged") == []


def test_with_no_model_the_engines_words_are_rated(reader):
    reader.chat("wasp", "/bad")
    assert reader.records("reply_rated")[0]["cites"] == [reader.records("tutor_said")[-1]["id"]]
