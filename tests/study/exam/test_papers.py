"""A past paper joins the course: its questions are asked where the book teaches them, and follow its file."""

import pytest

from tests.support.course_book import FIRST_CHAPTER, write_course_epub

FLIGHT, RESIN = (
    "A bee flies 270 metres in 30 seconds. Calculate her groundspeed.",
    "Which gaps do bees seal with propolis?",
)
WINTER, ELSE = "Why does a keeper feed fondant to a colony?", "Who wrote Middlemarch?"
PAPER = f"""# Summer exam 2019\n\n1. Answer all questions.\n2. Calculators are allowed.\n\n## Section A\n
1. {FLIGHT} [2 marks]\n2. {RESIN} [1 mark]\n\n   A. wide ones\n\n   B. narrow ones\n\n   C. none\n\n## Section B\n
1. {WINTER} [3 marks]\n2. {ELSE} [1 mark]"""
KEY = "# Mark scheme 2019\n\n## Section A\n\n1. 9.0 m/s\n2. B\n\n"
KEY += "## Section B\n\n1. The colony is hungry.\n2. George Eliot"
ROWS = "SELECT heading, number, section, marks, key FROM exercises WHERE in_paper ORDER BY seq"
PLACED = [
    ("Section A", "1", "1.1", 2, "9.0 m/s"),
    ("Section A", "2", "2.1", 1, "B"),
    ("Section B", "1", "3.1", 3, "The colony is hungry."),
    ("Section B", "2", None, 1, "George Eliot"),
]


def add_paper(learner, paper=PAPER, key=KEY):
    return learner.ok("add", learner.write("exam2019.md", paper), learner.write("ms2019.md", key), "--env", "bees")


def sealed(learner):
    return [question["prompt"] for question in learner.records("grill_started")[-1]["data"]["questions"]]


def asked(learner):
    return [record["data"]["question"]["prompt"] for record in learner.records("question_asked")]


@pytest.mark.parametrize("order", ["book paper key", "key paper book", "paper book key"])
def test_questions_get_their_sections_and_their_answers_in_whatever_order_the_files_come(learner, order):
    files = {"paper": learner.write("exam2019.md", PAPER), "key": learner.write("ms2019.md", KEY)}
    files["book"] = write_course_epub(learner.folder / "course.epub")
    for name in order.split():
        learner.ok("add", files[name])
    assert learner.sql(ROWS) == PLACED
    assert learner.chat("/chapters")[1].of("table").count("\n") == 4  # three chapters, and neither of the two files


def test_adding_says_what_was_found(student):
    said = " ".join(add_paper(student).out.split())
    assert "a paper of 4 questions (4 with an answer from ms2019)" in said and "3 matched a section" in said


def test_a_question_is_asked_once_its_section_is_done_and_cites_its_paper(student):
    add_paper(student)
    turns = student.chat(*FIRST_CHAPTER, "9 m/s")
    assert FLIGHT not in "".join(turn.text for turn in turns[:-2])
    assert FLIGHT in turns[-2].of("question") and "question 1 in Section A of exam2019" in turns[-2].text
    assert "Correct" in turns[-1].text and RESIN not in asked(student)


def test_a_mock_exam_and_a_practice_set_take_the_questions_of_their_own_chapters_first(student):
    add_paper(student)
    student.ok("goal", "--date", "2027-03-13", "--chapters", "2-3")
    student.chat("/mock 3", "/stop")
    assert {RESIN, WINTER} < set(sealed(student)) and {FLIGHT, ELSE}.isdisjoint(sealed(student))
    student.chat("/problems 1.1")
    assert sealed(student)[0] == FLIGHT


@pytest.mark.parametrize(
    "message", ["/paper exam2019 B1", "/exercise B1 of exam2019", "give me question 1 in section B of the 2019 paper"]
)
def test_a_question_can_be_asked_for_by_name(student, message):
    add_paper(student)
    assert WINTER in student.chat(message)[1].of("question")


def test_a_whole_paper_can_be_asked_for_and_a_doubtful_name_says_what_to_type(student):
    add_paper(student)
    turns = student.chat("/paper exam2019 question 1", "/paper 2020", "let's do the 2019 paper")
    assert "question 1 in Section B" in turns[1].of("error") and "exam2019" in turns[2].of("error")
    assert sealed(student) == [FLIGHT, RESIN, WINTER, ELSE]


def test_a_paper_with_no_book_is_a_course_of_its_own(learner):
    add_paper(learner)
    turns = learner.chat("9 m/s", "b")
    assert asked(learner) == [FLIGHT, RESIN, WINTER] and "Correct" in turns[2].text
    learner.chat("/mock")
    assert sealed(learner) == [WINTER, ELSE]


def test_a_missed_question_comes_back_but_not_once_it_has_gone(learner):
    add_paper(learner)
    learner.chat("4 m/s", "/skip")
    assert "You missed this one" in learner.on(2).chat()[0].text
    add_paper(learner.on(3), PAPER.replace("270", "360"))
    assert "270" not in "".join(turn.text for turn in learner.chat("/skip", "/skip", "/skip", "/skip"))


def test_removing_the_answers_or_the_paper_takes_them_out_of_the_course(student):
    add_paper(student)
    student.ok("sources", "remove", "ms2019")
    assert [row[-1] for row in student.sql(ROWS)] == [None] * 4
    student.ok("sources", "remove", "exam2019")
    student.chat("/mock")
    assert not student.sql(ROWS) and FLIGHT not in sealed(student)


