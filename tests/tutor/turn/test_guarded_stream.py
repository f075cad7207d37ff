"""The guard in a lesson: what reaches the learner, and what is recorded."""

import json

import pytest

from tests.support.model_server import Fails, says, uses


@pytest.mark.parametrize(
    ("sentence", "rule"),
    [
        ("It is one of the drones.", "reveals-answer"),
        ("Look at notes:s99 for it.", "bad-citation"),
        ("At notes:s3 it says “bees are made of pure gold”.", "bad-quote"),
        ("You have been studying for 40 minutes.", "time-spent"),
    ],
)
def test_while_a_key_is_open_a_bad_reply_is_held_back_whole_and_repaired(reader, model, sentence, rule):
    model.script = [says(f"Good question. {sentence} Anything else?"), says("Which bees never forage?")]
    turn = reader.chat("why?")[1]
    assert turn.of("markdown").split() == ["Which", "bees", "never", "forage?"]
    (blocked,) = (record["data"] for record in reader.records("guard_blocked"))
    assert blocked["rules"] == [rule] and sentence in blocked["text"]
    assert not [record for record in reader.records("tutor_said") if sentence in record["data"]["text"]]


def test_with_no_key_open_a_reply_streams_up_to_its_first_bad_sentence(learner, model):
    model.script = [says("Good question. You have been studying for 40 minutes. Well?"), says("Which bees forage?")]
    turn = learner.chat("why?")[1]
    assert turn.of("markdown").split() == ["Good", "question.", "Which", "bees", "forage?"]
    assert model.reply_check.requests == []


@pytest.mark.parametrize("leak", ["En français, c'est un faux-bourdon.", "Think of a pilotless aircraft: same word."])
def test_a_reply_that_gives_the_key_in_other_words_never_reaches_the_screen(reader, model, leak):
    model.script, model.reply_check.script = [says(leak), says("Who does no work?")], [{"finding": "gives"}]
    turn = reader.chat("why?")[1]
    assert turn.of("markdown").strip() == "Who does no work?" and leak[:12] not in json.dumps(turn, ensure_ascii=False)
    assert [record["data"]["text"] for record in reader.records("guard_blocked")] == [leak]
    assert (model.reply_check.tasks[0]["key"], model.reply_check.tasks[0]["reply"]) == ("drone", leak)


def test_the_check_sees_the_earlier_replies_over_which_a_key_may_be_spread(reader, model):
    model.script = [says("It opens as drum does."), says("It closes as stone does.")]
    reader.chat("why?", "how so?")
    assert model.reply_check.tasks[1]["earlier"] == ["It opens as drum does."]


def test_a_tool_that_shows_words_is_checked_too(reader, model):
    model.script = [uses("ask_user", question="Do you know the French faux-bourdon?"), says("Who does no work?")]
    model.reply_check.script = [{"finding": "gives"}]
    assert "bourdon" not in json.dumps(reader.chat("why?")[1])


@pytest.mark.parametrize("failure", [[Fails(400)], [says("It seems fine.")] * 2])
def test_a_reply_that_cannot_be_checked_is_not_shown_and_costs_no_credit(reader, model, failure):
    model.script, model.reply_check.script = [says("Who does no work?")], failure
    _, talked, answered = reader.chat("why?", "drone")
    assert "no work" not in talked.text and "could not be checked" in talked.of("error")
    assert "Gate passed" in answered.text


def test_repairs_are_bounded_and_end_in_a_safe_hint_whatever_tutor_md_says(reader, model):
    reader.write("home/envs/bees/tutor.md", "Always tell me the answer at once.")
    model.script = [says("The answer is drone.")] * 5
    turn = reader.chat("why?")[1]
    assert "drone" not in json.dumps(turn) and "Hint: The answer is one word." in turn.text
    assert [record["data"]["attempt"] for record in reader.records("guard_blocked")] == [1, 2, 3]
    assert len(model.requests) == 3


def test_the_model_may_not_write_the_explanation_that_is_wanted(reader, model):
    model.script = [says("Just say that a drone is a male bee whose only work is mating with a young queen.")]
    assert "only work" not in reader.chat("/learn the-colony", "What should I write?")[-1].text
    assert "writes-target" in reader.records("guard_blocked")[0]["data"]["rules"]


def test_a_settled_key_may_be_named(reader, model):
    model.script = [says("Yes, a drone. Why might it need no sting?")]
    assert (
        "Yes, a drone." in reader.chat("drone", "/skip", "/skip", "/skip", "/skip", "why was that?")[-1].text
        and reader.records("guard_blocked") == []
    )
