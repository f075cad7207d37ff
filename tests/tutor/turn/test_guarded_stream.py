"""The guard in a lesson: what reaches the learner, and what is recorded."""

import json

import pytest

from tests.support.model_server import says


@pytest.mark.parametrize(
    ("sentence", "rule"),
    [
        ("It is one of the drones.", "reveals-answer"),
        ("Look at notes:s99 for it.", "bad-citation"),
        ("At notes:s3 it says “bees are made of pure gold”.", "bad-quote"),
        ("You have been studying for 40 minutes.", "time-spent"),
    ],
)
def test_a_reply_stops_at_its_first_bad_sentence_and_is_repaired(reader, model, sentence, rule):
    model.script = [says(f"Good question. {sentence} Anything else?"), says("Which bees never forage?")]
    turn = reader.chat("why?")[1]
    assert turn.of("markdown").split() == ["Good", "question.", "Which", "bees", "never", "forage?"]
    (blocked,) = (record["data"] for record in reader.records("guard_blocked"))
    assert blocked["rules"] == [rule] and sentence in blocked["text"]
    assert not [record for record in reader.records("tutor_said") if sentence in record["data"]["text"]]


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
    assert "Yes, a drone." in reader.chat("drone")[1].text and reader.records("guard_blocked") == []
