"""A textbook's lessons follow its author: terms, worked examples, then exercises."""

import tomllib

import pytest

from tests.support.course_book import EXAMPLE, FIRST_CHAPTER, TERMS
from tests.support.documents import write_epub


def points_of(learner):
    return tomllib.loads((learner.home.envs / "bees/map.toml").read_text())["points"]


def test_the_map_has_the_authors_terms_and_procedures_in_order_and_no_apparatus(student):
    student.chat()
    points = [point for point in points_of(student) if point["unit"] == "Flight"]
    assert [(point["title"], point["kind"]) for point in points] == [
        ("groundspeed", "fact"),
        ("headwind", "fact"),
        ("Calculating Groundspeed", "procedure"),
    ]
    assert points[2]["requires"] == ["groundspeed"]
    assert [question["label"] for question in points[2]["questions"]] == [f"Exercise {n}" for n in (1, 2, 3, 4)]


def test_an_example_is_uncovered_a_step_at_a_time_and_earns_nothing(student):
    *_, problem, strategy, solution = student.chat(*EXAMPLE)
    assert "840 metres" in problem.text and "divide the one" not in problem.text and "7.0" not in problem.text
    assert "divide the one" in strategy.text and "7.0" not in strategy.text
    assert "7.0 m/s" in solution.text and "600 metres" in solution.of("question")
    assert any(event["metadata"].get("pictures") for event in solution)
    assert student.verdicts() == ["correct"] * 2 and student.states()["calculating-groundspeed"] != "explained"


def test_a_hint_comes_from_the_example_and_the_gate_then_takes_another_exercise(student):
    *_, hint, helped, unaided = student.chat(*EXAMPLE, "/hint", "6 m/s", "5 m/s")
    assert "Example 1.1" in hint.text and "6.0" not in hint.text
    assert "Gate passed" not in helped.text and "450 metres" in helped.of("question")
    assert "Gate passed" in unaided.text


def test_a_miss_on_a_choice_shows_the_options_words(student):
    *_, asked, missed = student.chat(*FIRST_CHAPTER, "/problems 2.1", "a")
    assert "b) from tree buds" in asked.text and "The answer is: from tree buds" in missed.text


def test_an_exercise_with_no_answer_is_checked_against_the_section_and_is_self_assessed(learner):
    chapter = """<h1>Chapter 1: Wind</h1><h2>1.1 Gusts</h2>
    <p>Moving air that pushes against a flying bee is called a <b>headwind</b>. A headwind makes the journey home take
    longer, because the air carries the bee backwards while she flies forwards.</p>
    <h3>Exercises</h3><p><b>1.</b> Why does a headwind make the journey home take longer?</p>
    <p><b>2.</b> Why does a bee fly low in a headwind on her journey?</p>"""
    learner.ok("add", write_epub(learner.folder / "wind.epub", {"one.xhtml": chapter}))
    *_, asked, compared, judged = learner.chat("/problems 1.1", "The wind blows her back as she goes along.", "all")
    assert "Why does a headwind" in asked.text and "carries the bee backwards" not in asked.text
    assert "prints no answer" in compared.text and "carries the bee backwards" in compared.text
    assert "self-assessed" in judged.text.lower()


def test_reviews_take_the_other_direction_and_unused_exercises(student):
    student.chat(*FIRST_CHAPTER)
    gates = {record["data"]["question"]["prompt"] for record in student.records("question_asked")}
    student.on(2).chat("/skip", "/skip", "/skip")
    asked = [record["data"] for record in student.records("question_asked") if record["data"]["purpose"] == "review"]
    assert {one["question"]["point"] for one in asked} >= {"headwind", "calculating-groundspeed"}
    assert not gates & {one["question"]["prompt"] for one in asked}


def test_a_passed_problem_puts_off_the_review_of_what_it_requires_and_of_nothing_else(student):
    student.chat(*TERMS)
    assert {student.point(name)["next_review"] for name in TERMS} == {"2027-03-02"}
    student.on(2).ok("practice", "learn", "calculating-groundspeed")
    student.ok("practice", "skip")
    student.ok("practice", "answer", student.records("question_asked")[-1]["data"]["question"]["keys"][0])
    assert [student.point(name)["next_review"] for name in TERMS] == ["2027-03-03", "2027-03-02"]


@pytest.mark.parametrize(
    ("request_", "shown"),
    [
        ("show me a worked example", "840 metres"),
        ("give me the book's problems for 3.1", "centre of the cluster"),
        ("show the figure", "A forager on her way"),
        ("never ask this again", "/undrop"),
        ("go to chapter 3", "share their heat"),
        ("I have an exam on chapters 2 to 3 on 20 March", "Exam on Saturday 20 March 2027"),
        ("I already know this", "A check on Flight"),
        ("quiz me on my weak spots", "Nothing stands out as weak"),
        ("explain it differently", "bee"),
    ],
)
def test_a_plain_request_is_acted_on_and_is_no_miss(student, request_, shown):
    turn = student.chat(request_)[-1]
    assert shown in turn.text + turn.of("error") + turn.of("warning") and student.verdicts() == []


def test_a_message_that_may_be_a_request_is_graded_only_if_the_learner_says_so(student):
    asked = student.chat("something easier today")[-1]
    assert "Is that your answer?" in asked.text and student.verdicts() == []
    student.chat("something easier today", "y", "n")
    assert len(student.verdicts()) == 1


def test_a_no_to_that_question_is_no_answer(student):
    student.chat(*EXAMPLE, "this is too boring", "no")
    assert student.verdicts() == ["correct"] * 2 and student.records("answer_referred") == []


def test_the_lesson_keeps_the_books_order_after_a_miss(student):
    assert "840 metres" in student.chat("fondant", "", "headwind")[-1].text


def test_two_glossary_entries_for_one_thing_are_one_point_with_both_names(learner):
    chapter = """<h1>Chapter 1: Stores</h1><p>A dearth, or nectar gap, comes in June. Bees rob, and keepers feed.</p>
    <h3>Glossary</h3><dl><dt>dearth</dt><dd>a time when few plants are in flower; also called a nectar gap</dd>
    <dt>nectar gap</dt><dd>a time when few plants are in flower; also called dearth</dd>
    <dt>syrup</dt><dd>sugar and water that a keeper feeds to a colony</dd></dl>"""
    learner.ok("add", write_epub(learner.folder / "stores.epub", {"one.xhtml": chapter}))
    learner.chat()
    keys = [question["answers"] for point in points_of(learner) for question in point.get("questions", ())]
    assert keys == [["dearth", "nectar gap"], ["syrup"]]


def test_a_missed_choice_names_its_section_where_no_sentence_states_the_key(student):
    missed = student.chat("/exercise 3 of 2", "b")[2]
    assert "in autumn" in missed.text and "See " in missed.of("source") and not missed.of("passage")
