"""Exercises are found by headings, numbering and type, and get the book's answer or none."""

import random

import pytest

from tests.support.pdfs import at, body, row, write_pdf
from yat.extract.readers import extract

TEXT = "Bees keep their hive warm through the winter by shivering."


@pytest.fixture
def read(tmp_path):
    def read(markdown):
        (tmp_path / "book.md").write_text(markdown.replace("\n", "\n\n"))
        return extract(tmp_path / "book.md")

    return read


def keys_of(document):
    return {(one.section or one.chapter, one.number): one.key for one in document.exercises}


def test_parts_stay_in_the_question_and_options_become_choices(read):
    first, second, third = read(
        "# 1 Bees\n## Review Questions\n1. Count these.\n(a) wings\n(b) legs\n"
        "2. Which of the following stings?\na. a drone\nb. a worker\nc. a larva\n3. Bees make ____.\n(a) silk (b) wax\n"
        "# Answers\n## Chapter 1\n1. (a) 4 (b) 6\n3. b"
    ).exercises
    assert (first.question, first.choices, first.key) == ("Count these.\n\n(a) wings\n\n(b) legs", None, "(a) 4 (b) 6")
    assert (second.choices, second.key) == (["a drone", "a worker", "a larva"], None)
    assert (third.question, third.choices, third.key) == ("Bees make ____.", ["silk", "wax"], "b")


def test_shared_instructions_go_with_as_many_exercises_as_they_say(read):
    exercises = read(
        "# 1 Bees\n## Problems\n**1.** Why?\nUse this for the following two questions: a hive has 9 frames.\n"
        "**2.** How many in two?\n**3.** And in three?\n**4.** What is wax?"
    ).exercises
    assert [(one.question, "9 frames" in one.instructions) for one in exercises] == [
        ("Why?", False), ("How many in two?", True), ("And in three?", True), ("What is wax?", False),
    ]  # fmt: skip


def test_numbered_steps_are_no_exercises_and_an_untitled_one_that_fills_a_gap_is(read):
    document = read(
        f"# 1 Bees\n## 1.1 Smoke\n1. Light it.\n2. Puff.\n{TEXT}\n**1.** Why smoke?\n{TEXT}\n### Exercises\n"
        "**2.** Order these steps.\n1. Puff.\n2. Light.\n3. Open.\n**3.** Why wait?"
    )
    assert [(one.number, one.question.count("\n\n")) for one in document.exercises] == [("1", 0), ("2", 3), ("3", 0)]
    assert [block.role for page in document.pages for block in page.blocks if block.text == TEXT] == ["prose"] * 2


@pytest.mark.parametrize(
    "answer",
    [
        "\n**Solution**\nSix legs.",
        "\nAnswer: Six legs.",
        " [Answer: Six legs.]",
        " Ans. Six legs.",
        "\n**Solution.** Six legs.",
    ],
)
def test_an_answer_may_follow_its_exercise(read, answer):
    document = read(f"# 1 Bees\n## Exercises\n**1.** How many legs?{answer}\n**2.** How many wings?")
    assert [(one.question, one.key) for one in document.exercises] == [
        ("How many legs?", "Six legs."),
        ("How many wings?", None),
    ]
    assert "Six" not in document.pages[-1].without_answers().text


SECTIONS = "# 1 Bees\n" + "".join(
    f"## 1.{n} Part\n{TEXT}\n### Exercises\n1. One?\n2. Two?\n3. Three?\n" for n in (1, 2)
)


@pytest.mark.parametrize(
    "key",
    [
        "## Section 1.1\n**1.** wax\n**3.** comb\n## Section 1.2\n**3.** honey",
        "**Exercises 1.1**\n**1.** wax **3.** comb\n**Exercises 1.2**\n**3.** honey",
        "## 1.1\n1. wax\n3. comb\n## 1.2\n3. honey",
        "1.1.1. Wax\n1.1.3. Comb\n1.2.3. Honey",
    ],
)
def test_where_each_section_counts_from_one_the_key_names_the_section(read, key):
    found = {
        name: key.lower()
        for name, key in keys_of(read(f"{SECTIONS}# Answers to Odd-Numbered Exercises\n{key}")).items()
        if key
    }
    assert found == {("1.1", "1"): "wax", ("1.1", "3"): "comb", ("1.2", "3"): "honey"}


@pytest.mark.parametrize(
    "key",
    [
        "## Chapter 1\n**1.** wax\n**3.** comb",  # of which section?
        "## Section 1.1\n### Try It\n**1.** wax",  # of another set
        "## Section 1.1\n**1.** B\n**2.** C",  # of exercises that have options
    ],
)
def test_an_answer_that_may_be_another_exercises_is_no_key(read, key):
    document = read(f"{SECTIONS}# Answers\n{key}")
    assert not any(keys_of(document).values()) and document.unjoined_answers == key.count(".** ")


