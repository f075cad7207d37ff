import pytest

from tests.support.books import FILLER, PY4E, needs_py4e
from yat.reading.extract import extract
from yat.reading.quotes import quote
from yat.reading.roles import assign_roles
from yat.reading.text import read_text
from yat.rules.chapters import Outline, chapters_of
from yat.rules.grading import grade
from yat.rules.hints import ladder
from yat.rules.questions import exercises_in, mask


def exercises(document):
    outline = Outline("book", "0" * 64, "book", document.paged, len(document.pages), document.sections)
    return [
        exercise
        for chapter in chapters_of(outline)
        for exercise in exercises_in(chapter, document.pages[chapter.pages[0] - 1 : chapter.pages[-1]], [], [])
    ]


def keys(text, markdown=True):
    document = read_text(text, markdown=markdown)
    assign_roles(document)
    return [exercise.question.keys for exercise in exercises(document)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Osmosis is the movement of water across a membrane towards the saltier side.", [("Osmosis",)]),
        ("Water that soaks into the ground and collects in rock is known as groundwater.", [("groundwater",)]),
        ("The *Central Bank* (or CB) is the body that sets the interest rate of a country.", [("Central Bank", "CB")]),
        ("- **Larva**: a young bee before it pupates\n- **Comb** — wax cells for honey", [("Larva",), ("Comb",)]),
        ("apiary\n:   A place where several hives are kept.", [("apiary",)]),
        ("Eine Teilmenge heißt *kompakt*, wenn jede offene Überdeckung eine endliche hat.", [("kompakt",)]),
    ],
)
def test_questions_are_about_what_the_author_defines(text, expected):
    assert keys(text) == expected


def test_a_plain_list_of_terms_is_asked_term_by_term():
    assert keys("larva: a young bee before it pupates\ncomb: wax cells that hold honey\n", markdown=False) == [
        ("larva",),
        ("comb",),
    ]


def test_emphasis_and_labels_are_not_terms():
    text = (
        "**Note:** you must *never* open a hive in the rain. A *smoker* is a can of smouldering fuel that calms bees."
    )
    assert keys(text) == [("smoker",)]


def test_a_story_that_defines_nothing_is_asked_about_its_names():
    story = "One morning old Marta walked down to the river. The ferry had left, and so Marta sat down to wait for it."
    assert keys(story) == [("Marta",)]


def test_front_and_back_matter_is_never_asked_about(textbook):
    assert [(e.page, e.question.keys[0]) for e in exercises(extract(textbook))] == [
        (4, "drone"),
        (5, "propolis"),
        (6, "nectar"),
    ]


def test_parts_and_a_lone_title_are_not_chapters():
    text = f"# Part I\n\n## One\n\n{FILLER}\n\n## Two\n\n{FILLER}\n\n# Part II\n\n## Three\n\n{FILLER}"
    document = read_text(text, markdown=True)
    chapters = chapters_of(Outline("b", "", "b", False, len(document.pages), document.sections))
    assert [chapter.title for chapter in chapters] == ["One", "Two", "Three"]


def test_masking_hides_plurals_and_spares_longer_words():
    assert mask("Keys, a key and a keyboard", ["keys"]) == "_____, a _____ and a keyboard"


@needs_py4e
def test_every_question_on_a_real_book_is_located_answerable_and_keeps_its_secret():
    book = extract(PY4E)
    found = exercises(book)
    assert len(found) > 100
    for _, page, question in found:
        assert 13 <= page <= 232
        assert quote(book.pages[page - 1].text, question.evidence)
        assert grade(question.keys[0], question.keys, question.prompt) == "correct"
        for shown in (
            question.prompt.partition("\n")[2],
            *(hint.partition("“")[2].partition("”")[0] for hint in ladder(question)),
        ):
            assert not quote(shown, question.keys[0])
