"""A textbook, from `yat add` to the tables, the page and the lesson."""

import json
from pathlib import Path

import duckdb
import pytest
from PIL import Image

from tests.support.model_server import says, uses
from tests.support.pdfs import at, body, column, row, write_pdf
from tests.support.textbooks import KEY, write_flight_epub, write_long_pdf
from yat.extract.pdf import reader
from yat.home.settings import Clock
from yat.pipeline.nightly import run_nightly
from yat.sources import kept_copies
from yat.sources.rebuild import rebuild_warehouse

EXERCISES = "SELECT chapter, number, choices, key FROM exercises ORDER BY seq"
ANSWERED = [
    ("1", "1", None, "She flies at zugspeed six."),
    ("1", "2", None, None),
    ("1", "3", ["the queen", "a worker", "a drone"], "B"),
]


@pytest.fixture
def flight(learner):
    learner.added = learner.ok("add", write_flight_epub(learner.folder / "flight.epub")).out
    return learner


def test_add_says_what_it_found_and_the_tables_have_it(flight):
    assert "It has 2 chapters, 3 exercises (2 with the book's answer, 1 without) and 1 figure." in flight.added
    assert flight.sql(EXERCISES) == ANSWERED
    assert flight.sql("SELECT label, caption, alt FROM figures") == [
        ("Figure 1.1", "A forager on her way.", "A bee over a meadow")
    ]
    assert flight.sql("SELECT role, reliable FROM blocks WHERE text LIKE '%\\frac{d}{t}%'") == [("prose", True)]


def test_a_formula_is_latex_in_json_and_unicode_on_the_screen(flight):
    assert r"$v = \frac{d}{t}$" in flight.ok("page", "1.1", "--json").json["text"]
    assert "It is v = d/t, as" in flight.ok("page", "1.1").out


def test_a_figure_is_found_by_its_label_and_an_exercise_brings_it_along(flight):
    (file,) = flight.ok("page", "Fig.", "1.1", "--json").json["pictures"]
    assert Image.open(file).size == (90, 60)
    shown = flight.ok("page", "Exercises").out
    assert "A forager on her way." in shown and f"Picture: {file}" in shown


def test_a_passage_brings_the_figure_that_it_names_from_another_page(flight):
    (figure,) = [event for event in flight.chat()[0] if event["metadata"].get("pictures")]
    assert figure["content"].startswith("Figure 1.1") and Path(figure["metadata"]["pictures"][0]).is_file()


@pytest.mark.parametrize(
    ("terminal", "code"),
    [({"TERM": "xterm-kitty"}, "\x1b_Ga=T"), ({"TERM_PROGRAM": "iTerm.app"}, "\x1b]1337;File="), ({}, None)],
)
def test_a_terminal_that_can_draw_the_figure_does(flight, monkeypatch, terminal, code):
    for name, value in ({"TERM": "xterm", "TERM_PROGRAM": "", "TTY_COMPATIBLE": "1"} | terminal).items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("TMUX", raising=False)
    shown = flight.ok("page", "Figure 1.1").out
    assert [one for one in ("\x1b_Ga=T", "\x1b]1337;File=") if one in shown] == [code] * bool(
        code
    ) and "Picture: " in shown


def test_forgetting_a_source_takes_its_pictures(flight):
    (file,) = flight.ok("page", "Figure 1.1", "--json").json["pictures"]
    flight.ok("forget", "source", "flight", "--yes")
    assert not Path(file).exists()


def test_the_key_is_in_no_search_or_passage_and_no_model_can_quote_it(flight, model):
    assert flight.lookup("zugspeed") == []
    where = flight.sql("SELECT key_location FROM exercises WHERE number = '1'")[0][0]
    model.script = [uses("quote", location=where, phrase="She flies at"), says("What do you think?")]
    shown = flight.chat(f"/page {where}", "Can you help me to see what this is about?")
    assert "zugspeed" in shown[1].text
    assert "found" in json.dumps(model.requests[-1]) and "zugspeed" not in json.dumps(model.requests)


def test_a_key_in_another_file_is_joined_and_leaves_with_it(learner):
    key = learner.write("key.html", KEY)
    assert "2 answers could not be matched" in learner.ok("add", key).out
    learner.ok("add", write_flight_epub(learner.folder / "flight.epub", with_key=False))
    assert learner.sql(EXERCISES) == ANSWERED and learner.lookup("zugspeed") == []
    learner.home.warehouse.unlink()
    rebuild_warehouse(learner.home, Clock(), lambda path: lambda done, total: None)
    assert learner.sql(EXERCISES) == ANSWERED
    learner.ok("sources", "remove", "key")
    assert learner.sql("SELECT count(key) FROM exercises") == [(0,)]