def test_numbers_that_start_again_under_no_title_end_the_key(read):
    document = read(f"{SECTIONS}# Answers\n## Section 1.1\n**1.** wax\n**2.** comb\n**1.** honey\n**3.** pollen")
    assert [key for key in keys_of(document).values() if key] == ["wax", "comb"]


def test_named_exercises_in_german(read):
    document = read(
        "# 1 Räume\n## Übungsaufgaben\n**Aufgabe 1 (Ring)**\nIst er offen?\n**Aufgabe 2**\nZeigen Sie es.\n"
        "# Lösungen der Übungsaufgaben\n**Lösung zu Aufgabe 2**\nEs folgt sofort."
    )
    assert keys_of(document) == {("1", "1"): None, ("1", "2"): "Es folgt sofort."}


def test_a_chapter_called_solutions_teaches(read):
    document = read(f"# 11 Solutions\n{TEXT * 9}\n1. Weigh the salt.\n2. Add water.\n## Exercises\n1. Why stir?")
    assert [block.role for block in document.pages[0].blocks] == ["heading", "prose", "list", "list"]
    assert keys_of(document) == {("11", "1"): None}


@pytest.mark.parametrize("seed", range(30))
def test_whatever_a_book_answers_each_key_is_its_own_exercises(read, seed):
    chance, book, key, expected = random.Random(seed), "", "# Answer Key\n", {}
    bold, per_section = chance.choice(["**", ""]), chance.random() < 0.5
    for chapter in range(1, 4):
        book, number = book + f"# Chapter {chapter}: Hives\n", 0
        key += f"## Chapter {chapter}\n"
        for section in (f"{chapter}.{n}" for n in range(1, chance.randint(2, 4))):
            book += f"## {section} Frames\n{TEXT}\n" + "1. Lift.\n2. Look.\n" * chance.randint(0, 1) + "### Problems\n"
            key += f"### Section {section}\n" * per_section
            number *= not per_section
            for _ in range(chance.randint(1, 5)):
                number += 1
                book += f"{bold}{number}.{bold} What of {section}?\n" + "(a) This?\n(b) That?\n" * chance.randint(0, 1)
                expected[section, str(number)] = answer = chance.choice([None, f"Wax of {section}, no {number} then."])
                key += f"{bold}{number}.{bold} {answer}\n" * bool(answer)
    assert keys_of(read(book + key)) == expected


def bold(text):
    return text, "Times-Bold", 11, 0


def test_exercises_set_two_across_under_lettered_titles_get_the_key_at_the_back(tmp_path):
    def across(y, first, texts):
        cells = (row(y, bold(f"{first + n}  "), text, x=72 + 230 * n) for n, text in enumerate(texts))
        return [part for cell in cells for part in cell]

    def titled(y, title, *texts):
        return [*row(y, bold(title)), *across(y - 20, 1, texts[:2]), *across(y - 40, 3, texts[2:])]

    def chapter(number):
        tasks = [f"Count the {part} of {number} bees." for part in ("wings", "legs", "eyes", "heads")]
        return [
            at(72, 780, f"{number} Bees {number}", "Times-Bold", 20),
            *body(),
            *titled(400 + 70 * number, f"Exercise {number}A", *tasks),
        ]

    key = [*row(700, bold("Answers")), *titled(670, "Exercise 1A", "4 wings", "6 legs", "5 eyes", "A head")]
    key += titled(590, "Exercise 2A", "8 wings", "12 legs", "10 eyes", "Two heads")
    exercises = extract(write_pdf(tmp_path / "a.pdf", [chapter(1), chapter(2), key])).exercises
    assert [one.key for one in exercises] == [
        "4 wings", "6 legs", "5 eyes", "A head", "8 wings", "12 legs", "10 eyes", "Two heads",
    ]  # fmt: skip
    assert exercises[-1].question == "Count the heads of 2 bees."


def test_questions_named_q_get_a_key_that_is_run_together(read):
    document = read(
        "# 1 Bees\n## Practice\n**Q1.** Legs?\n**Q2.** Wings?\n# Answers\n## Chapter 1\n**Q1.** six **Q2.** four"
    )
    assert list(keys_of(document).values()) == ["six", "four"]


def test_a_short_section_called_solutions_answers_nothing(read):
    document = read("# 4 Mixtures\n## Exercises\n1. Why?\n2. How?\n## 4.2 Solutions\nTo make one:\n1. Weigh.\n2. Stir.")
    assert not any(keys_of(document).values()) and "Stir" in document.pages[-1].without_answers().text


