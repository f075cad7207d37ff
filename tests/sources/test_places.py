"""How a screen names a place in a source, and how a learner opens one."""

import pytest

from tests.support.documents import write_epub
from tests.support.model_server import says

BOOK = """\
# Economics

## 3 Demand

### 3.1 Why buy?

People buy what they want, when the price is low enough for them.

### 3.2 Shifts in Demand

A *substitute* is a good that can be used in place of another good.

#### Income

Demand for most goods rises with what households earn.

### 3.3 Price Ceilings

A *price ceiling* is a legal limit on how much a seller may charge.

## 4 Supply

Firms make more of a good when it sells for more.
"""
SHIFTS = "Economics, 3.2 Shifts in Demand"


@pytest.fixture
def student(learner):
    learner.add_notes(BOOK, "book.md")
    return learner


def heading(learner, *place):
    return learner.ok("page", *place).out.partition("\n")[0]


def test_a_question_cites_the_title_and_the_section_and_its_event_keeps_the_location(student):
    (opener,) = student.chat()
    question = next(event for event in opener if event["metadata"].get("style") == "question")
    assert question["content"].startswith(f"From {SHIFTS}.\n") and question["metadata"]["location"] == "book:s4"
    assert "book:s" not in opener.text


def test_a_title_that_holds_the_key_is_left_out_until_the_key_is_shown(student):
    *_, asked, first, second, found, missed = student.chat("substitute", "/hint", "/hint", "/lookup legal limit", "tax")
    assert asked.of("question").startswith("From Economics, section 3.3.\n")
    assert "explained in Economics, section 3.3." in second.text and "section 3.3 (book:s6)" in found.of("source")
    screens = [asked.of("question"), first.text, second.text, found.text]
    assert not any("ceiling" in screen.lower() for screen in screens)
    assert "From Economics, 3.3 Price Ceilings:" in missed.of("source")


def test_a_title_is_left_out_while_its_term_is_due(student):
    student.chat("substitute", "price ceiling")
    assert "3.3 Price Ceilings" in student.chat("/page 3.3")[1].of("source")
    assert student.on(20).chat("/page 3.3")[1].of("source").strip() == "Economics, section 3.3"


def test_a_sources_title_and_an_unnumbered_heading_give_no_key_away_either(learner):
    learner.add_notes("# Osmosis\n\n## Osmosis in cells\n\n*Osmosis* is the movement of water across a membrane.\n")
    opener, opened = learner.chat("/page section 2")
    assert opener.of("question").startswith("From section 2.\n") and "movement of water" in opened.of("passage")
    learner.on(2).ok("practice", "next")
    assert "Open, from section 2." in learner.ok("practice").out


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("3.2", SHIFTS),
        ("section 3.2", SHIFTS),
        ("book 3.2", SHIFTS),
        ("shifts in demand", SHIFTS),
        ("book:s4", SHIFTS),
        (SHIFTS, SHIFTS),
        ("Economics 3.2", SHIFTS),
        ("Economics, section 3.2", SHIFTS),
        ("Chapter 4: Supply", "Economics, 4 Supply"),
        ("income", f"{SHIFTS}, Income"),
        ("3.1", "Economics, 3.1 Why buy"),
        ("chapter 4", "Economics, 4 Supply"),
    ],
)
def test_what_a_screen_shows_of_a_place_opens_it(student, typed, name):
    assert heading(student, *typed.split()) == name
    assert student.chat(f"/page {typed}")[1].of("source").strip() == name


def test_a_printed_page_is_cited_and_opened_by_its_printed_number(learner, textbook):
    learner.ok("add", textbook)
    assert heading(learner, "2") == heading(learner, "p.", "2") == heading(learner, "hive:p5")
    assert heading(learner, heading(learner, "2")) == heading(learner, "2")
    assert heading(learner, "2").endswith(", p. 2") and learner.ok("page", "2", "--json").json["location"] == "hive:p5"


def test_lookup_shows_the_address_and_quote_takes_a_section(student):
    found = student.ok("lookup", "households").out
    assert f"{SHIFTS}, Income (book:s5)" in found and "yat page book:s5 --env bees" in found
    assert "in place of another" in student.ok("quote", "3.2", "a good that can be used").out


def test_a_place_that_is_in_no_source_or_in_several_says_what_to_type(student):
    assert "a section (3.2)" in student.run("page", "9.9").err
    student.add_notes(BOOK.replace("Economics", "Lectures"), "talks.md")
    assert "as in: book 3.2" in student.run("page", "3.2").err
    assert heading(student, "talks", "3.2") == "Lectures, 3.2 Shifts in Demand"


def test_the_model_is_given_the_location_with_the_name(student, model):
    model.script = [says("What could you buy instead?")]
    student.chat("can you help me with this?")
    given = model.requests[0]["messages"][0]["content"][0]["text"]
    assert f"{SHIFTS} (book:s4)" in given


def test_a_page_number_opens_nothing_in_a_source_without_pages(student):
    assert "no page numbers" in student.run("page", "p. 2").err


TERMS = """\
# Cells

## Ribosome

The **ribosome** is the organelle that builds proteins from amino acids.

## Mitochondria

The **mitochondrion** is the organelle that makes most of the energy of a cell.
"""


@pytest.mark.usefixtures("terms_asked_one_way")
def test_no_heading_or_list_of_units_names_a_term_that_is_open_or_due(learner):
    def headings(turns):
        return " ".join(turn.of(style) for turn in turns for style in ("block", "table", "question")).lower()

    lists = ("/today", "/goto", "/mastery")
    learner.add_notes(TERMS)
    assert "ribosome" not in headings(learner.chat(*lists))
    assert "ribosome" in headings(learner.chat("ribosome", "/goto")[-1:])
    learner.chat("/goto mitochondria", "mitochondrion")
    learner.on(2)
    shell = learner.ok("today").out + learner.ok("mastery").out + learner.ok("mastery", "show", "all").out
    seen = headings(learner.chat(*lists)) + shell.lower()
    assert "unit 1" in seen and "ribosome" not in seen and "mitochondri" not in seen


def test_an_e_books_page_marks_are_cited_and_opened_and_its_sections_keep_their_locations(learner):
    def page(number):
        return f'<span epub:type="pagebreak" title="{number}"/>'

    body = f"<h1>Preface</h1><p>Hello.</p>{page(44)}<h1>Hives</h1><p>A hive {page(45)}is a {page(46)}home.</p>"
    learner.ok(
        "add", write_epub(learner.folder / "bees.epub", {"a.xhtml": f"{body}{page(47)}<h1>Wax</h1><p>It melts.</p>"})
    )
    for place in ("45", "p. 46", "bees:s2", "section 2", "Bees, Hives, pp. 44–46"):
        assert "Bees, Hives, pp. 44–46" in heading(learner, place)
    assert "Wax, p. 47" in heading(learner, "47")
    assert "There is no page" in learner.run("page", "1").err
