import pytest

from tests.support.books import FILLER, NOTES, PY4E, needs_py4e
from yat.extract.document import Section, parse_location
from yat.extract.notes.markdown_and_text import read_text
from yat.extract.quotes import quote
from yat.extract.readers import extract
from yat.extract.roles import assign_roles
from yat.rules.drafting.chapter_points import draft_chapter
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.chapters import SourceOutline, chapters_of
from yat.rules.forms.keys import grade
from yat.rules.guard.key_masking import mask
from yat.rules.mastery import question_bank
from yat.rules.mastery.hints import ladder


def points(document):
    outline, drafted = (
        SourceOutline("book", "0" * 64, "book", document.paged, len(document.pages), document.sections),
        [],
    )
    for chapter in chapters_of(outline):
        drafted += draft_chapter(ChapterText.of(chapter, document), drafted)
    return drafted


def drafted_from(text, markdown=True):
    document = read_text(text, markdown=markdown)
    assign_roles(document)
    return points(document)


def keys(text, markdown=True):
    return [question.answers for point in drafted_from(text, markdown) for question in point.questions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Osmosis is the movement of water across a membrane towards the saltier side.", [("Osmosis",)]),
        ("A layer of rock that soaks up rain and holds it for years is known as an aquifer.", [("aquifer",)]),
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


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        (
            "Old Marta sold her best ferry because the river had silted up below the mill.",
            ["Why, according to the text?\n“Old Marta sold her best ferry.”"],
        ),
        (
            "When Tobias reached the far bank, a heron rose from the reeds and flew north.",
            ["What happened when Tobias reached the far bank?"],
        ),
        (
            "Tobias rowed all night. When he reached the far bank, a heron rose from the reeds and flew north.",
            ["“Tobias rowed all night.”\nWhat happened when he reached the far bank?"],
        ),
        (
            "A public library must lend freely to anyone who lives within walking distance.",
            ["Say what the text claims about “a public library”."],
        ),
        ("When he reached the far bank, a heron rose from the reeds and flew north.", []),
        ("This ferry was sold because the river had silted up below the mill.", []),
        ("One morning old Marta walked down to the river. The ferry had left, and so Marta sat down.", []),
    ],
)
def test_a_text_that_defines_nothing_is_asked_for_reasons_events_and_claims_that_stand_alone(text, asked):
    assert [point.ask for point in drafted_from(text)] == asked and keys(text) == []


def test_a_term_whose_meaning_would_give_it_away_is_asked_the_other_way_round():
    (point,) = drafted_from("The *honey store* is the part of the hive where workers store honey for the winter.")
    assert (point.kind, point.questions, point.ask) == ("fact", (), "Say in your own words what “honey store” means.")


def test_masking_leaves_a_formulas_commands_whole():
    assert mask(r"A subset, as in $A \subset B$", ["subset"]) == r"A _____, as in $A \subset B$"


def test_front_and_back_matter_is_never_asked_about(textbook):
    assert [(point.location, point.title) for point in points(extract(textbook))] == [
        ("book:p4", "drone"),
        ("book:p5", "propolis"),
        ("book:p6", "nectar"),
    ]


def test_a_section_of_several_terms_asks_for_them_to_be_explained_afterwards():
    *terms, section = drafted_from(NOTES)[:3]
    assert (section.title, section.kind, section.requires) == ("The colony", "concept", ("drone", "propolis"))
    assert [idea.says for idea in section.ideas] == [term.quote for term in terms]


def test_a_section_with_no_term_asks_for_its_key_sentence_by_its_subject():
    idea = "The smoke from damp grass will calm a colony because it masks the scent of alarm."
    tools = "### Tools\n\nA *smoker* is a metal can in which the keeper burns fuel very slowly."
    text = f"# Bees\n\n## Visits\n\n{tools}\n\n### Smoke\n\n{idea} {FILLER} {FILLER}\n\n## Winter\n\nRest."
    wanted = drafted_from(text)[-1].ideas[0]
    assert (wanted.about, wanted.says) == ("what it says of “The smoke from damp grass”", idea)