def test_with_no_key_a_list_under_one_question_is_options_and_under_one_about_several_is_parts(read):
    items = "\na) wax\nb) silk\nc) honey\nd) jelly\n"
    document = read(
        f"# 1 Bees\n## Exercises\n1. What is a comb made of?{items}2. What is each for?{items}**Exercise 3.** Why?"
    )
    assert [one.choices for one in document.exercises] == [["wax", "silk", "honey", "jelly"], None, None]


SET = "# 1 Bees\n## Review Questions\n1. One?\n2. Two?\n3. Three?\n4. Four?\n"


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("## Answers\n1. Halve 2. Add 3. Done.\n2. six", ["Halve 2. Add 3. Done.", "six", None, None]),
        ("## Answers\n2. Divide by 3. That is 4. So", [None, "Divide by 3. That is 4. So", None, None]),
        ("## Answers\n**Chapter One**\n1. 4. 2. 12.", ["4.", "12.", None, None]),
        ("## Answers\n**CHAPTER 1** **1.** wax **3.** comb", ["wax", None, "comb", None]),
        ("## Answers\n1. 42.\n2. 3. It is odd.", ["42.", "3. It is odd.", None, None]),
        ("## Answers\n1. wax\n2–3. Omitted.\n4. comb", ["wax", None, None, "comb"]),
        (f"## Answers\n1. wax\n2. comb\n**Further reading**\n{TEXT}", ["wax", "comb", None, None]),
        ("## Answers\n**Problem 1**\n1. Weigh.\n2. Stir.", ["1. Weigh.\n\n2. Stir.", None, None, None]),
        ("# Answers to Starred Puzzles and Problems\n## Chapter 1\n1. wax\n2. comb", [None] * 4),
        (
            "# Answers to Review Questions\n## Chapter 1\n1. wax\n# Answers to Drills\n## Chapter 1\n2. comb",
            ["wax", None, None, None],
        ),
        ("## Answers to Last Chapter's Exercises\n1. wax\n2. comb", [None] * 4),
    ],
)
def test_a_key_is_cut_only_where_an_answer_ends_and_serves_only_the_set_that_it_names(read, key, expected):
    assert [one.key for one in read(SET + key).exercises] == expected


@pytest.mark.parametrize(
    "table",
    [
        "| No. | Answer | No. | Answer |\n|-|-|-|-|\n| 1 | wax | 3 | (a) 6 |\n| 2 | 4 | | |",
        "| No. | Answer | Marks |\n|-|-|-|\n| 1 | wax | 1 |\n| 2 | 4 | 2 |\n| 3(a) | 6 | 3 |",
        "| Question | 1 | 2 | 3 |\n|-|-|-|-|\n| Answer | wax | 4 | (a) 6 |",
    ],
)
def test_a_key_may_be_a_table(tmp_path, table):
    (tmp_path / "book.md").write_text(f"{SET}## Answer Key\n\n{table}")
    document = extract(tmp_path / "book.md")
    assert [one.key for one in document.exercises] == ["wax", "4", "(a) 6", None]
    assert "wax" not in document.pages[-1].without_answers().text


def test_an_answer_ends_with_its_box_or_its_mark(read, tmp_path):
    page = f"<h1>1 Bees</h1><h2>Exercises</h2><p>1. Why?<details><summary>Answer</summary><p>Wax.</details><p>{TEXT}"
    (tmp_path / "a.html").write_text(page)
    assert [one.key for one in extract(tmp_path / "a.html").exercises] == ["Wax."]
    assert [one.key for one in read(f"**Exercise 1.** Why?\n**Solution.** Wax ∎\n{TEXT}").exercises] == ["Wax ∎"]


@pytest.mark.parametrize(
    ("title", "stop", "key"),
    [
        ("Section 1.1 Exercises", ".", "Key to Exercises"),
        ("Test Your Knowledge: Quiz", ".", "Test Your Knowledge: Answers"),
        ("Exercises", ".", "Explanations"),
        ("Quick Quiz", "", "Quick Quiz Answers"),
        ("Theoretical Exercises", ".", "Answer Explanations"),
    ],
)
def test_the_titles_and_numbers_of_other_publishers(read, title, stop, key):
    book = f"# 1 Bees\n## {title}\n1{stop} Find wax.\n2{stop} Find comb.\n## {key}\n1. Cells\n2. Frames"
    assert [(one.question, one.key) for one in read(book).exercises] == [
        ("Find wax.", "Cells"),
        ("Find comb.", "Frames"),
    ]


def test_a_list_under_a_title_that_only_sounds_like_exercises_teaches(read):
    assert not read("# 1 Bees\n## Environmental Problems\n1. Mites spread.\n2. Meadows shrink.").exercises


def test_a_manual_that_prints_the_question_again_gives_only_the_solution(read):
    assert (
        read(f"{SET}## Answers\n**Problem 1.** One?\n**Solution:** Wax.\n**Rubric:** 2 points.").exercises[0].key
        == "Wax."
    )
