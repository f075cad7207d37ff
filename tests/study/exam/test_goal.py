"""An exam's plan, its mock exam, and the learner's weak topics."""

import pytest

from tests.support.course_book import FIRST_CHAPTER
from yat.home.env.env_file import set_keys


def test_a_plan_keeps_to_its_chapters_and_weekdays_and_ends_with_a_mock_exam(student):
    plan = student.ok("goal", "--date", "2027-03-13", "--chapters", "2-3", "--days", "mon,wed,fri", "--json").json
    assert [day["day"][-2:] for day in plan["days"]] == ["01", "03", "05", "08", "10", "12"]
    assert [day["mock"] for day in plan["days"]] == [False] * 5 + [True]
    assert plan["fits"] and plan["points_left"] == sum(day["new"] for day in plan["days"]) == 4
    assert "resin" in student.chat()[0].of("question")


def test_a_plan_is_drawn_anew_after_a_missed_day_and_says_what_to_drop(student):
    set_keys(student.home.envs / "bees", {"points_per_lesson": 1})
    plan = student.ok("goal", "--date", "2027-03-06", "--json").json
    assert plan["fits"] and [day["new"] for day in plan["days"]] == [2, 2, 2, 1, 0]
    late = student.on(3).ok("goal", "--json").json
    assert not late["fits"] and late["points_over"] == 3 and late["drop"]
    assert "with all of chapter 3" in " ".join(student.ok("goal").out.split())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--date", "2027-02-30"], "no such day"),
        (["--date", "2027-02-01"], "2027"),
        (["--date", "soon"], "is no date"),
        (["--date", "4/5"], "Name the month"),
        (["--date", "2027-04-01", "--chapters", "2-9"], "no chapter 9"),
        (["--date", "2027-04-01", "--days", "someday"], "someday"),
    ],
)
def test_a_bad_goal_is_refused_and_changes_nothing(student, arguments, cause):
    before = (student.home.envs / "bees/env.toml").read_text()
    refused = student.run("goal", *arguments)
    assert refused.code and cause in refused.err and (student.home.envs / "bees/env.toml").read_text() == before


def test_a_mock_exam_has_the_unseen_exercises_of_the_scope_and_scores_each_section(student):
    student.chat("/problems 2.1", "b", "/stop")
    seen = {record["data"]["question"]["prompt"] for record in student.records("question_asked")}
    student.ok("goal", "--date", "2027-03-20", "--chapters", "2-3")
    student.chat("/mock")
    questions = student.records("grill_started")[-1]["data"]["questions"]
    assert {one["label"].split()[0] for one in questions} == {"Exercise"}
    assert not seen & {one["prompt"] for one in questions} and not any("metres" in one["prompt"] for one in questions)

    of_winter = [any(word in one["prompt"] for word in ("cluster", "fondant")) for one in questions]
    answers = ["c" if is_missed else one["keys"][0] for one, is_missed in zip(questions, of_winter, strict=True)]
    *during, results = student.chat(*answers)
    assert not any("Correct" in turn.text or "Not that" in turn.text for turn in during)
    (winter,) = [line for line in results.text.splitlines() if "3.1 Keeping Warm" in line and " of " in line]
    assert "0 of 2" in winter and "/goto 3.1" in results.text


def test_weak_topics_come_with_their_evidence_and_one_step_practises_them(student):
    *_, weak, quiz = student.chat(*FIRST_CHAPTER, "fondant", "", "What am I weakest at?", "quiz me on my weak spots")
    assert "2.1 Building" in weak.text and "fondant" in weak.text and "1.1 Groundspeed" not in weak.text
    assert "2.1 Building" in quiz.text


def test_a_right_choice_counts_for_a_weak_topic_as_a_wrong_one_counts_against_it(student):
    weak = student.chat("/problems 2.1", "b", "a", "/stop", "/weak")[-1]
    assert "1 missed and 1 passed" in weak.text


def test_an_exams_chapters_may_be_named_by_their_titles(student):
    assert "on chapters 2, 3" in student.chat("my flight exam is on 20 March, and covers comb and winter")[-1].text


def test_an_exams_new_points_go_before_the_reviews_of_other_chapters(student):
    student.chat(*FIRST_CHAPTER)
    student.on(2).ok("goal", "--date", "2027-03-20", "--chapters", "3")
    assert "share their heat" in student.chat()[0].of("question")


def test_the_question_on_screen_at_a_stop_is_not_scored(student):
    assert "1 of 1 correct" in student.chat("/problems 2.1", "b", "/stop")[-1].text
