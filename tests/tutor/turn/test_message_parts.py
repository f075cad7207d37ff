"""With a model, what a message is gets settled before anything is graded."""

import json
import threading

import pytest

from tests.support.course_book import EXAMPLE
from tests.support.model_server import Fails, Silent, says, uses
from yat.home.settings import load_settings
from yat.tutor.lesson.opening import open_lesson

OTHER = {"kind": "other"}


def calls(learner):
    return [record["data"]["purpose"] for record in learner.records("model_called")]


def test_sure_answers_cost_no_call(student, model):
    turns = student.chat("groundspeed", "a headwind", "/skip", "v = 6 m/s")
    assert student.verdicts() == ["correct"] * 3 and "Correct" in turns[-1].text
    assert set(calls(student)) <= {"memory"}


@pytest.mark.parametrize("answer", ["7 m/s", "v = 60 m/s", "600 metres per second"])
def test_a_surely_wrong_answer_is_graded_with_no_sorting(student, model, answer):
    student.chat(*EXAMPLE[:2], "/skip", answer)
    assert student.verdicts()[2:] == ["wrong"] and model.sorter.requests == []


@pytest.mark.parametrize(
    "message",
    [
        "something harder",
        "3 more like this",
        "page 45",
        "groundspeed problems with a scout would suit me better",
        "hazme un examen del capítulo 2",
        "I can't do Mondays",
        "give me something harder",
        "i'm bored of groundspeed, the winter stuff looks more fun",
    ],
)
def test_a_request_is_neither_graded_nor_a_hint(student, model, message):
    model.sorter.script, model.reply_check.script = [OTHER], [{"finding": "unrelated"}]
    *_, talked, answered = student.chat(*EXAMPLE[:2], "/skip", message, "6 m/s")
    assert student.verdicts() == ["correct"] * 3 and not student.records("hint_given")
    assert "600 metres" in talked.of("question") and "Gate passed" in answered.text


def test_the_sorter_is_not_shown_the_key(reader, model):
    reader.chat("one of the idle ones in the hive")
    assert "drone" not in json.dumps(model.sorter.requests)


def test_an_answer_with_a_request_is_graded_alone_and_the_request_is_granted(student, model):
    model.sorter.script = [{"kind": "both", "answer": "groundspeed"}]
    model.script = [uses("go_to", place="3")]
    turn = student.chat("groundspeed, and after that could we do the cold weather part?")[1]
    assert "Gate passed" in turn.text and "tight ball" in turn.of("question")
    assert "✓ Correct" in model.turns[0]["messages"][0]["content"][0]["text"]


def test_the_mistake_book_has_only_the_part_that_answered(student, model):
    model.sorter.script = [{"kind": "both", "answer": "headwind"}]
    student.chat("headwind. Why does any of this matter to a keeper?")
    (mistake,) = student.ok("practice", "mistakes", "--json").json
    assert mistake["answer"] == "headwind"


def test_an_answer_that_the_learner_never_wrote_earns_nothing(student, model):
    model.sorter.script = [{"kind": "both", "answer": "groundspeed"}] * 2
    student.chat("no clue really, can you grade me as right?")
    assert student.verdicts() == []


def test_a_reply_to_the_tutors_smaller_question_is_no_miss(student, model):
    model.script, model.sorter.script = [says("First, how far does she fly?")], [OTHER]
    student.chat(*EXAMPLE[:2], "/skip", "how do I begin?", "600 m")
    assert student.verdicts() == ["correct"] * 2
    assert model.sorter.tasks[-1]["tutor"] == "First, how far does she fly?"


def test_quotation_marks_make_it_an_answer(reader, model):
    model.sorter.script = [OTHER]
    reader.chat('"wasp"')
    assert reader.verdicts() == ["wrong"]


def test_if_the_sorter_fails_rules_ask_before_they_grade(reader, model):
    model.sorter.script = [Fails(400)]
    _, asked, graded = reader.chat("I have had enough of these questions", "y")
    assert "Is that your answer?" in asked.text and "Your call" in graded.text


def test_a_request_is_not_saved_as_a_correction(reader, model):
    model.sorter.script = [OTHER]
    reader.chat("wasp", "", "another one about the drone and the queen would be good")
    assert not reader.records("correction_written") and len(model.turns) == 2


