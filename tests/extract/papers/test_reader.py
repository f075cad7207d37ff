"""A file that is only questions is read as a paper, and a list of anything else is not."""

import random

import pytest

from tests.support.pdfs import at, write_pdf
from yat.extract.papers.reader import read_by_name
from yat.extract.readers import extract

DOTS = "." * 60


@pytest.fixture
def read(tmp_path):
    def read(text, name="file.md"):
        (path := tmp_path / name).write_text(text)
        read_by_name(document := extract(path), path.stem)
        return document

    return read


def asked(document):
    assert document.paper == "questions"
    return [(one.number, " ".join(one.question.split())) for one in document.exercises]


def test_the_cover_the_marks_and_the_room_to_write_in_are_no_part_of_any_question(read):
    document = read(
        f"""BIOLOGY\n\nPaper 2, June 2019\n\nCandidate name: {DOTS}\n\nINSTRUCTIONS\n
1. Use black ink.\n2. Answer all questions.\n3. Do not write on any bar codes.\n\f
1 (a) (i) Name the male bee.\n\n{DOTS} [1]\n\n(ii) State what it does.\n\n{DOTS}\n{DOTS} [2]\n\n[Turn over\n\f
Question 1 continued\n\n(b) A cell of the comb has {DOTS} sides. [1]\n\n[Total: 4]\n
2 A hive loses\n\n12 bees a day. Calculate its loss in a week.\n\nloss = {DOTS} bees\n
(Total for Question 2 = 3 marks)\n
END OF PAPER\n\nPermission to reproduce items has been sought.\n\fBLANK PAGE""",
        "paper.txt",
    )
    assert asked(document) == [
        ("1", "(a) (i) Name the male bee. (ii) State what it does. (b) A cell of the comb has ____ sides."),
        ("2", "A hive loses 12 bees a day. Calculate its loss in a week. loss = ____ bees"),
    ]
    assert [(one.marks, one.page) for one in document.exercises] == [(4, 2), (3, 3)]
    assert not any(block.teaches for page in document.pages for block in page.blocks)


LABELS = [
    "{}.",
    "{})",
    "({})",
    "Q{}.",
    "Q{}",
    "Q.{}",
    "Question {}:",
    "Question {}",
    "Problem {}.",
    "Exercise {}.",
    "**{}.**",
    "## Question {}\n",
]
QUESTIONS = ["Why do bees dance?", "Explain how 2. differs from 3.", "A comb has 12 cells. How many walls has it?"]


