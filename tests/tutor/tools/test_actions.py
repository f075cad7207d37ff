"""The model does what the learner could do, through the real SDK."""

import json

import pytest

from tests.support.course_book import FIRST_CHAPTER, TERMS
from tests.support.model_server import Streams, says, uses
from tests.support.nights import consolidate

ASKS = "what about something else?"
OWN = {"ask": "A bee flies 90 m in 30 s. How fast?", "answers": ["3 m/s"], "working": "90/30"}


def result_in(request):
    return request["messages"][-1]["content"][0]


def goal(learner):
    return learner.ok("goal", "--json").json


def test_a_move_is_said_plainly_ends_the_turn_and_can_be_undone(student, model):
    model.script = [uses("go_to", place="chapter 2")]
    _, moved, undone, answered, _ = student.chat(ASKS, "/undo", "groundspeed", "/undo")
    assert "moved to chapter 2. /undo" in moved.text and "sticky resin" in moved.of("question")
    assert "covers ground" in undone.of("question") and "Gate passed" in answered.text
    assert "pushes against" in answered.of("question") and len(model.turns) == 1
    assert "sticky resin" not in student.on(2).chat("groundspeed", "headwind")[-1].text


def test_a_goal_and_a_move_in_one_step_both_happen_in_either_order(student, model):
    calls = [uses("go_to", place="3").blocks[1], uses("set_goal", date="2027-03-20", chapters="2-3").blocks[1]]
    model.script = [Streams(calls, "tool_use")]
    _, turn, shown, undone = student.chat(ASKS, "/goal", "/undo")
    assert "tight ball" in turn.of("question") and "20 March" in shown.text
    assert "covers ground" in undone.of("question") and goal(student)["date"] is None


def test_undoing_a_goal_brings_back_the_earlier_one_and_the_question(student, model):
    student.ok("goal", "--date", "2027-03-10", "--days", "mon,tue")
    model.script = [uses("set_goal", date="2027-03-20", chapters="2", weekdays="fri"), says("Is that enough days?")]
    _, changed, undone = student.chat(ASKS, "/undo")
    assert "/undo takes that back" in changed.text and "20 March" in result_in(model.turns[1])["content"]
    assert (goal(student)["date"], goal(student)["weekdays"]) == ("2027-03-10", ["monday", "tuesday"])
    assert "covers ground" in undone.of("question")


def test_a_drop_can_be_undone_by_the_model_too(student, model):
    model.script = [uses("drop_question"), uses("tool", name="undo", arguments={})]
    _, dropped, undone, answered = student.chat(ASKS, ASKS, "groundspeed")
    assert "Dropped for good" in dropped.text and "covers ground" in undone.of("question")
    assert "Gate passed" in answered.text


def test_an_exercise_is_asked_by_its_number_and_the_open_question_comes_back(student, model):
    model.script = [uses("pose_exercise", number="3")]
    _, posed, answered = student.chat(ASKS, "5.5 m/s")
    assert "330 metres" in posed.of("question") and "covers ground" in answered.of("question")
    assert student.verdicts() == ["correct"] and "explained" not in student.states().values()


def test_with_no_model_the_same_exercise_is_a_plain_request(student):
    _, posed, missing = student.chat("give me exercise 2 of chapter 3", "/exercise 9 of 1")
    assert "fondant" in posed.of("question") and "is not there" in missing.of("error")


def test_the_tutors_own_question_is_sealed_graded_and_earns_nothing(student, model):
    model.script, model.reply_check.script = [uses("pose_question", **OWN)], [{"finding": "unrelated"}]
    _, posed, answered = student.chat(ASKS, "3.0 metres per second")
    assert "From your tutor." in posed.of("question") and "3 m/s" not in json.dumps(posed)
    assert "Correct" in answered.text and "covers ground" in answered.of("question")
    assert "explained" not in student.states().values()


def test_a_question_whose_working_gives_another_key_is_not_asked(student, model):
    model.script = [uses("pose_question", **OWN | {"answers": ["4 m/s"]}), says("Let me think again.")]
    assert "90 m" not in student.chat(ASKS)[1].text
    assert "comes to 3" in result_in(model.turns[1])["content"]


def test_the_waiting_question_is_guarded_while_another_stands_in(student, model):
    model.script = [uses("pose_question", **OWN), says("That rate is her groundspeed."), says("What is given?")]
    assert "groundspeed" not in student.chat(ASKS, "how do I begin?")[2].text


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        (uses("show", what="example", name="1.1"), "840 metres"),
        (uses("show", what="figure", name="1.1"), "A forager on her way"),
        (uses("show", what="page", name="3.1"), "sugar paste"),
        (uses("practise", kind="quiz", count=2), "Quiz: 2 questions"),
        (uses("practise", kind="problems", place="2", count=2), "The book's exercises: 2"),
        (uses("practise", kind="mock", place="3"), "Mock exam"),
        (uses("practise", kind="known", place="3"), "A check on"),
        (uses("move_on", to="next"), "Skipped, with no miss"),
        (uses("move_on", to="wrap_up"), "Looking back"),
        (uses("tool", name="omit_chapter", arguments={"chapter": "3"}), "left out of lessons"),
    ],
)
def test_each_action_reaches_the_screen_and_earns_nothing(student, model, call, shown):
    model.script = [call]
    turn = student.chat(*FIRST_CHAPTER, ASKS)[-1]
    assert shown in turn.text and not turn.of("error") and not turn.of("warning")
    assert len(student.verdicts()) == 3