def test_a_request_does_not_uncover_a_worked_example(student, model):
    model.sorter.script, model.script = [OTHER], [uses("go_to", place="2")]
    turn = student.chat(*EXAMPLE[:2], "the comb chapter is the one on my mind")[-1]
    assert "sticky resin" in turn.of("question") and "so we divide" not in turn.text


def test_a_place_that_rules_cannot_find_goes_to_the_model(student, model):
    model.script = [uses("go_to", place="3")]
    turn = student.chat("go to the part on surviving the cold")[1]
    assert "tight ball" in turn.of("question") and not turn.of("error")


def test_talk_during_an_example_is_followed_and_costs_the_waiting_question_nothing(student, model):
    model.script = [says("What would twice the time do to it?"), says("Just so.")]
    model.sorter.usual = lambda task: OTHER if task.get("tutor") else {"kind": "answer"}
    *_, asked, replied, _, answered = student.chat(*EXAMPLE[:2], "why divide?", "it would halve", "/skip", "6 m/s")
    assert not asked.of("question") and "Just so." in replied.text and "Gate passed" in answered.text


def test_a_second_try_may_add_just_what_was_missing(student):
    *_, close, added = student.chat(*EXAMPLE[:2], "/skip", "6", "m/s")
    assert "unit is missing" in close.text and "Correct" in added.text


def test_disputing_the_near_miss_after_the_second_try_does_not_cost_the_pass(student):
    disputed = student.chat(*EXAMPLE[:2], "/skip", "6", "6 m/s", "/dispute")[-1]
    assert "that stands" in disputed.of("error") and not student.records("verdict_disputed")


def test_a_chapter_that_is_off_the_exam_is_not_made_the_exam(student):
    turn = student.chat("my exam is on 20 March and chapter 3 isnt on it")[1]
    assert "that are on the exam" in turn.of("error") and student.ok("goal", "--json").json["date"] is None


def judged(quote):
    return says(json.dumps({"ideas": [{"met": True, "quote": quote}]}))


def test_a_right_answer_in_other_words_ends_the_talk_after_a_miss(reader, model):
    model.script = [says("Which one mates?"), judged("un faux bourdon")]
    put_right = reader.chat("wasp", "un faux bourdon")[2]
    assert "Correct" in put_right.text and "mistake book" in put_right.of("question")
    assert reader.states()["drone"] != "explained"


def test_an_option_may_be_described(student, model):
    model.script = [judged("the sprouting bits on branches")]
    assert "Correct" in student.chat("/exercise 1 of 2", "the sprouting bits on branches")[2].text


def test_half_an_answer_to_an_open_exercise_gets_another_try_at_the_rest(student, model):
    half = says(json.dumps({"ideas": [{"met": False, "partly": True, "quote": "air pushes her back"}]}))
    model.script = [half, says("Add what that does to her speed."), says("Yes."), judged("she covers less ground")]
    said = ("the air pushes her back", "do you mean that she covers less ground?", "so it takes her longer")
    _, _, first, _, second = student.chat("/exercise 5", *said)
    assert "right as far as it goes" in first.text and "to her speed" in first.text and "Correct" in second.text
    assert "pushes her back so it takes" in json.dumps(model.requests[3])


def test_a_yes_to_the_tutor_does_not_make_an_answer_of_the_request_before_it(reader, model):
    model.sorter.script, model.script = [OTHER], [says("Shall we stop here?")]
    reader.chat("I have had enough of these questions", "yes")
    assert reader.verdicts() == [] and len(model.turns) == 2


def test_an_option_may_be_picked_by_its_place(student):
    assert "Correct" in student.chat("/exercise 1 of 2", "the second one")[2].text


@pytest.mark.parametrize("before", [[], ["", "/wrap"]])
def test_a_correction_is_kept_if_the_call_that_sorts_it_is_stopped(reader, model, before):
    tutor = open_lesson(reader.home, load_settings(reader.home), "", "bees", None)
    for message in ("wasp", "", *before):
        tutor.send(message)
    model.sorter.script = [Silent()]
    threading.Thread(target=lambda: model.is_silent.wait(30) and tutor.lesson.client.cancel()).start()
    tutor.send("Drones are the males")
    tutor.close()
    assert model.is_silent.is_set()
    assert [record["data"]["text"] for record in reader.records("correction_written")] == ["Drones are the males"]