def test_a_question_that_two_papers_share_is_asked_once(learner):
    add_paper(learner)
    learner.ok("add", learner.write("resit.txt", f"Resit paper\n\n1. {ELSE}\n2. {FLIGHT}"))
    learner.chat("/mock")
    assert sorted(sealed(learner)) == sorted([FLIGHT, RESIN, WINTER, ELSE])


def test_forgetting_a_paper_erases_its_questions_though_they_cite_the_book(student):
    add_paper(student)
    student.chat("/paper exam2019 A1", "9 m/s")
    student.ok("forget", "source", "exam2019", "--env", "bees", "--yes")
    assert "270 metres" not in str(student.records())


def test_a_paper_is_matched_to_notes_too(learner):
    learner.add_notes("# Propolis\n\n**Propolis** is the resin with which bees seal narrow gaps.")
    add_paper(learner)
    assert learner.sql("SELECT taught_in FROM exercises WHERE key = 'B'") == [("Propolis",)]


def test_a_note_is_matched_by_the_name_of_its_file(learner):
    learner.write("vault/Propolis.md", "A resin that is gathered from the buds of trees.")
    learner.write("vault/Wax.md", "A fat that the workers make.")
    learner.ok("add", learner.folder / "vault", "--env", "bees")
    add_paper(learner)
    assert learner.sql("SELECT taught_in FROM exercises WHERE key = 'B'") == [("Propolis",)]


def test_an_open_mock_exam_ends_when_its_paper_goes(student):
    add_paper(student)
    student.chat("/paper exam2019")
    student.ok("sources", "remove", "exam2019")
    opener = str(student.chat()[0])
    assert "has ended" in opener and FLIGHT not in opener and student.records("grill_finished")


SUMS = ["What is 2 times $40?", "What is $50 less $35?", "What is half of $10?"]
CHANGED = ["What is 2 times $45?", *SUMS[1:]]


def add_sheet(learner, questions, answers):
    asked, key = ([f"{n}. {text}" for n, text in enumerate(some, start=1)] for some in (questions, answers.split()))
    sheet = "\n".join(["# Problem sheet 2", "", *asked, "", "Answers: " + "  ".join(key)])
    return " ".join(learner.ok("add", learner.write("sheet2.md", sheet), "--env", "bees").out.split())


def keys(learner):
    return " ".join(row[-1] or "-" for row in learner.sql(ROWS))


def test_a_changed_question_has_no_key_until_the_answer_in_its_own_sheet_changes_too(learner):
    add_sheet(learner, SUMS, "$80 $15 $5")
    assert "does not get its old answer" in add_sheet(learner, CHANGED, "$80 $15 $5")
    learner.add_notes("# Propolis\n\n**Propolis** is the resin with which bees seal narrow gaps.")
    assert keys(learner) == "- $15 $5"
    assert "does not get its old answer" not in add_sheet(learner, CHANGED, "$90 $15 $5")
    assert keys(learner) == "$90 $15 $5"


def test_a_sheet_that_is_removed_and_added_again_has_its_answers_as_printed(learner):
    add_sheet(learner, SUMS, "$80 $15 $5")
    add_sheet(learner, reworded := ["What is twice $40?", *SUMS[1:]], "$80 $15 $5")
    learner.ok("sources", "remove", "sheet2")
    add_sheet(learner, reworded, "$80 $15 $5")
    assert keys(learner) == "$80 $15 $5"


@pytest.mark.parametrize(
    ("questions", "answers", "expected"),
    [
        (SUMS[::-1], "$5 $15 $80", "$5 $15 $80"),
        (SUMS[::-1], "$80 $15 $5", "- $15 -"),
        (SUMS, "$15 $80 $5", "$15 $80 $5"),
        (["What is 8 times $10?", *SUMS], "$80 $80 $15 $5", "$80 $80 $15 $5"),
        (["What is $50 less $30?", SUMS[2]], "$15 $5", "- $5"),
        (["What is $1 and $2?", "What is $7 and $8?", "What is $3 and $4?"], "$3 $15 $7", "$3 $15 $7"),
    ],
)
def test_an_answer_in_a_sheet_is_never_left_to_another_question(learner, questions, answers, expected):
    add_sheet(learner, SUMS, "$80 $15 $5")
    add_sheet(learner, questions, answers)
    assert keys(learner) == expected
    learner.add_notes("# Propolis\n\n**Propolis** is the resin with which bees seal narrow gaps.")  # joins them anew
    assert keys(learner) == expected


@pytest.mark.parametrize("answer", ["$80", "$90"])
def test_a_question_whose_key_is_corrected_loses_its_verdict_and_is_asked_anew(learner, answer):
    add_sheet(learner, SUMS, "$90 $15 $5")
    learner.chat("/paper sheet2 question 2", "$16", "/paper sheet2 question 1", answer)
    assert "1 question with a new answer" in add_sheet(learner.on(2), SUMS, "$80 $15 $5")
    mistakes = learner.ok("practice", "mistakes").out
    assert "$35" in mistakes and "$40" not in mistakes
    turns = learner.chat("$15", "$80")
    assert SUMS[0] in turns[1].of("question") and "You missed" not in turns[1].text and "Correct" in turns[2].text
    assert len(learner.records("course_revised")) == 1


def test_a_question_that_the_learner_marked_is_asked_anew_once_it_has_a_key(learner):
    add_sheet(learner, SUMS, "$80 $15 $5")
    add_sheet(learner, CHANGED, "$80 $15 $5")
    learner.chat("/paper sheet2 question 1", "$70", "y")
    assert "1 question with a new answer" in add_sheet(learner.on(2), CHANGED, "$90 $15 $5")
    assert CHANGED[0] in learner.chat()[0].of("question") and len(learner.records("course_revised")) == 1
