"""A steered try is practice, and a dispute changes the one answer that the learner means."""

import re

import pytest

from tests.support.books import COLONY
from tests.support.maps import facts
from yat.pipeline.nightly import run_nightly


def standing_verdicts(learner):
    retracted = {name for record in learner.records("retracted") for name in record["cites"]}
    said = {record["id"]: record["data"]["text"] for record in learner.records("learner_said")}
    judged = (r for r in learner.records() if "verdict" in r["data"] and r["id"] not in retracted)
    return [(said[record["cites"][1]], record["data"]["verdict"]) for record in judged]


@pytest.mark.parametrize("first", ["drone or queen", "the worker or the drone"])
@pytest.mark.parametrize("front", ["chat", "restart", "practice"])
def test_a_guess_after_close_passes_no_gate(reader, first, front):
    if front == "practice":
        for words in (["next"], ["answer", first], ["answer", "drone"]):
            reader.ok("practice", *words)
    else:
        for messages in [(first, "drone")] if front == "chat" else [(first,), ("/learn drone", "drone")]:
            reader.chat(*messages)
    assert reader.verdicts()[0] == "partial" and reader.states()["drone"] == "introduced"
    assert "Gate passed" in reader.on(2).chat("/learn drone", "drone")[-1].text


@pytest.mark.parametrize(("call", "verdict", "state"), [("y", "correct", "explained"), ("n", "wrong", "introduced")])
def test_a_dispute_after_close_is_about_that_answer(reader, call, verdict, state):
    *_, disputed, _ = reader.chat("drone", "wax or propolis", "/dispute", call)
    assert "taken back from “wax or propolis”" in disputed.text and "the answer: propolis" in disputed.text
    assert standing_verdicts(reader) == [("drone", "correct"), ("wax or propolis", verdict)]
    assert (reader.states()["drone"], reader.states()["propolis"]) == ("explained", state)


@pytest.mark.parametrize("between", ["/dispute", "/skip"])
def test_a_dispute_never_reaches_back_past_the_last_question(learner, between):
    learner.write_map(facts(4))
    refused = learner.chat("100", "101", between, "/dispute")[-1]
    assert "nothing to dispute" in refused.of("error") and ("100", "correct") in standing_verdicts(learner)
    assert len(learner.records("retracted")) == (between == "/dispute")


def test_a_disputed_pass_costs_the_open_question_nothing(learner):
    learner.write_map(facts(2))
    assert "Gate passed" in learner.chat("100", "/dispute", "101")[-1].text


@pytest.mark.parametrize("kind", ["test", "quiz"])
def test_after_a_grill_a_number_is_that_of_its_question(learner, kind):
    learner.write_map(facts(3))
    learner.chat("7", "", "101", "102")
    learner.ok("mastery", "suspend", "f0")
    learner.chat(f"/{kind} 2", "8", *[""] * (kind == "quiz"), "9")
    if kind == "test":
        assert "Say which" in learner.run("practice", "dispute").err
    assert "“8” now counts as correct" in learner.ok("practice", "dispute", "1").out
    assert learner.run("practice", "dispute", "3").code
    learner.ok("practice", "correct", "2", "It is a round number.")
    rows = learner.ok("practice", "mistakes", "--json").json
    assert [(row["answer"], row["correction"]) for row in rows] == [("7", ""), ("9", "It is a round number.")]


def test_a_number_keeps_its_meaning_until_the_next_list(learner):
    learner.write_map(facts(3))
    *_, unseen, _, first, again, second = learner.chat(
        "7", "", "8", "", "9", "", "/dispute 1", "/mistakes", "/dispute 1", "/dispute 1", "/dispute 2"
    )
    assert "from the last list" in unseen.of("error") and "no open mistake any more" in again.of("error")
    assert "“7”" in first.text and "“8”" in second.text
    assert [row["answer"] for row in learner.ok("practice", "mistakes", "--json").json] == ["9"]


def test_a_number_is_refused_once_its_point_has_been_missed_again(learner):
    learner.write_map(facts(1))
    learner.chat("7", "", "/mistakes")
    assert "missed again" in learner.on(2).chat("8", "/dispute 1")[-1].of("error")
    assert learner.records("retracted") == []


def test_an_answer_that_the_learner_stood_by_is_right_from_then_on_until_they_withdraw_it(reader):
    assert "right from now on" in reader.chat("wasp", "I was right")[-1].text
    again = reader.on(2).chat("/learn drone", "a wasp")[-1]
    assert "self-assessed" in again.of("correct") and "You said before" in again.text
    assert "no longer counts as right" in reader.on(3).chat("/undispute")[-1].text
    assert "Not that" in reader.chat("/learn drone", "wasp")[-1].text
    assert "nothing to undo" in reader.chat("/undispute")[-1].of("error")


def test_an_undone_dispute_is_a_miss_again_and_the_lesson_stays_where_it_was(reader):
    *_, undone, passed = reader.chat("wasp", "/dispute", "/undispute", "propolis")
    assert "is a miss" in undone.text and "Correct" in passed.text
    assert standing_verdicts(reader) == [("wasp", "wrong"), ("propolis", "correct")]
    assert "You missed this one yesterday" in reader.on(2).chat()[0].text


def test_an_answer_that_rules_were_unsure_of_is_judged_only_once(reader):
    assert "Your call" in reader.chat("Faux-bourdon", "y")[1].text
    assert "Correct: drone" in reader.on(2).chat("/learn drone", "faux bourdon")[-1].text


@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_disputed_key_is_not_asked_until_it_is_mended(reader):
    assert "No key has been shown" in reader.chat("/dispute key")[-1].of("error")
    assert "not asked again" in reader.chat("wasp", "the key is wrong")[-1].text
    assert reader.ok("practice", "mistakes", "--json").json == []
    for day in (1, 2):
        assert "male bee" not in "".join(turn.of("question") for turn in reader.on(day).chat("/skip", "/skip"))
    listed, _, empty = reader.chat("/disputed", "/fix 1 key male bee", "/disputed")[1:]
    assert "its key is disputed" in listed.text and "No question" in empty.text
    assert "Gate passed" in reader.on(3).chat("/learn drone", "male bee")[-1].text


def test_nightly_lists_what_is_often_skipped_or_disputed(reader):
    def listed(day):
        return "\n".join(
            run_nightly(
                reader.on(day).home,
            ).summary
        )

    for day in (1, 2):
        reader.on(day).chat("/learn drone", "/skip")
    assert "to mend" not in listed(2)
    for day, answer in ((3, "wasp"), (4, "swarm")):
        reader.on(day).chat("/learn drone", "/skip", "/learn propolis", answer, "/dispute")
    report = listed(4)
    assert re.search(r"male bee.*skipped on 4 days", report) and re.search(r"resin.*disputed 2 times", report)


def test_a_tests_results_offer_no_dispute_of_an_answer_that_nobody_could_pass(reader):
    reader.chat(*COLONY)
    turns = reader.on(2).chat("/assignment 1", "wax")
    (miss,) = (event for turn in turns for event in turn if event["metadata"].get("style") == "miss")
    assert "You: wax" in miss["content"] and "dispute" not in miss["metadata"]