@pytest.mark.parametrize(
    ("session", "expected"),
    [
        (">>> cells = [6, 4]\n>>> cells[1] * 2\n8", [("8",)]),
        (">>> type(0.5)\n<class 'float'>", [("<class 'float'>", "float")]),
        (">>> len('bee')\n3\n>>> len(hive)\n40", [("3",)]),
        (">>> count = count + 1\n>>> count\n8", []),
        (">>> name = input()\nAda\n>>> len(name)\n3", []),
        (">>> word = 'bee'\n>>> word\n'bee'", []),
        (">>> 1 / 0\nZeroDivisionError: division by zero", []),
        (">>> 7 / 2\n3", []),
        ("$ ls\nhive.txt", []),
    ],
)
def test_a_listing_is_a_problem_only_if_its_output_can_be_worked_out_from_it(session, expected):
    assert keys(f"## Counting\n\nTry it and see:\n\n```\n{session}\n```\n") == expected


LOOP = "total = 0\nfor cells in [6, 4]:\n    total += cells\n    print('So far', total)"


@pytest.mark.parametrize(
    ("script", "between", "printed", "expected"),
    [
        (LOOP, "It prints this:", "So far 6\nSo far 10", [("So far 10",)]),
        (LOOP, "It prints this:", "So far 6\n```\n\n```\nSo far 10", [("So far 10",)]),
        (LOOP, "Here is another way:", "total = sum([6, 4])", []),
        (LOOP.replace("[6, 4]", "open('hive')"), "It prints this:", "So far 10", []),
        ("print(list(range(3)))", "It prints this:", "[0, 1,\n2]", []),
    ],
)
def test_a_script_is_a_problem_only_if_the_text_shows_its_whole_output(script, between, printed, expected):
    assert keys(f"## Counting\n\nTry it:\n\n```\n{script}\n```\n\n{between}\n\n```\n{printed}\n```\n") == expected


def test_a_listing_that_is_no_problem_becomes_the_worked_example():
    example = ">>> word = 'bee'\n>>> word\n'bee'"
    text = f"## Counting\n\nFirst:\n\n```\n{example}\n```\n\nThen:\n\n```\n>>> len('wasp')\n4\n```\n"
    assert [point.example for point in drafted_from(text)] == [example]


def test_parts_and_a_lone_title_are_not_chapters():
    text = f"# Part I\n\n## One\n\n{FILLER}\n\n## Two\n\n{FILLER}\n\n# Part II\n\n## Three\n\n{FILLER}"
    document = read_text(text, markdown=True)
    chapters = chapters_of(SourceOutline("b", "", "b", False, len(document.pages), document.sections))
    assert [chapter.title for chapter in chapters] == ["One", "Two", "Three"]


def test_masking_hides_plurals_and_spares_longer_words():
    assert mask("Keys, a key and a keyboard", ["keys"]) == "_____, a _____ and a keyboard"


@needs_py4e
def test_every_question_on_a_real_book_is_located_answerable_and_keeps_its_secret():
    book = extract(PY4E)
    found = [
        (point, question) for point in points(book) for question in question_bank.keyed(point) if not question.label
    ]
    assert len(found) > 150
    for point, question in found:
        page = parse_location(point.location)[2]
        assert 13 <= page <= 232
        assert grade(question.keys[0], question.keys, question.prompt) == "correct"
        if point.kind == "fact":
            assert quote(book.pages[page - 1].text, question.evidence)
            hints = [hint.text.partition("“")[2].partition("”")[0] for hint in ladder(question, "the book")]
            assert not any(quote(shown, question.keys[0]) for shown in (question.prompt.partition("\n")[2], *hints))


def test_a_term_is_not_asked_by_a_clue_that_has_its_root():
    text = "# Faith\n\n## Sects\n\nThe *Separatists* are a faction of reformers who seek separation from the church."
    assert [(point.questions, point.ask) for point in drafted_from(f"{text}\n\n## End\n\nRest.")] == [
        ((), "Say in your own words what “Separatists” means.")
    ]


def test_chapters_that_count_on_through_parts_with_no_name_are_the_chapters():
    titles = [("I Statics", 1, ""), ("Force", 2, "1"), ("Torque", 2, "2"), ("II Motion", 1, "")]
    titles += [("Speed", 2, "3"), ("Orbits", 2, "4")]
    sections = [Section(title, level, page, number) for page, (title, level, number) in enumerate(titles, start=1)]
    chapters = chapters_of(SourceOutline("book", "", "Mechanics", True, 6, sections))
    assert [chapter.number for chapter in chapters] == ["1", "2", "3", "4"]
