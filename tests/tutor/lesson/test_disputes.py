"""A steered try is practice, and a dispute changes the one answer that the learner means."""

import pytest

from tests.support.maps import facts


def standing_verdicts(learner):
    retracted = {name for record in learner.records("retracted") for name in record["cites"]}
    said = {record["id"]: record["data"]["text"] for record in learner.records("learner_said")}
    judged = (r for r in learner.records() if "verdict" in r["data"] and r["id"] not in retracted)
    return [(said[record["cites"][1]], record["data"]["verdict"]) for record in judged]


@pytest.mark.parametrize("first", ["drome", "drone queen worker swarm"])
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
    *_, disputed, _ = reader.chat("drone", "propolys", "/dispute", call)
    assert "taken back from “propolys”" in disputed.text and "the answer: propolis" in disputed.text
    assert standing_verdicts(reader) == [("drone", "correct"), ("propolys", verdict)]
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