@pytest.mark.parametrize("suffix", ["md", "txt"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("label", LABELS)
def test_questions_are_found_in_any_style_of_numbering(read, label, gap, suffix):
    label = label.strip("*# ") if suffix == "txt" else label
    text = gap.join(f"{label.format(number)} {question}" for number, question in enumerate(QUESTIONS, start=1))
    assert asked(read(text, f"file.{suffix}")) == [(str(n), question) for n, question in enumerate(QUESTIONS, start=1)]


def test_sections_may_count_from_one_again_and_a_list_inside_a_question_is_a_part_of_it(read):
    document = read(
        """# Final exam\n\n## Section A\n\nAnswer all questions.\n\n1. What is wax?\n2. A keeper does this:\n
1) Lifts the lid.\n2) Adds smoke.\n3) Waits.\n\nWhy does she wait?\n\n3. What is honey?\n
## Section B: essays\n\n1. Discuss swarming.\n2. Compare bees with wasps.\n
# Answers\n\n## Section B\n\n2. Wasps hunt.\n\n## Section A\n\n1. A fat.\n3. A syrup."""
    )
    assert [(one.heading, one.number, one.key) for one in document.exercises] == [
        ("Section A", "1", "A fat."),
        ("Section A", "2", None),
        ("Section A", "3", "A syrup."),
        ("Section B", "1", None),
        ("Section B", "2", "Wasps hunt."),
    ]
    assert document.exercises[1].question.endswith("Why does she wait?")


@pytest.mark.parametrize("marks", [("A", "B", "C", "D"), ("A.", "B.", "C.", "D."), ("(a)", "(b)", "(c)", "(d)")])
@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_options_are_told_from_parts(read, marks, gap):
    options = ["A drone", "the queen", "a worker", "none of them"]
    listed = gap.join(map(" ".join, zip(marks, options, strict=True)))
    document = read(f"Q1. Which bee lays eggs? [1 mark]{gap}{listed}\n\nQ2. (a) Define wax. (b) Name its use.")
    assert [(one.question, one.choices) for one in document.exercises] == [
        ("Which bee lays eggs?", options),
        ("(a) Define wax. (b) Name its use.", None),
    ]


def test_instructions_go_with_the_questions_that_they_are_for(read):
    document = read(
        "# Sheet 2\n\nSolve for x.\n\n1. 3x + 1 = 7\n2. 2x = 9\n\nQuestions 3 and 4 are about a hive of 9 frames.\n\n"
        "3. How many are in two?\n4. How many are in three?\n5. What is wax?"
    )
    assert [one.instructions[:9] for one in document.exercises] == [
        "Solve for",
        "Solve for",
        "Questions",
        "Questions",
        "",
    ]


def test_questions_may_stand_in_a_table_and_have_one_of_their_own(read):
    document = read(
        """<h1>Test</h1><table><tr><td>1<td>(a)<td>Explain why a drone has no sting.<td>2
        <tr><td><td>(b)<td>Name its mother.<td>1<tr><td>2<td><td>Which hive in the table is the largest?<td>1</table>
        <table><tr><th>Hive<th>Bees<tr><td>1<td>900<tr><td>2<td>700</table>""",
        "test.html",
    )
    assert asked(document) == [
        ("1", "(a) Explain why a drone has no sting. (b) Name its mother."),
        ("2", "Which hive in the table is the largest? | Hive | Bees | | --- | --- | | 1 | 900 | | 2 | 700 |"),
    ]


def test_an_answer_under_its_question_is_its_key_and_a_line_to_answer_on_is_not(read):
    document = read(
        f"1. Who lays eggs?\nAnswer: The queen.\n2. Who stings?\n\nAnswer: {DOTS}\n\n3. Why? [Answer: To guard.]"
    )
    assert [(one.question, one.key) for one in document.exercises] == [
        ("Who lays eggs?", "The queen."),
        ("Who stings?", None),
        ("Why?", "To guard."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "# Titration\n\n1. Rinse the burette.\n2. Add the acid.\n3. Write down the volume.\n4. Calculate the mean.",
        "# How to solve a quadratic\n\n1. Write it in standard form.\n2. Find the discriminant.\n3. Solve for x.",
        "# Finding a limit\n\n1. Factor the top.\n2. Simplify the fraction.\n3. Evaluate it at the point.",
        "# Agenda\n\n1. Discuss the budget.\n2. Who books the room?\n3. Any other business?",
        "# Biology 101\n\n1. Cells\n2. What is life?\n3. Genetics\n4. Final exam",
        "# Exam topics\n\n1. Cells and their parts\n2. Genetics\n3. Evolution",
        "# Cells\n\nYou should be able to:\n\n1. Describe a cell.\n2. Explain osmosis.\n3. Define a gene.",
        "# Bees\n\n1. Why do bees dance? They show where the flowers are.\n2. What is wax? It is a fat.",
        "# Bees\n\n## 1. Why dance?\n\nIt shows the way. The others follow.\n\n## 2. Why sting?\n\nIt guards the hive.",
        "# Bees\n\nA drone is a male bee that has no sting.\n\n1. What is a drone?\n2. Why has it no sting?",
        "# Buffer solutions\n\n1. A buffer resists a change of pH.\n2. It has a weak acid and its salt.",
        "# Solutions to climate change\n\n1. Plant trees.\n2. Burn less coal.",
        "# Problems of the Weimar Republic\n\n1. Reparations drained the treasury.\n2. Prices rose by the hour.",
        "# Exam technique\n\n1. Read the question twice.\n2. Answer all questions.\n3. Show your working.",
        "# Lecture 3\n\n1. Hives (10 points of interest)\n2. Swarms\n\nQuestion 1 of the sheet is due on Friday.",
        "# Answers from the interview\n\nI met a keeper in May, who had kept bees for forty years and more. "
        "She told me a great deal, and the notes below are what I took from a long afternoon of talk among the hives "
        "in her orchard, with tea.\n\n1. Bees like lime.\n2. Smoke calms them.",
    ],
)
def test_a_numbered_list_in_notes_is_no_paper(read, text):
    document = read(text, text.split("\n")[0].strip("# ") + ".md")
    assert document.paper is None
    assert any(block.teaches for page in document.pages for block in page.blocks)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Mark scheme\n\n1. Award marks positively.\n2. Candidates may use any method.\n\n"
         "| Question | Answer | Marks | Guidance |\n|---|---|---|---|\n| 1(a) | wax | 1 | not fat |\n"
         "| 1(b) | six | 1 | |\n| 2 | B | 1 | |"),
        ("a.txt", "Solutions\n\n1 (a) wax [1]\n\n1 (b) six [1]\n\n2 B [1]"),
        ("a.txt", "Answers\n\n1a) wax\n\n1b) six\n\n2) B"),
        ("a.md", "**Solution 1.** (a) wax (b) six\n\n**Solution 2.** B"),
        ("sheet3_ans.txt", "1. (a) wax (b) six\n2. B"),
        ("a.md", "# Sheet 3 solutions\n\n## Problem 1\n\n(a) What is a comb made of?\n\n**Solution:** wax\n\n"
         "(b) How many sides has a cell?\n\n"
         "**Solution:** six\n\n## Problem 2\n\nWhich bee lays eggs?\n\n**Solution.** B"),
    ],
)  # fmt: skip
def test_a_file_of_answers_is_known_by_its_title_its_labels_or_its_name(read, name, text):
    document = read(text, name)
    answers = [(one.number, " ".join(one.text.replace("(", "").split())) for one in document.loose_answers]
    assert (document.paper, document.exercises, answers) == ("answers", [], [("1", "a) wax b) six"), ("2", "B")])
    assert "six" not in "".join(page.without_answers().text for page in document.pages)


