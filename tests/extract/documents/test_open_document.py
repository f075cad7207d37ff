import pytest

from tests.support.documents import blocks_of, outline_of, write_odt
from yat.errors import YatError
from yat.extract.readers import extract


def style(name, properties, family="text", parent=""):
    return (
        f'<style:style style:name="{name}" style:family="{family}" style:parent-style-name="{parent}">'
        f"<style:text-properties {properties}/></style:style>"
    )


def p(text, name=""):
    return f'<text:p text:style-name="{name}">{text}</text:p>'


def span(name, text):
    return f'<text:span text:style-name="{name}">{text}</text:span>'


def listed(*items, attributes='text:style-name="L"'):
    return (
        f"<text:list {attributes}>{''.join(f'<text:list-item>{item}</text:list-item>' for item in items)}</text:list>"
    )


LOOKS = (
    style("B", 'fo:font-weight="bold"')
    + style("I", "", parent="Emphasis")
    + style("Sub", 'style:text-position="sub 58%"')
    + style("Gone", 'text:display="none"')
    + style("Struck", 'style:text-line-through-style="solid"')
    + style("Code", 'style:font-name="Liberation Mono"', "paragraph")
    + style("Loop", "", "paragraph", parent="Loop")
    + '<text:list-style style:name="L">'
    '<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="." text:start-value="3"/>'
    '<text:list-level-style-number text:level="2" style:num-format="a" style:num-prefix="(" style:num-suffix=")"/>'
    '<text:list-level-style-bullet text:level="3" text:bullet-char="•"/></text:list-style>'
)
SHARED = style("Emphasis", 'fo:font-style="italic"') + (
    '<text:outline-style><text:outline-level-style text:level="1" style:num-format="1"/>'
    '<text:outline-level-style text:level="2" style:num-format="1" text:display-levels="2"/></text:outline-style>'
)


@pytest.fixture
def read(tmp_path):
    return lambda *body, others=None: extract(write_odt(tmp_path / "a.odt", "".join(body), LOOKS, SHARED, others))


def test_headings_have_their_printed_numbers(read):
    headings = [
        f'<text:h text:outline-level="{level}">{title}</text:h>{p("Text.")}'
        for level, title in enumerate(["Bees", "Wax"], 1)
    ]
    document = read(p("Hives", "Title"), *headings)
    assert (document.title, outline_of(document)) == ("Hives", [(1, "1 Bees", 2), (2, "1.1 Wax", 3)])


def test_a_term_stays_whole_however_its_spans_are_cut(read):
    text = f"{span('B', 'Royal')}{span('B', ' jelly')} feeds a {span('I', 'queen')} with CO{span('Sub', '2')}."
    (block,) = read(p(text, "Loop")).pages[0].blocks
    assert block.text == r"Royal jelly feeds a queen with $\text{CO}_{2}$."
    assert block.terms == ("Royal jelly", "queen")


def test_lists_count_as_they_are_printed_and_may_go_on_after_a_paragraph(read):
    first = listed(p("Why?") + listed(p("Here"), p("There") + listed(p("Far"), attributes=""), attributes=""))
    later = listed(p("How?"), attributes='text:style-name="L" text:continue-numbering="true"')
    texts = [text for _, text in blocks_of(read(first, p("Then."), later, listed(p("Anew"))))]
    assert texts == ["3. Why?", "(a) Here", "(b) There", "- Far", "Then.", "4. How?", "3. Anew"]


def test_deletions_comments_and_hidden_text_are_left_out(read):
    deleted = f"<text:tracked-changes><text:deletion>{p('Wasps sting.')}</text:deletion></text:tracked-changes>"
    comment = f"<office:annotation>{p('Really?')}</office:annotation>"
    text = f"Bees{comment}{span('Gone', ' never')}{span('Struck', ' cannot')} fly."
    hidden = f'<text:section text:display="none">{p("The answer.")}</text:section>'
    assert blocks_of(read(deleted, p(text), hidden)) == [("prose", "Bees fly.")]


def test_a_footnote_follows_its_paragraph_or_table_and_code_keeps_its_indent(read):
    body = f"<text:note-body>{p('Or so.')}</text:note-body>"
    note = f"<text:note><text:note-citation>1</text:note-citation>{body}</text:note>"
    cells = (
        f'<table:table-row><table:table-cell table:number-rows-spanned="2">{p("Queen")}</table:table-cell>'
        f"<table:table-cell>{p('16' + note)}</table:table-cell></table:table-row>"
        f"<table:table-row><table:covered-table-cell/><table:table-cell>{p('17')}</table:table-cell></table:table-row>"
    )
    code = p("if a:", "Code") + p('<text:s text:c="4"/>b()', "Code")
    assert blocks_of(read(f"<table:table>{cells}</table:table>", code)) == [
        ("table", "| Queen | 16 |\n| --- | --- |\n| Queen | 17 |"),
        ("note", "Or so."),
        ("code", "if a:\n    b()"),
    ]


def test_a_formula_is_latex_and_a_chart_is_reported(read):
    frames = [
        f'<draw:frame><draw:object xlink:href="./Object {n}"/><draw:image xlink:href="x"/></draw:frame>' for n in (1, 2)
    ]
    math = '<m:math xmlns:m="urn:m"><m:mfrac><m:mi>a</m:mi><m:mn>2</m:mn></m:mfrac></m:math>'
    objects = {"Object 1/content.xml": math, "Object 2/content.xml": "<chart/>"}
    document = read(p(f"Half is {frames[0]}."), p(frames[1]), others=objects)
    assert blocks_of(document) == [("prose", r"Half is $\frac{a}{2}$.")]
    assert "a chart" in document.warnings[0]


def test_a_captioned_picture_is_a_figure_and_no_gap_in_its_sentence(read):
    picture = '<draw:frame text:anchor-type="paragraph"><draw:image xlink:href="Pictures/a.png"/></draw:frame>'
    box = f"<draw:frame><draw:text-box>{p(picture + 'Figure 1: A comb', 'Caption')}</draw:text-box></draw:frame>"
    text, figure = read(p(f"Wax is {box}white."), others={"Pictures/a.png": b"x"}).pages[0].blocks
    assert (text.text, figure.kind, figure.label, figure.images) == (
        "Wax is white.",
        "figure",
        "Figure 1",
        ("Pictures/a.png",),
    )


def test_a_password_a_bomb_and_deep_nesting_are_refused(read):
    with pytest.raises(YatError, match="password"):
        read(p("x"), others={"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"})
    with pytest.raises(YatError, match="200 times"):
        read("<text:p/>" * 1_000_000)
    with pytest.raises(YatError, match="damaged"):
        read("<text:section>" * 5000 + "</text:section>" * 5000)
    deep = (
        "<text:list><text:list-item>" * 120 + p('a<text:s text:c="999999"/>b') + "</text:list-item></text:list>" * 120
    )
    assert blocks_of(read(deep)) == [("list", "- a b")]
