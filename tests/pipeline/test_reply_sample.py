"""The nightly judging of a sample of replies. The judge is scripted, so this proves wiring alone."""

import json
import shutil

import pytest

from tests.support.model_server import Fails, judges, says, uses
from tests.support.nights import judge_sample, publish_records, run_jobs
from yat.home.settings import Clock
from yat.pipeline.nightly import run_nightly
from yat.records.kinds import Confusion, JudgeCalibrated
from yat.study.quality import sampling
from yat.study.quality.calibrations import record_calibrations
from yat.study.quality.reply_judge import rubric_version

DOLLAR_A_CALL = '[budget.prices."claude-sonnet-5-6"]\ninput = 5000\noutput = 25000\ncache_read = 0\n'
either_way = pytest.mark.parametrize("batches", ["false", "true"])


@pytest.fixture
def every_reply(monkeypatch):
    monkeypatch.setattr(sampling, "ONE_IN", 1)


def night(learner):
    return run_jobs(learner.home, judge_sample)


def model_replies(learner):
    return [record["id"] for record in learner.records("tutor_said") if record["data"]["model"]]


def exchanges(model):
    return [json.loads(request["messages"][0]["content"][0]["text"]) for request in model.judge_requests]


def verdicts(learner, field):
    return [record["data"][field] for record in learner.records("reply_judged")]


def test_the_sample_is_a_tenth_even_of_ids_that_rise_in_step():
    assert 900 < sum(sampling.is_in_sample(f"{10 * number:020x}") for number in range(10_000)) < 1100


@either_way
def test_a_reply_is_judged_once_with_what_the_tutor_saw(reader, model, every_reply, batches):
    reader.write("home/config.toml", f'judge_model = "critic"\nbatches = {batches}')
    figures = {"kappa": 1, "interval": (1, 1), "n": 40, "unscored": 0, "confusion": Confusion(), "labels": "test"}
    judge = {"model": "critic", "rubric_version": rubric_version(), "dimension": "pedagogy", "passed": True}
    record_calibrations(reader.home, Clock(), [JudgeCalibrated(**judge, **figures)])
    model.script = [uses("lookup", query="resin"), says("Which bees cannot sting?")]
    model.judge_script = [judges(pedagogy=1, reason="It asks which bees cannot sting.")]
    opener = reader.chat("wasp", "/help")[0]
    assert night(reader).summary == ["judge: 1 verdict on the tutor's replies (1 in the sample)"]
    assert run_jobs(reader.home, judge_sample, publish_records, judge_sample).warnings == []

    (exchange,), (verdict,) = exchanges(model), reader.records("reply_judged")
    assert (exchange["key"], exchange["history"][-1]) == ("drone", {"role": "learner", "text": "wasp"})
    passages = "\n".join(exchange["passages"])
    assert exchange["reply"] == "Which bees cannot sting?" and "resin" in passages and "<engine>" not in passages
    assert opener.of("passage").strip().splitlines()[0] in passages
    assert verdict["cites"] == model_replies(reader) and "sting" not in json.dumps(verdict)
    found = reader.sql("SELECT judge, score, failed, calibrated, sampled FROM reply_scores")
    assert found == [("critic", 0.8, ["pedagogy"], ["pedagogy"], True)]
    calls = reader.sql("SELECT model, batch FROM model_usage WHERE purpose = 'reply-judge'")
    assert calls == [("critic", batches == "true")]
    assert "judged 0.80" in reader.ok("trace", reader.records("tutor_said")[0]["lesson"], "--json").out


def test_a_reply_marked_bad_is_judged_outside_the_sample_and_told_apart(reader, model, monkeypatch):
    reader.chat("why?", "/bad too vague", "and why?", "/bad", "but why?", "/bad", "/good", "how so?", "and how?")
    first, second, third, fourth, _ = model_replies(reader)
    monkeypatch.setattr(sampling, "is_in_sample", {second, fourth}.__contains__)
    report = run_jobs(reader.home, publish_records, judge_sample, publish_records)
    assert "judge: 3 verdicts on the tutor's replies (2 in the sample, 1 marked as bad)" in report.summary
    assert reader.sql("SELECT record_id, score, rating, sampled FROM reply_scores ORDER BY record_id") == [
        (first, 1, "bad", False),
        (second, 1, "bad", True),
        (third, None, "good", False),
        (fourth, 1, None, True),
    ]
    assert "too vague" not in json.dumps(exchanges(model))
    reader.ok("forget", "lesson", reader.records("reply_rated")[0]["lesson"], "--yes")
    assert reader.records("reply_rated") + reader.records("reply_judged") == []


@pytest.mark.parametrize("is_old", [True, False], ids=["old", "untraced"])
def test_an_old_or_untraced_reply_is_judged_only_if_marked_bad(reader, model, every_reply, monkeypatch, is_old):
    reader.chat("why?", "and why?", "/bad")
    if is_old:
        monkeypatch.setenv("YAT_NOW", "2027-06-01T09:00:00Z")
    else:
        shutil.rmtree(reader.home.traces)
    night(reader)
    assert [(r["cites"], r["data"]["sampled"]) for r in reader.records("reply_judged")] == [
        (model_replies(reader)[1:], False)
    ]


def test_the_judge_has_the_key_of_a_question_from_an_earlier_lesson(reader, model, every_reply):
    reader.chat()
    reader.chat("why?")
    night(reader)
    assert [exchange["key"] for exchange in exchanges(model)] == ["drone"]


def test_replies_share_a_batch_that_a_later_night_collects(reader, model, every_reply):
    reader.write("home/config.toml", "batches = true\n[budget]\nbatch_wait_minutes = 0")
    reader.chat("why?", "and why?")
    model.polls_to_end = 100
    assert "still under way" in night(reader).warnings[0]
    model.batches[0].polls_left = 0
    night(reader.on(2))
    assert verdicts(reader, "score") == [1, 1] and [len(batch.results) for batch in model.batches] == [2]


@either_way
def test_a_judge_that_answers_badly_leaves_the_reply_unscored_for_good(reader, model, every_reply, batches):
    reader.write("home/config.toml", f"batches = {batches}")
    reader.chat("why?")
    model.judge = lambda exchange: says("No idea.")
    assert "1 unscored" in night(reader).summary[0]
    night(reader)
    assert verdicts(reader, "score") == [None] and len(model.judge_requests) == 2  # the second was the repair


def test_replies_wait_while_the_server_fails(reader, model, every_reply):
    reader.chat("why?", "and why?", "but why?")
    model.judge_script = [Fails(401)] * 2
    assert "was not judged, and waits" in night(reader).warnings[0]
    assert len(model.judge_requests) == 2 and verdicts(reader, "score") == []
    night(reader)
    assert verdicts(reader, "score") == [1, 1, 1]


@pytest.mark.parametrize("config", ["judge_replies = false", f"[budget]\nmonthly_cap = 1\n{DOLLAR_A_CALL}"])
def test_no_judge_is_called_once_it_is_turned_off_or_the_cap_is_reached(reader, model, every_reply, config):
    reader.write("home/config.toml", config)
    reader.chat("why?", "/bad")
    night(reader)
    assert len(model.turns) == 1 and model.judge_requests == [] and verdicts(reader, "score") == []


def test_a_night_judges_and_publishes(reader, model):
    reader.chat("why?", "/bad")
    assert run_nightly(reader.home).problems == []
    assert reader.sql("SELECT score, rating FROM reply_scores") == [(1, "bad")]