@pytest.mark.parametrize(
    "text",
    [
        "1. B 2. D 3. A 4. C",
        "1 B\n2 D\n3 A\n4 C",
        "1-B, 2-D, 3-A, 4-C",
        "| Q | 1 | 2 | 3 | 4 |\n|-|-|-|-|-|\n| Key | B | D | A | C |",
    ],
)
def test_a_list_of_letters_is_a_key_with_no_title(read, text):
    assert [one.text for one in read(text).loose_answers] == list("BDAC")


@pytest.mark.parametrize("seed", range(40))
def test_whatever_the_layout_every_question_is_found_once_with_its_own_words(read, seed):
    chance, expected = random.Random(seed), []
    label, mark = chance.choice(LABELS), chance.choice(["", " [3]", " (3 marks)", "\n\n[3 marks]"])
    text = (
        "# Mock exam\n\n"
        + "**Instructions**\n\n1. Answer all questions.\n2. Calculators are allowed.\n\n" * chance.randint(0, 1)
    )
    number = 0
    for section in "ABC"[: chance.randint(1, 3)]:
        text += f"## Section {section}\n\n"
        number *= chance.randint(0, 1)
        for _ in range(chance.randint(2, 5)):
            number += 1
            question = f"Find the mass of {chance.randint(1, 9)} bees of hive {section}{number}."
            parts = ["(a) In grams?", "(b) In ounces?"] * chance.randint(0, 1)
            text += "\n\n".join([f"{label.format(number)} {question}", *parts]) + mark + "\n\n"
            text += chance.choice(["", f"{DOTS}\n\n", "Turn over\n\n"])
            expected.append((str(number), " ".join([question, *parts])))
    assert asked(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("# Exam\n\n**Question One**\n\nWhat is wax?\n\n**Question Two**\n\nWhy?", ["What is wax?", "Why?"]),
        ("# Quiz\n\n## 1. Wax\n\nWhat is it?\n\n## 2. Eggs\n\nCount them?", ["Wax What is it?", "Eggs Count them?"]),
        ("# Quiz\n\n1. Gives?\n\n   ```\n   1. x = [1]\n   ```\n2. Why?", ["Gives? ``` 1. x = [1] ```", "Why?"]),
        ("| Question | Score |\n|-|-|\n| 1 | |\n| 2 | |\n\n1. (9 pts) Find x.\n2. (5 pts) Why?", ["Find x.", "Why?"]),
        ("# Quiz\n\n## Part I. True or false\n\n1. Bees fly.\n2. Drones sting.", ["Bees fly.", "Drones sting."]),
    ],
)  # fmt: skip
def test_a_question_may_have_a_title_a_listing_or_a_number_in_words(read, text, questions):
    assert [question for _, question in asked(read(text))] == questions


def test_parts_that_are_numbered_with_decimals_get_their_answers_together(read):
    document = read(
        "# Paper 1\n\n0 1 Bees build.\n\n0 1 . 1 Name the stuff. [1 mark]\n\n0 1 . 2 Why? [2]\n\n0 2 Who lays?\n\n"
        "# Mark scheme\n\n| Question | Answers | Mark |\n|-|-|-|\n| 01.1 | wax (1) | 1 |\n| 01.2 | to store | 2 |"
    )
    assert [(one.question, one.key) for one in document.exercises] == [
        ("Bees build.\n\n1.1 Name the stuff.\n\n1.2 Why?", "1.1 wax\n\n1.2 to store"),
        ("Who lays?", None),
    ]


THREE = "# Sheet 1\n\n1. What is 10% of 80?\n2. What is a legal minimum price?\n3. What is 1 + 1?\n"


@pytest.mark.parametrize(
    "key",
    [
        "\nAnswers: 1. 8  2. price floor  3. 2",
        "Answers: 1) 8, 2) price floor, 3) 2",
        "\n## Answers\n\n1 8\n2 price floor\n3 2",
    ],
)
def test_a_key_on_one_line_or_with_bare_numbers_answers_each_question(read, key):
    document = read(THREE + key)
    assert [one.key for one in document.exercises] == ["8", "price floor", "2"] and asked(document)[2][
        1
    ] == "What is 1 + 1?"


