"""The text of a page is what a reader sees on it, however the PDF draws it."""

import random
from itertools import chain, zip_longest

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.support.books import FILLER
from tests.support.pdfs import TOP, at, body, column, write_pdf
from yat.extract.readers import extract
from yat.text.tables import rows_in

FIRST = f"First come the workers. {FILLER} They also guard the door."
SECOND = f"Second come the drones. {FILLER} They do no work at all."
THIRD = f"Third comes the queen. {FILLER} She lays all of the eggs."
TITLE = "Who lives in a hive, and what each of them does there all through the summer"


def row_by_row(*columns):
    return [line for line in chain.from_iterable(zip_longest(*columns)) if line]


def table(rows, xs, y=TOP):
    return [at(x, y - 16 * n, cell) for n, row in enumerate(rows) for x, cell in zip(xs, row, strict=True) if cell]


def accented(before, accent, after, y):
    """As TeX does it: the accent, then the letter at the same place."""
    x = 72 + stringWidth(before, "Times-Roman", 11)
    return [at(72, y, before), at(x + 0.5, y, accent), at(x, y, after)]


LEFT, RIGHT = column(FIRST, 72, characters=48), column(SECOND, 310, characters=48)
HEADING = [at(72, 780, TITLE, size=14)]
ORDERS = {
    "in order": HEADING + LEFT + RIGHT,
    "right first": RIGHT + LEFT + HEADING,
    "row by row": HEADING + row_by_row(LEFT, RIGHT),
    "shuffled": random.Random(1).sample(HEADING + LEFT + RIGHT, 1 + len(LEFT + RIGHT)),
}
PAGES = ORDERS | {
    "three columns": row_by_row(*(column(t, x, characters=34) for t, x in ((FIRST, 50), (SECOND, 225), (THIRD, 400)))),
    "bottom up": column(SECOND, y=600) + column(FIRST),
    "table": table(
        [("Flower", "Colour", "Yield"), ("Ling heather", "Dark amber", "12"), ("Clover", "", "30")], (72, 200, 330)
    ),
    "wrapped cells": [
        *column(["Smoker"]),
        *column(["Calms the bees before the", "hive is opened"], 200),
        *column(["Hive tool"], y=TOP - 32),
        *column(["Prises the frames apart"], 200, TOP - 32),
    ],
    "list": table([("1.", "Light the smoker."), ("2.", "Lift the roof."), ("3.", "Look for eggs.")], (72, 100)),
    "code": [at(72, TOP, "x = 1      # one", "Courier", 10), at(72, TOP - 12, "total = 2  # two", "Courier", 10)],
    "accents": accented("Schr", "¨", "odinger kept no bees.", TOP) + accented("Nor did Poincar", "´", "e.", 700),
    "exponent": [at(72, TOP, "A hive has 10"), at(133, TOP + 4, "4", size=7), at(140, TOP, "workers.")],
    "hyphens": column(
        [
            "A bee-keeper who has read this far will know that the honey is taken off by the bee-",
            "keeper in August, when the bees are at their most irritable and the weather is most un-",
            "kind, and that it is a well-",
            "known trial for the Anglo-",
            "Saxon temper in both pre-",
            "and post-harvest weeks.",
        ]
    ),
    "word starts": [
        *column([FILLER[:90], "and so the colony slowly begins to accu-"]),
        at(72, 90, "1 A note.", size=8),
    ],
    "word ends": column(["mulate its stores for the winter, which it will need by the end of November at the latest."]),
}


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    book = extract(write_pdf(tmp_path_factory.mktemp("pdf") / "pages.pdf", [*PAGES.values()]))
    return {name: page.text for name, page in zip(PAGES, book.pages, strict=True)}


@pytest.mark.parametrize("order", ORDERS)
def test_columns_are_read_one_after_the_other(text, order):
    assert text[order].split() == f"{TITLE} {FIRST} {SECOND}".split()


def test_three_columns_drawn_row_by_row(text):
    assert text["three columns"].split() == f"{FIRST} {SECOND} {THIRD}".split()


def test_paragraphs_drawn_from_the_bottom_up(text):
    assert text["bottom up"] == f"{FIRST}\n\n{SECOND}"


def test_a_table_keeps_its_rows_and_its_empty_cells(text):
    assert rows_in(text["table"]) == [
        ["Flower", "Colour", "Yield"],
        ["Ling heather", "Dark amber", "12"],
        ["Clover", "", "30"],
    ]


def test_a_cell_of_two_lines_stays_one_cell(text):
    assert rows_in(text["wrapped cells"]) == [
        ["Smoker", "Calms the bees before the hive is opened"],
        ["Hive tool", "Prises the frames apart"],
    ]


def test_a_list_is_no_table(text):
    assert text["list"] == "1. Light the smoker.\n\n2. Lift the roof.\n\n3. Look for eggs."


def test_code_keeps_its_alignment(text):
    assert text["code"] == "x = 1      # one\ntotal = 2  # two"


def test_an_accent_drawn_by_itself_joins_its_letter(text):
    assert text["accents"] == "Schrödinger kept no bees.\n\nNor did Poincaré."


def test_an_exponent_does_not_become_another_digit(text):
    assert text["exponent"] == "A hive has $10^{4}$ workers."


@pytest.mark.parametrize("words", ["the bee-keeper in", "most unkind,", "well-known", "Anglo-Saxon", "pre- and post"])
def test_a_broken_word_is_rejoined_and_a_compound_is_kept(text, words):
    assert words in text["hyphens"]


def test_a_word_broken_across_pages_belongs_to_the_first(text):
    assert "begins to accumulate\n\n1 A note." in text["word starts"]
    assert text["word ends"].startswith("its stores")


def test_a_page_stored_on_its_side_reads_the_same(tmp_path):
    page = extract(write_pdf(tmp_path / "turned.pdf", [body()], turned=True)).pages[0]
    assert page.text == " ".join([FILLER] * 3)
