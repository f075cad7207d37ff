"""Quizzes, tests, assignments and the mistake book."""

import pytest

from tests.support.books import COLONY, EXPLANATION
from tests.support.maps import SUMS, facts


@pytest.fixture
def keeper(learner):
    """Has passed four facts, and has a fifth to come."""
    learner.write_map(facts(5))
    learner.chat("100", "101", "102", "103")
    return learner


def mistakes(learner):
    return learner.ok("practice", "mistakes", "all", "--json").json


def test_a_quiz_asks_covered_points_and_repeats_none_while_others_remain(keeper):
    asked = [question["prompt"] for _ in range(2) for question in keeper.answer_all("quiz 2")]
    assert sorted(asked) == [f"How many frames has hive {n}?" for n in range(4)]


def test_a_grill_needs_covered_points_and_a_sensible_length(learner):
    learner.write_map(facts(1))
    _, early, _, long = learner.chat("/quiz", "100", "/quiz 31")
    assert "covered no point" in early.of("error") and "from 1 to 30" in long.of("error")


def test_a_test_is_sealed_first_marked_at_the_end_and_outlives_the_lesson(keeper):
    *_, first, hint = keeper.chat("/test 2", "7", "/hint")
    assert "✗" not in first.text and "no hints" in hint.of("error") and mistakes(keeper) == []
    (sealed,) = keeper.records("grill_started")
    keys = [question["keys"][0] for question in sealed["data"]["questions"]]
    _, results = keeper.on(2).chat(keys[1])
    assert "1 of 2 correct" in results.text and f"Answer: {keys[0]}" in results.text and "by rules" in results.text
    assert [mistake["answer"] for mistake in mistakes(keeper)] == ["7"]


def test_an_assignment_shows_its_criteria_first_and_its_pass_is_self_assessed(reader):
    *_, begun, handed_in, results = reader.chat(*COLONY, "/assignment 1", EXPLANATION, "all")
    assert "what “propolis” means" in begun.text and "resin" not in begun.text
    assert "sticky resin" in handed_in.text and "1 of 1 correct (1 self-assessed)" in results.text


def test_options_keep_their_order_and_a_pick_earns_nothing(learner):
    choice = '{ ask = "Which is a box?", answers = ["super"], options = ["veil", "super", "smoker"] }, { ask'
    learner.write_map(facts(1).replace("{ ask", choice))
    learner.chat("100")
    put = learner.on(2).ok("practice", "quiz", "1", "--json").json["question"]
    assert put["options"] == ["veil", "super", "smoker"] == learner.ok("practice", "--json").json["question"]["options"]
    assert learner.ok("practice", "answer", "b", "--json").json["verdict"] == "correct"
    assert learner.states() == {"f0": "explained"}


def test_show_gives_a_parallel_example_in_a_lesson_and_the_key_in_a_grill(learner):
    learner.write_map(SUMS)
    *_, example, tried = learner.chat("10", "/show", "70")
    assert "Two boxes hold" in example.text and "70" not in example.text and "You had help" in tried.text
    assert learner.states()["counting"] == "introduced"
    assert "The answer is: 10" in learner.on(2).chat("/quiz 1", "/show")[-1].text


def test_past_the_last_hint_the_lesson_backs_up_to_a_prerequisite_and_returns(learner):
    learner.write_map(SUMS)
    *hints, backed_up, returned = learner.chat("10", *["/hint"] * 5, "10")[2:]
    assert [turn[0]["metadata"]["rung"] for turn in hints] == [1, 3, 4, 5]
    assert "in a box?" in backed_up.of("question") and "7 boxes" in returned.of("question")


def test_a_mistake_carries_the_learners_line_and_closes_on_a_later_day(learner):
    learner.write_map(facts(1))
    learner.chat("7", "It is a round number.", "/quiz", "100")
    assert [(m["status"], m["correction"]) for m in mistakes(learner)] == [("open", "It is a round number.")]
    assert "you told yourself: “It is a round number.”" in learner.on(2).chat("8")[1].text
    learner.on(3).chat("100")
    assert [(m["opened"], m["closed"]) for m in mistakes(learner)] == [("2027-03-01", "2027-03-03")]


def test_giving_up_leaves_no_verdict_to_dispute_and_shows_in_why(learner):
    learner.write_map(facts(2))
    assert "no verdict to dispute" in learner.chat("100", "/show", "/dispute")[-1].of("error")
    assert "nothing to dispute" in learner.on(2).chat("/dispute")[-1].of("error")
    assert learner.states()["f0"] == "explained"
    assert [row["record_kind"] for row in learner.point("f1")["other_verdicts"]] == ["key_shown"]


def test_a_disputed_pass_is_taken_back(learner):
    learner.write_map(facts(1))
    learner.chat("100", "/dispute")
    point = learner.point("f0")
    assert point["state"] == "introduced" and [verdict["retracted"] for verdict in point["other_verdicts"]] == [True]


CELLS = {
    "nucleus": "Which part holds the chromosomes of a cell?",
    "chromosome": "Which thread carries the genes?",
    "ribosome": "Which part builds proteins?",
    "lysosome": "Which part digests waste in a cell?",
    "vacuole": "Which part of a cell stores water?",
    "cell": "What is the unit of life?",
}


@pytest.mark.parametrize(("kind", "length"), [("test", 4), ("quiz", 3), ("placement", 2)])
def test_no_question_of_a_grill_gives_away_another(learner, kind, length):
    why = "Not the vacuole, and not the ribosome."
    learner.write_map(
        "".join(
            f'[[points]]\nid = "{key}"\ntitle = "{key}"\nkind = "fact"\n'
            f'questions = [{{ ask = "{ask}", answers = ["{key}"], why = "{why}" }}]\n'
            for key, ask in CELLS.items()
        )
    )
    if kind != "placement":
        learner.chat(*(message for key in CELLS for message in (f"/learn {key}", key)))
    learner.chat(f"/{kind}")
    questions = learner.records("grill_started")[0]["data"]["questions"]
    assert len(questions) >= length
    for place, question in enumerate(questions):
        shown = [other["prompt"] for other in questions] + [why] * (kind != "test" and place > 0)
        assert question["keys"][0] not in " ".join(shown)


@pytest.mark.parametrize(("kind", "next_day"), [("quiz", None), ("test", "test")])
def test_today_names_only_a_grill_that_can_still_be_finished(reader, kind, next_day):
    reader.chat("drone", "propolis", f"/{kind}")
    assert reader.ok("today", "--json").json["grill"] == kind
    assert reader.on(2).ok("today", "--json").json["grill"] == next_day