@pytest.mark.parametrize("name", ["answers.md", "answers.txt"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("answers", [["12", "5", "7"], ["2", "3", "4"], ["1", "2", "3"], ["B", "40 m", "no"]])
def test_a_file_of_answers_needs_no_full_stops(read, name, gap, answers):
    document = read(gap.join(f"{number} {text}" for number, text in enumerate(answers, 1)), name)
    assert [one.text for one in document.loose_answers] == answers


@pytest.mark.parametrize(
    ("title", "key"), [("Reveal", "8"), ("Click to see the answer", "8"), ("Show hint", None), ("Why", None)]
)
def test_what_is_folded_inside_a_question_is_no_part_of_it(read, title, key):
    fold = f"<details><summary>{title}</summary>\n\n   8\n\n   </details>"
    page = f"<h1>Sheet 1</h1><ol><li>What is 4 + 4?{fold}</li><li>What is 9 - 1?{fold}</li></ol>"
    note = f"# Sheet 1\n\n1. What is 4 + 4?\n\n   {fold}\n\n2. What is 9 - 1?\n\n   {fold}"
    callouts = note.replace(fold, f"> [!note]- {title}\n   > 8")
    for document in (read(page, "a.html"), read(note), read(callouts)):
        assert asked(document) == [("1", "What is 4 + 4?"), ("2", "What is 9 - 1?")]
        assert [one.key for one in document.exercises] == [key, key]


def test_an_answer_that_opens_with_its_parts_keeps_its_number(read):
    questions = "<h1>Sheet 1</h1><ol><li>What is 1 + 1?</li><li>Find (a) 2 + 1 (b) 2 + 2.</li></ol><h2>Answers</h2>"
    document = read(f"{questions}<ol><li>2</li><li><ol type=a><li>3</li><li>4</li></ol></li></ol>", "a.html")
    assert [one.key for one in document.exercises] == ["2", "a. 3\n\nb. 4"]


def test_options_may_have_bullets_and_marks_may_have_a_line_after_them(read):
    document = read(f"# Exam\n\n1. Which flies?\n   - A. bee\n   - B. cat\n   - C. dog\n2. Why? [2] {DOTS}")
    assert [(one.question, one.choices, one.marks) for one in document.exercises] == [
        ("Which flies?", ["bee", "cat", "dog"], 0),
        ("Why?", None, 2),
    ]


def lined_up(tmp_path, name, rows):
    """A PDF whose cells stand at tab stops."""
    page = [
        at(x, 700 - 20 * n, text)
        for n, row in enumerate(rows)
        for x, text in zip((60, 110, 160, 500), row, strict=False)
        if text
    ]
    write_pdf(path := tmp_path / name, [page])
    read_by_name(document := extract(path), path.stem)
    return document


def test_options_that_line_up_as_a_table_are_options(tmp_path):
    options = ["A worker bee", "a drone", "the queen", "a larva"]
    rows = [["Problem sheet 1"]]
    for question in ("1. Which one lays the eggs?", "2. Which one gathers the nectar?"):
        rows += [[question], *(["", letter, text] for letter, text in zip("ABCD", options, strict=True))]
    assert [one.choices for one in lined_up(tmp_path, "sheet.pdf", rows).exercises] == [options, options]


def test_a_mark_schemes_table_goes_on_after_a_cell_of_two_lines(tmp_path):
    rows = [["Question", "", "Answer", "Marks"], ["1", "", "queen", "1"], ["2", "", "Wax melts, and so the", "2"]]
    rows += [["", "", "comb sags"], ["3", "", "drone", "1"]]
    answers = lined_up(tmp_path, "exam_ms.pdf", rows).loose_answers
    assert [one.text for one in answers] == ["queen", "Wax melts, and so the comb sags", "drone"]


def test_what_a_notes_writer_wants_to_ask_is_no_exercise(read):
    note = "# Lecture 3\n\n**A drone** is a male bee.\n\n## Questions\n\n- Is this on the exam?\n- "
    assert not read(note + "Why do they leave?").exercises and read(note + "Explain why they leave.").exercises


def test_a_key_that_has_lost_a_number_gives_no_question_the_next_ones_answer(read):
    sheet = "# Sheet 1\n\n1. What is 1 + 1?\n2. Find (a) 2 + 1 (b) 2 + 2.\n3. What is 3 + 3?\n\n## Answers\n\n"
    assert [one.key for one in read(f"{sheet}1. 2\n\n(a) 3 (b) 4\n\n2. 6").exercises] == [None, None, None]
    assert [one.key for one in read(f"{sheet}1. 2\n\n(a) 3 (b) 4\n\n3. 6").exercises] == [None, None, "6"]
