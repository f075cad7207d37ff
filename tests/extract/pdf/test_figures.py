"""A PDF's figures, ruled tables, frames and drawn bullets."""

from io import BytesIO

import pytest
from PIL import Image

from tests.support.books import FILLER
from tests.support.pdfs import at, body, column, rule, write_pdf
from yat.extract.pdf.page_image import pictures_of_parts
from yat.extract.readers import extract
from yat.text.tables import rows_in


def drawing(canvas):
    canvas.setFillColorRGB(1, 0, 0)
    canvas.circle(250, 550, 40, fill=1)
    canvas.line(290, 550, 340, 580)
    canvas.setFillColorRGB(0, 0, 0)


def bullet(y):
    return lambda canvas: canvas.circle(78, y + 3, 1.5, stroke=0, fill=1)


GRID = (
    [rule(72, 372, y) for y in (600, 580, 540)]
    + [rule(172, 372, 560)]
    + [rule(x, x, 540, 600) for x in (72, 172, 272, 372)]
)
CELLS = [
    (76, 586, "Animal"),
    (176, 586, "Kind"),
    (276, 586, "Legs"),
    (76, 556, "Frog"),
    (176, 566, "adult"),
    (276, 566, "4"),
]
PAGES = [
    [drawing, at(343, 580, "entrance"), at(150, 485, "Figure 3.4 A hive from above."), *column(FILLER, y=440)],
    [at(72, 610, "Table 1 Legs"), *GRID, *(at(*cell) for cell in CELLS), at(176, 546, "tadpole"), at(276, 546, "0")],
    [bullet(600), at(86, 600, "light the smoker"), bullet(587), at(86, 587, "lift the roof")],
    [rule(66, 66, 545, 612), at(72, 600, "Example 1", "Times-Bold"), *column(FILLER, y=585), *column(FILLER, y=520)],
]


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    return write_pdf(tmp_path_factory.mktemp("pdf") / "a.pdf", [body() + page for page in PAGES])


@pytest.fixture(scope="module")
def pages(pdf):
    return [page.blocks[1:] for page in extract(pdf).pages]


def test_a_vector_drawing_is_a_figure_with_its_caption_and_the_words_in_it(pages):
    figure, after = pages[0]
    assert (figure.kind, figure.label, figure.text) == ("figure", "Figure 3.4", "Figure 3.4 A hive from above.")
    assert (figure.alt, after.text) == ("entrance", FILLER)


def test_its_crop_has_all_of_the_drawing_and_little_else(pdf, pages):
    picture = Image.open(BytesIO(pictures_of_parts(pdf, [(1, pages[0][0].box)])[0])).convert("RGB")
    red = sum(count for count, colour in picture.getcolors(10**6) if colour == (255, 0, 0))
    assert red == pytest.approx(3.14 * (40 * 1600 / 842) ** 2, rel=0.1)
    assert red > picture.width * picture.height / 4


def test_a_ruled_table_keeps_its_cells_and_its_label(pages):
    (table,) = pages[1]
    assert table.label == "Table 1"
    assert rows_in(table.text) == [["Animal", "Kind", "Legs"], ["Frog", "adult", "4"], ["Frog", "tadpole", "0"]]


def test_items_with_drawn_bullets_are_not_run_together(pages):
    assert [(block.kind, block.text) for block in pages[2]] == [
        ("list", "- light the smoker"),
        ("list", "- lift the roof"),
    ]


def test_a_rule_down_the_side_shows_where_an_example_ends(pages):
    assert [block.role for block in pages[3]] == ["example", "example", "prose"]


def test_a_chart_of_plain_lines_is_found_by_its_caption(tmp_path):
    chart = [
        rule(150, 150, 500, 600),
        rule(150, 330, 500),
        rule(150, 300, 560),
        rule(300, 300, 500, 560),
        at(128, 557, "100"),
        at(290, 487, "day"),
    ]
    page = [*body(), *chart, at(150, 465, "Figure 2.1 Honey in store."), *column(FILLER, y=430)]
    _, figure, after = extract(write_pdf(tmp_path / "a.pdf", [page])).pages[0].blocks
    assert (figure.kind, figure.label, after.text) == ("figure", "Figure 2.1", FILLER)
    assert figure.box.left < 130 and figure.box.top >= 600
