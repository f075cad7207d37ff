"""A PDF's formulas are rebuilt where their glyphs leave no doubt, and are never guessed."""

import pytest

from tests.support.pdfs import at, body, row, rule, write_pdf
from yat.extract.readers import extract

Y = 600


def letter(text, size=11, rise=0):
    return text, "Times-Italic", size, rise


def small(text, rise):
    return text, "Times-Roman", 7.5, rise


def sign(text, size=11, rise=0):
    return text, "Symbol", size, rise


def stacked(x, above, below, size=7.5):
    return [at(x, Y + 4.5, above, size=size), at(x, Y - 4, below, size=size)]


def bracket(x, text):
    return at(x, Y - 2, text, size=18)


PAGES = {
    "half": [
        *row(Y, "It goes "),
        *stacked(110, "1", "2"),
        rule(109.5, 114.2, Y + 2.8),
        *row(Y, letter("at"), small("2", 4), " metres.", x=115),
    ],
    "scripts": [
        *row(Y, "So ", letter("v"), small("0", -2)),
        *row(Y, small("2", 4), " = 2", letter("a"), " holds.", x=91.3),
    ],
    "chemistry": row(Y, "Plants take in CO", small("2", -2), " and ", small("14", 4), "C, it is said.", small("3", 4)),
    "binomial": [
        *row(Y, "There are"),
        bracket(119, "("),
        *stacked(125, "5", "3"),
        bracket(129, ")"),
        at(138, Y, "ways."),
    ],
    "overline": [*row(Y, "Take ", letter("A"), sign(" ∪ "), letter("B"), " next."), rule(96.6, 124, Y + 9.5)],
    "no bar": [*row(Y, "The share is"), *stacked(132, "1", "2"), at(140, Y, "of the whole.")],
    "matrix": [
        *row(Y, "The map is"),
        at(126, Y - 6, "(", size=32),
        at(137, Y + 7, "1"),
        at(152, Y + 7, "0"),
        at(137, Y - 6, "0"),
        at(152, Y - 6, "1"),
        at(158, Y - 6, ")", size=32),
        at(172, Y, "for all points."),
    ],
    "off centre": [
        *row(Y, "The share is"),
        at(140, Y + 4.5, "6.9", size=7.5),
        at(132, Y - 4, "115.4", size=7.5),
        rule(132, 149, Y + 2.8),
        at(153, Y, "of the whole."),
    ],
    "blank": [*row(Y, "A male bee is a"), rule(145, 190, Y - 1), at(193, Y, "in any hive.")],
    "underline": [
        *row(Y, "Keep this word."),
        rule(97.5, 113.5, Y - 1.5),
        *row(Y - 13, "Then ", letter("x"), " = 2 is the next line."),
    ],
}


@pytest.fixture(scope="module")
def blocks(tmp_path_factory):
    book = extract(write_pdf(tmp_path_factory.mktemp("pdf") / "a.pdf", [body() + page for page in PAGES.values()]))
    return {name: page.blocks[1:] for name, page in zip(PAGES, book.pages, strict=True)}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("half", r"It goes $\frac{1}{2}at^{2}$ metres."),
        ("scripts", r"So $v_{0}^{2} = 2a$ holds."),
        ("chemistry", r"Plants take in $\text{CO}_{2}$ and ${}^{14}C$, it is said.³"),
        ("binomial", r"There are $\binom{5}{3}$ ways."),
        ("overline", r"Take $\overline{A \cup B}$ next."),
        ("blank", "A male bee is a ____ in any hive."),
        ("underline", r"Keep this word. Then $x = 2$ is the next line."),
    ],
)
def test_what_the_glyphs_make_certain_is_rebuilt(blocks, name, text):
    assert " ".join(" ".join(block.text for block in blocks[name]).split()) == text
    assert all(block.reliable for block in blocks[name])


@pytest.mark.parametrize("name", ["no bar", "matrix", "off centre"])
def test_anything_else_is_a_gap_in_an_unreliable_block_that_keeps_its_box(blocks, name):
    (block,) = blocks[name]
    assert "[formula]" in block.text and not any(map(str.isdigit, block.text))
    assert not block.reliable and block.box.left < 73 and block.box.bottom < Y - 4 < Y + 9 < block.box.top


def with_named_glyphs(path, shown):
    """As TeX sets it: a font with no Unicode map, whose signs stand at odd codes under names of their own."""
    font = (
        "<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding<</Type/Encoding/Differences"
        "[0/parenleftbig 3/equalx 28/f_i 60/nelement 62/frobnicate]>>>>"
    )
    content = f"BT /F 11 Tf 72 700 Td ({shown}) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F {font}>>>>/Contents 4 0 R>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
    ]
    numbered = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, start=1))
    path.write_text(f"%PDF-1.4\n{numbered}trailer<</Root 1 0 R>>\n%%EOF")
    return path


def test_a_glyph_is_known_by_its_name_and_lookup_finds_a_word_with_a_ligature(learner):
    path = with_named_glyphs(learner.folder / "sets.pdf", r"The \034rst has 2 \003 2 and 5 < S, \000 too\051.")
    assert extract(path).pages[0].text == "The first has 2 = 2 and 5 ∉ S, ( too)."
    learner.ok("add", path)
    assert learner.lookup("first") == ["sets:p1"]


def test_a_glyph_whose_name_is_unknown_is_not_read_as_its_code(tmp_path):
    (block,) = extract(with_named_glyphs(tmp_path / "a.pdf", "We know that 5 > 7 by now.")).pages[0].blocks
    assert "[formula]" in block.text and ">" not in block.text and not block.reliable