def test_weak_spots_can_be_read_and_practised(student, model):
    student.chat("headwind", "", "")
    model.script = [uses("tool", name="read_progress", arguments={}), uses("practise", kind="weak")]
    turn = student.on(2).chat(ASKS)[1]
    assert "Groundspeed" in result_in(model.turns[-1])["content"] and "Quiz" in turn.text


def test_a_page_is_read_with_its_figure_and_without_the_books_answers(student, model):
    model.script = [uses("read_page", place="Figure 1.1"), uses("read_page", place="Answer Key")]
    turn = student.chat("/goto 2", ASKS)[2]
    assert [block["type"] for block in result_in(model.turns[1])["content"]] == ["text", "text", "image"]
    assert "5.5 m/s" not in json.dumps(model.turns) and "forager" not in turn.text


def test_a_note_takes_only_the_learners_own_words(student, model):
    mine = "it is measured over the field and not through the air"
    model.script = [uses("keep_note", words="Speed relative to the earth."), uses("keep_note", words=mine)]
    turn = student.chat(TERMS[0], f"can you jot down that {mine}?")[2]
    assert result_in(model.turns[1])["is_error"] and "Kept in your notebook, on “groundspeed”" in turn.text
    assert mine in (student.home.envs / "bees" / "notebook" / "groundspeed.md").read_text()


def test_an_action_that_fails_tells_the_model_why_and_changes_nothing(student, model):
    model.script = [uses("go_to", place="chapter 9"), says("The book has three chapters.")]
    _, turn, undone = student.chat(ASKS, "/undo")
    assert "No chapter matches" in result_in(model.turns[1])["content"] and "three chapters" in turn.text
    assert "no move" in undone.of("error")


def test_of_several_moves_in_a_step_only_the_last_puts_a_question(student, model):
    calls = [uses("drop_question"), uses("go_to", place="3"), uses("pose_question", **OWN)]
    model.script = [Streams([call.blocks[1] for call in calls], "tool_use")]
    _, turn, answered = student.chat(ASKS, "3 m/s")
    assert turn.of("question").count("From ") == 1 and "90 m" in turn.of("question")
    assert "tight ball" in answered.of("question")


def test_after_an_action_the_model_may_say_nothing(student, model):
    model.script = [uses("set_goal", date="2027-03-20"), Streams([])]
    turn = student.chat(ASKS)[1]
    assert "20 March" in turn.text and not turn.of("warning") and len(model.turns) == 2


def test_an_example_that_was_left_for_a_side_question_does_not_begin_again(student, model):
    model.script = [uses("pose_question", **OWN)]
    answered = student.chat(*TERMS, ASKS, "3 m/s")[-1]
    assert "600 metres" in answered.of("question") and "840 metres" not in answered.text


def test_a_question_can_be_put_aside_for_a_talk(student, model):
    model.script = [uses("move_on", to="talk"), says("Is groundspeed what matters to a bee?")]
    _, aside, argued, onward = student.chat(ASKS, "no, it is the load that matters", "")
    assert "Is groundspeed" in aside.text and not aside.of("question") and not argued.of("question")
    assert student.verdicts() == [] and "pushes against" in onward.of("question")


def test_a_sections_number_is_not_passed_off_as_a_page(student, model):
    model.script = [uses("lookup", query="fondant"), uses("read_page", place="3.1")]
    student.chat(ASKS)
    assert "sugar paste" in json.dumps(model.turns[2]["messages"]) and "page_label" not in json.dumps(model.turns[2])


def test_a_written_question_of_the_tutors_own_is_checked_and_judged(student, model):
    ideas = {"the wind": "A headwind lowers her speed over the ground.", "the load": "Nectar makes her heavier."}
    model.checker.false_statements = {"Bees walk home."}
    verdict = {
        "ideas": [{"met": True, "quote": "air blows against her"}, {"met": True, "quote": "carrying a full crop"}]
    }
    model.script = [
        uses("pose_question", ask="Why is she slower going home?", ideas={"her legs": "Bees walk home."}),
        uses("pose_question", ask="Why is she slower going home?", ideas=ideas),
        says(json.dumps(verdict)),
    ]
    _, posed, answered = student.chat(ASKS, "the air blows against her and she is carrying a full crop")
    assert "2. the load" in posed.of("question") and "Nectar" not in posed.text and "legs" not in posed.text
    assert "Correct" in answered.text and "explained" not in student.states().values()


def test_a_quiz_may_span_chapters(student, model):
    model.script = [uses("practise", kind="quiz", place="1-2")]
    assert "Quiz: " in student.chat(*FIRST_CHAPTER, ASKS)[-1].text


def test_a_move_beside_a_reading_leaves_the_model_its_turn(student, model):
    calls = [uses("drop_question"), uses("tool", name="read_progress", arguments={})]
    model.script = [Streams([call.blocks[1] for call in calls], "tool_use"), uses("move_on", to="wrap_up")]
    turn = student.chat(ASKS)[1]
    assert "Dropped for good" in turn.text and "Looking back" in turn.text and not turn.of("question")


def test_a_miss_on_the_tutors_own_question_comes_back_until_it_is_dropped(student, model):
    model.script = [uses("pose_question", **OWN)]
    student.chat(ASKS, "9 m/s", "", "")
    consolidate(student)
    assert "90 m" in student.ok("practice", "mistakes").out
    assert "90 m" in student.on(2).chat("/drop")[0].of("question")
    assert "90 m" not in "".join(turn.text for turn in student.on(3).chat("/skip", "/skip"))
