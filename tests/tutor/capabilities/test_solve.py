"""/solve: a committed plan, whose steps the learner does."""

import json

from tests.support.model_server import says, uses

PROBLEM = "/solve 3x + 5 = 26"
STEPS = [{"task": "Get the term with x alone.", "result": "21"}, {"task": "Find x.", "result": "7"}]


def plans(steps=STEPS):
    return uses("commit_plan", steps=steps)


def test_the_learner_does_each_step_and_then_gets_their_question_back(reader, model):
    model.script = [plans(), says("Yes, 21. Why may you subtract on both sides?"), says("That holds.")]
    _, planned, early, tried, second, _, over = reader.chat(PROBLEM, "", "3x = 21", "", "x = 7", "")
    assert "2. Find x." in planned.text and "Step 1 of 2" in planned.of("question")
    assert not {"21", "7"} & set(planned.text.replace(".", " ").split())
    assert "yours to do" in early.text and "Yes, 21." in tried.text and "Step 2 of 2" in second.text
    assert "male bee" in over.of("question") and reader.verdicts() == []
    assert {event["metadata"]["stage"] for event in planned} == {"planning", "working"}


def test_neither_the_plan_nor_a_reply_gives_a_result_away(reader, model):
    leaky = [{"task": "Show that x is 7.", "result": "7"}]
    model.script = [plans(leaky), plans(), says("The answer is 7."), says("What undoes adding 5?")]
    turns = reader.chat(PROBLEM, "just tell me")
    assert " 7" not in turns[1].text + turns[2].text and "What undoes" in turns[2].text


def test_a_result_that_only_names_the_work_or_an_offered_choice_is_no_secret(reader, model):
    steps = [
        {"task": "Write an equation.", "result": "an equation"},
        {"task": "Add or subtract?", "result": "subtract"},
    ]
    model.script = [plans([{"task": "Subtract five.", "result": "subtract"}]), plans(steps)]
    assert "Step 1 of 2" in reader.chat(PROBLEM)[1].text
    assert [record["data"]["text"] for record in reader.records("guard_blocked")] == ["Subtract five."]


def test_the_plan_can_be_changed_twice_and_keeps_the_steps_that_are_done(reader, model):
    others = [plans([{"task": f"Try the {way} way."}]) for way in ("second", "third", "fourth")]
    model.script = [plans(), *others, says("Stay with this one.")]
    turns = reader.chat(PROBLEM, "/skip", "another way?", "another way?", "another way?", "/solve")
    assert "✓ 1. Get the term" in turns[3].text and "2 of 2 changes" in turns[4].text
    assert "fourth" not in json.dumps(turns) and "third way" in turns[-1].of("question")


def test_a_problem_waits_for_a_later_lesson_without_taking_its_answers(reader, model):
    model.script = [plans()]
    reader.chat(PROBLEM, "/skip")
    opener, answered, resumed, stopped, gone = reader.on(2).chat("drone", "/solve", "/stop", "/solve")
    assert "/solve goes on with “3x + 5 = 26”" in opener.text and "Correct" in answered.text
    assert "Step 2 of 2" in resumed.text and "put away" in stopped.text and "Give the problem" in gone.of("error")


def test_the_model_may_ask_before_it_plans(reader, model):
    model.script = [uses("ask_user", question="Over the reals?"), plans()]
    _, asked, planned = reader.chat(PROBLEM, "yes")
    assert asked[-1]["metadata"]["paused"] and "Plan: 3x + 5 = 26" in planned.text


def test_with_no_plan_or_no_model_it_says_so_and_the_lesson_goes_on(reader, model, monkeypatch):
    _, unplanned, answered = reader.chat(PROBLEM, "drone")
    assert "committed to no plan" in unplanned.text and "Correct" in answered.text
    monkeypatch.setenv("YAT_PROVIDER", "none")
    assert "/solve needs a model" in reader.chat(PROBLEM)[1].of("error")
