"""Formulas, scripts, tables and lists in every format but PDF."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.books import FAULTS
from tests.support.documents import blocks_of, paragraph, run, write_docx, write_epub
from yat.extract.maths.marks import formula, written
from yat.extract.quotes import quote
from yat.extract.readers import extract
from yat.text.formulas.readable import readable
from yat.text.tables import rows_in


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    return extract(tmp_path / name)


def in_epub(tmp_path, body, **more):
    return extract(write_epub(tmp_path / "a.epub", {"a.xhtml": body}, **more)).pages[0].blocks


@pytest.mark.parametrize(
    ("mathml", "latex"),
    [
        (
            "<msup><mi>v</mi><mn>2</mn></msup><mo>=</mo><msubsup><mi>v</mi><mn>0</mn><mn>2</mn></msubsup><mo>+</mo>"
            "<mn>2</mn><mi>a</mi><mfenced><mrow><mi>x</mi><mo>−</mo><msub><mi>x</mi><mn>0</mn></msub></mrow></mfenced>",
            r"v^{2} = v_{0}^{2} + 2a(x - x_{0})",
        ),
        ('<mover accent="true"><mi>v</mi><mo>-</mo></mover>', r"\bar{v}"),
        (
            "<msup><mfenced><mrow><mn>7</mn><mtext>.</mtext><mtext>00 m/s</mtext></mrow></mfenced><mn>2</mn></msup>",
            r"(7.00\text{ m/s})^{2}",
        ),
        ('<mrow><mo>(</mo><mfrac linethickness="0"><mn>5</mn><mn>3</mn></mfrac><mo>)</mo></mrow>', r"\binom{5}{3}"),
        ("<mi>α</mi><mi>x</mi><mo>∉</mo><mi mathvariant='double-struck'>Z</mi>", r"\alpha x \notin \mathbb{Z}"),
        ('<mstyle fontweight="bold"><mi>D</mi></mstyle>', r"\mathbf{D}"),
        ("<mi>$</mi><mn>5</mn><mo>%</mo>", r"\$5\%"),
        ('<semantics><mi>x</mi><annotation encoding="application/x-tex">\\hat x</annotation></semantics>', r"\hat x"),
    ],
)
def test_mathml_becomes_latex(tmp_path, mathml, latex):
    assert in_epub(tmp_path, f"<p>So <math>{mathml}</math> holds.</p>")[0].text == f"So ${latex}$ holds."


@pytest.mark.parametrize("odd", ["<math><mlongdiv><mn>3</mn><mn>9</mn></mlongdiv></math>", '<img src="f.png"/>'])
def test_a_formula_that_cannot_be_read_leaves_a_gap_and_an_unreliable_block(tmp_path, odd):
    (block,) = in_epub(tmp_path, f"<p>The quotient {odd} is whole.</p>", others={"book/text/f.png": b"png"})
    assert (block.text, block.reliable) == ("The quotient [formula] is whole.", False)
    assert block.images == ("book/text/f.png",) * ("img" in odd)


def test_scripts_in_markdown_and_html():
    assert "A kilo is $10^{3}$ units and water is $H_{2}O$." in extract(FAULTS / "mdsup.md").pages[0].text
    assert r"there are $2^{n}$ subsets; $\log_{2}8$ is 3." in extract(FAULTS / "page.html").pages[0].text


def test_scripts_that_only_a_style_sheet_raises(tmp_path):
    body = '<p>A kilo is 10<span class="c7">3</span>, as was said.<span class="c7">4</span></p>'
    assert in_epub(tmp_path, body, css=".c7 { vertical-align: super }")[0].text == "A kilo is $10^{3}$, as was said.⁴"


def test_stars_between_numbers_multiply(tmp_path):
    (block,) = read(tmp_path, "a.md", "So 2*3*4 and 2**3**2 are *large*.").pages[0].blocks
    assert (block.text, block.terms) == ("So 2*3*4 and 2**3**2 are large.", ("large",))


def test_markdown_formulas_stay_as_they_were_typed():
    document = extract(FAULTS / "mathblock.md")
    assert blocks_of(document)[1:] == [
        ("prose", r"Inline $a*b*c$ and $\{x\}$ and $50\%$ and $x_{1}+y_{2}$, $f^*(x) = g^*(x)$."),
        ("equation", r"$$x = y \\ z$$"),
    ]
    assert len(document.sections) == 1


def test_a_formula_straight_after_a_sentence_is_no_heading_and_chat_apps_brackets_count(tmp_path):
    document = read(tmp_path, "a.md", "Then \\(x^2\\) gives\n$$\nx\n=\ny\n$$\nat \\[1\\], for $5 or $6.")
    assert [text for _, text in blocks_of(document)] == ["Then $x^2$ gives", "$$x = y$$", "at [1], for $5 or $6."]


def test_word_scripts_equations_and_the_symbol_font():
    text = extract(FAULTS / "word.docx").pages[0].text
    assert r"$10^{23}$" in text and r"$10^{-9}$ m" in text and r"Ratio: $\frac{a + b}{c}$" in text
    assert "Angle α is 5 μg" in text.replace("µ", "μ")


def test_word_equations_keep_their_brackets_limits_and_accents(tmp_path):
    def part(tag, text):
        return f"<m:{tag}><m:r><m:t>{text}</m:t></m:r></m:{tag}>"

    choose = (
        f'<m:d><m:e><m:f><m:fPr><m:type m:val="noBar"/></m:fPr>{part("num", "n")}{part("den", "k")}</m:f></m:e></m:d>'
    )
    sign = '<m:naryPr><m:chr m:val="∑"/></m:naryPr>'
    total = f"<m:nary>{sign}{part('sub', 'k=0')}{part('sup', 'n')}<m:e>{choose}</m:e></m:nary>"
    mean = f'<m:acc><m:accPr><m:chr m:val="̅"/></m:accPr>{part("e", "x")}</m:acc>'
    body = paragraph(run("So ") + f"<m:oMath>{total}{mean}</m:oMath>")
    assert extract(write_docx(tmp_path / "a.docx", body)).pages[0].text == r"So $\sum_{k=0}^{n} \binom{n}{k}\bar{x}$"


def test_a_cell_that_spans_rows_shifts_no_other():
    table = next(block for block in extract(FAULTS / "page.html").pages[0].blocks if block.kind == "table")
    assert rows_in(table.text) == [["Animal", "Kind", "Legs"], ["Frog", "adult", "4"], ["Frog", "tadpole", "0"]]


def test_each_item_of_a_list_is_a_block_with_the_mark_that_a_reader_sees(tmp_path):
    document = read(tmp_path, "a.md", '1. One\n1. Two\n\n<ol type="a"><li>Wax</li><li>Honey</li></ol>')
    assert blocks_of(document) == [("list", text) for text in ("1. One", "2. Two", "a. Wax", "b. Honey")]


WORDS = st.text("ab1 $\\{(.", max_size=8)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(WORDS, WORDS, st.booleans())
def test_prices_and_formulas_never_pass_for_each_other(before, after, has_formula):
    shown = readable(written(before + formula(r"\pi") * has_formula + after))
    assert shown.replace(" ", "") == (before + "π" * has_formula + after).replace(" ", "")


@pytest.mark.parametrize("phrase", ["is ½at² at most", r"is $\frac{1}{2}at^2$ at most", "is ½at^2 at most"])
def test_a_formula_can_be_quoted_as_it_is_stored_or_as_it_is_shown(phrase):
    sentence = r"The distance is $\frac{1}{2}at^{2}$ at most."
    assert quote(f"First. {sentence} Last.", phrase) == sentence
    assert quote(sentence, "is 12at2 at most") is None


def test_latex_that_a_page_leaves_for_mathjax_is_a_formula_but_not_in_code(tmp_path):
    page = r"<p>So \(x^2\) and $$a_1$$ cost $3 or $4.</p><pre>grep '\(a\)'</pre>"
    prose, code = read(tmp_path, "a.html", page).pages[0].blocks
    assert (readable(prose.text), code.text) == ("So x² and a₁ cost $3 or $4.", r"grep '\(a\)'")


def test_a_bar_in_a_formula_ends_no_cell_and_one_between_prices_does(tmp_path):
    table = "| Price ($) | Cost ($) |\n|---|---|\n| $P(A|B)$ | 1 |\n| in ($) | out ($) |"
    rows = rows_in(read(tmp_path, "a.md", table).pages[0].blocks[0].text)
    assert [list(map(readable, row)) for row in rows[1:]] == [["P(A|B)", "1"], ["in ($)", "out ($)"]]
