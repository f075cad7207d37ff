"""An answer stays with the question that it was given to, whatever is added, edited or removed afterwards."""

import pytest

from yat.home.settings import Clock
from yat.sources.rebuild import rebuild_warehouse

SHEET = {"What is 2 + 3?": "5", "What is 7 - 1?": "6", "What is 4 + 4?": "8"}
OTHER = {"What is 9 + 9?": "18", "What is 8 - 5?": "3", "What is 6 + 1?": "7"}


def listed(learner, name, items):
    return learner.write(name, "\n".join(f"{number}. {text}" for number, text in enumerate(items, start=1)))


def add(learner, **files):
    return " ".join(learner.ok("add", *(listed(learner, f"{name}.md", files[name]) for name in files)).out.split())


def keys(learner):
    """Which a rebuild must give again."""
    query = "SELECT question, key FROM exercises WHERE key IS NOT NULL ORDER BY ALL"
    rows = learner.sql(query)
    rebuild_warehouse(learner.home, Clock(), lambda path: lambda done, total: None)
    assert learner.sql(query) == rows
    return dict(rows)


@pytest.mark.parametrize("order", ["sheet answers", "sheet, answers", "answers, sheet"])
def test_answers_stay_with_their_paper_when_another_comes_and_go_to_no_other_when_it_is_removed(learner, order):
    for names in order.split(", "):
        add(learner, **{name: SHEET if name == "sheet" else SHEET.values() for name in names.split()})
    add(learner, tutorial=OTHER)
    assert keys(learner) == SHEET
    learner.ok("sources", "remove", "sheet")
    assert not keys(learner)
    add(learner, sheet=SHEET)
    assert keys(learner) == SHEET


def test_answers_that_might_have_been_for_either_paper_do_not_go_to_the_one_that_is_left(learner):
    add(learner, sheet=SHEET, tutorial=OTHER, answers=SHEET.values())
    learner.ok("sources", "remove", "sheet")
    assert not keys(learner)


def test_a_second_paper_takes_the_answers_that_come_with_it(learner):
    add(learner, sheet=SHEET, answers=SHEET.values())
    add(learner, tutorial=OTHER, solutions=OTHER.values())
    assert keys(learner) == SHEET | OTHER


@pytest.mark.parametrize("name", ["sheet2", "sheet2 (1)"])
def test_a_changed_question_has_no_key_until_its_answer_changes_too(learner, name):
    add(learner, sheet2=SHEET, sheet2_answers=SHEET.values())
    rest = dict(list(SHEET.items())[1:])
    said = add(learner, **{name: ["What is 2 + 9?", *rest]})
    if name != "sheet2":
        learner.ok("sources", "remove", "sheet2")
    assert keys(learner) == rest and (name != "sheet2" or "does not get its old answer" in said)
    add(learner, sheet2_answers=["11", *rest.values()])
    assert keys(learner) == {"What is 2 + 9?": "11"} | rest


def test_a_linked_folder_keeps_the_other_keys_when_a_question_is_deleted(learner):
    (learner.folder / "course").mkdir()
    listed(learner, "course/answers.md", SHEET.values())
    for questions in (SHEET, list(SHEET)[1:]):
        learner.ok("add", listed(learner, "course/sheet.md", questions).parent)
        assert keys(learner) == {question: SHEET[question] for question in questions}


def test_a_new_name_says_whose_the_answers_are(learner):
    (folder := learner.folder / "course").mkdir()
    listed(learner, "course/sheet.md", SHEET)
    answers = listed(learner, "course/answers.md", OTHER.values())
    learner.ok("add", folder)
    listed(learner, "course/tutorial.md", OTHER)
    answers.rename(folder / "tutorial-answers.md")
    learner.ok("add", folder)
    assert keys(learner) == OTHER