def test_a_key_that_two_books_fit_is_joined_to_neither(learner):
    learner.ok("add", write_flight_epub(learner.folder / "flight.epub", with_key=False))
    other = "# Chapter 1: Ants\n\n## Exercises\n\n1. Why?\n2. How?\n3. Which digs?\n\nA. queen\n\nB. worker"
    other += "\n\n# Chapter 2: More\n\nText."
    learner.ok("add", learner.write("ants.md", other), learner.write("key.html", KEY))
    assert learner.sql("SELECT count(*), count(key) FROM exercises") == [(6, 0)]


def test_a_section_starts_at_its_heading_and_not_at_the_top_of_its_page(learner):
    def heading(y, text, size=15):
        return at(72, y, text, "Times-Bold", size)

    def defines(y, term):
        return row(
            y,
            f"The part of a hive that keepers use for {term[::-1]} work is called the ",
            (term, "Times-Italic", 11, 0),
            ".",
        )

    first = [heading(780, "1 Hives", 22), heading(755, "1.1 Boxes"), *body()]
    second = [*defines(740, "super"), heading(700, "1.2 Floors"), *defines(670, "skirt"), *column(body()[0][2], y=640)]
    learner.ok("add", write_pdf(learner.folder / "hives.pdf", [first, second, [heading(780, "2 Honey", 22), *body()]]))
    assert "super" not in learner.ok("page", "1.2").out and "super" in learner.ok("page", "2").out
    assert "triks work" in learner.chat("/goto 1.2")[1].of("question")


def test_nothing_is_asked_or_quoted_from_a_block_that_is_unreliable(learner):
    sentence = [*row(600, "A cell that is"), at(136, 604.5, "1", size=7.5), at(136, 596, "2", size=7.5)]
    sentence += row(
        600, "full of ripe honey and still open is called a ", ("cuplet", "Times-Italic", 11, 0), ".", x=144
    )
    assert (
        "could not be read for certain"
        in learner.ok("add", write_pdf(learner.folder / "a.pdf", [body() + sentence])).out
    )
    assert learner.run("quote", "1", "full of ripe honey").code == 1
    assert "As printed: " in learner.ok("page", "1").out
    learner.chat()
    assert "cuplet" not in (learner.home.envs / "bees" / "map.toml").read_text()


def test_a_long_book_is_skimmed_and_then_read_closely_by_chapter_and_by_night(learner, monkeypatch):
    monkeypatch.setattr(reader, "LONG_BOOK", 20)
    read, closely = [], kept_copies.read_closely
    monkeypatch.setattr(
        kept_copies,
        "read_closely",
        lambda path, wanted, *rest, **how: read.extend(wanted) or closely(path, wanted, *rest, **how),
    )
    assert "A first look found 6 chapters." in learner.ok("add", write_long_pdf(learner.folder / "combs.pdf")).out
    assert learner.sql("SELECT bool_or(reliable) FROM blocks") == [(False,)] and not read

    asked = learner.chat()[0].of("question")
    assert "cell 1" in asked and max(pages[-1] for pages in read) <= 7
    assert (
        learner.ok("lookup", "meadow5", "--json").json[0]["snippet"]
        == "It takes ½ of a day to reach meadow5 from here."
    )
    page = learner.ok("page", "combs:p13", "--json").json["text"]
    assert r"$\frac{1}{2}$" in page

    assert not run_nightly(learner.home).problems
    assert learner.sql("SELECT bool_and(reliable) FROM blocks") == [(True,)]
    read.clear()
    assert learner.ok("page", "combs:p13", "--json").json["text"] == page
    assert learner.chat()[0].of("question").splitlines()[1:] == asked.splitlines()[1:] and not read


def test_a_section_that_goes_on_says_where(flight):
    assert "The section goes on: yat page flight:s3" in flight.ok("page", "1.1").out
    assert "goes on" not in flight.ok("page", "Exercises").out


def test_a_file_of_answers_is_no_unit_of_the_course(flight):
    flight.ok("add", flight.write("key.html", KEY))
    assert "Answer Key" not in flight.chat("/goto")[1].text


def test_a_warehouse_of_another_release_is_read_again_on_first_use(flight):
    with duckdb.connect(flight.home.warehouse) as connection:
        connection.execute("UPDATE internal.build SET format = 'earlier'; DELETE FROM exercises")
    (opener,) = flight.chat()
    assert "groundspeed" in opener.text and "not up to date" not in opener.of("warning")
    assert flight.sql(EXERCISES) == ANSWERED


def test_a_hit_in_a_table_shows_its_rows_without_markup(learner):
    learner.ok("add", learner.write("a.md", "# Bees\n\n| Bee | Job |\n|---|---|\n| queen | lays |"))
    assert learner.ok("lookup", "queen", "--json").json[0]["snippet"] == "Bee · Job; queen · lays"
