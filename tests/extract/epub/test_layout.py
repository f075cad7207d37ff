from uuid import uuid4

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.documents import nav, write_epub, xhtml
from yat.errors import YatError
from yat.extract.document import Block, Page
from yat.extract.epub.layout import member_of, page_html
from yat.extract.readers import extract

PICTURES = {"book/img/a bee.png": b"bee", "book/img/comb.png": b"comb"}
BREAK = '<span epub:type="pagebreak" id="p{}"/>'


def new_path(folder):
    """A book is cached by its path, and pytest uses a folder again."""
    return folder / f"{uuid4()}.epub"


def address_of(name):
    return f"/book/{name}"


def shown(path, cited=()):
    pages = extract(path).pages
    return [page_html(path, *pair, cited, address_of) for pair in zip(pages, [*pages[1:], None], strict=True)]


def trees(path, cited=()):
    return [LexborHTMLParser(page.body).body for page in shown(path, cited)]


def one_page(tmp_path, body, cited=()):
    chapter = f"<h1>Bees</h1><p>Bees live in hives.</p>{body}<p>They make honey.</p>"
    [tree] = trees(write_epub(new_path(tmp_path), {"1.xhtml": chapter}, others=PICTURES), cited)
    return tree


def paged(tmp_path, chapters):
    links = {n: f"{file}#p{n}" for file, body in chapters.items() for n in range(9) if BREAK.format(n) in body}
    return write_epub(new_path(tmp_path), chapters, nav("page-list", links), others=PICTURES)


def words(tree):
    return " ".join(tree.text(separator=" ").split())


def test_a_page_keeps_its_enclosing_elements_and_shows_no_neighbour(tmp_path):
    chapter = (
        '<section class="chapter"><h1>Questions</h1><p>Who lays the eggs?</p>'
        '<div class="key"><h1>Answers</h1><p>The queen does.</p></div></section>'
    )
    questions, answers = trees(write_epub(new_path(tmp_path), {"1.xhtml": chapter}))
    assert words(questions) == "Questions Who lays the eggs?"
    assert not questions.css(".key")
    assert words(answers) == words(answers.css_first(".chapter > .key")) == "Answers The queen does."


def test_pages_that_read_alike_are_told_apart_by_the_next(tmp_path):
    chapters = {
        f"{name}.xhtml": f'<h1 class="{name}">Review</h1><p>Try these.</p><h1>{name}</h1><p>All about {name}.</p>'
        for name in ("drones", "queens")
    }
    found = trees(write_epub(new_path(tmp_path), chapters))
    assert [tree.css_first("h1").attributes["class"] for tree in found[::2]] == ["drones", "queens"]


def test_a_printed_page_may_start_inside_a_paragraph_and_span_files(tmp_path):
    chapters = {
        "1.xhtml": f"<p>{BREAK.format(1)}Bees dance in the {BREAK.format(2)}“dark” of the hive.</p>",
        "2.xhtml": f"<ol><li>Workers forage.</li><li>{BREAK.format(3)}Drones wait.</li></ol>",
    }
    found = trees(paged(tmp_path, chapters))
    assert list(map(words, found)) == ["Bees dance in the", "“dark” of the hive. Workers forage.", "Drones wait."]
    assert [item.attributes["value"] for tree in found for item in tree.css("li")] == ["1", "2"]


def test_formulas_and_pictures_at_an_edge_stay_on_their_own_page(tmp_path):
    chapter = (
        f'<p>{BREAK.format(1)}How many cells are there?</p><img src="../img/comb.png"/>'
        f"<p>{BREAK.format(2)}<math><mn>6</mn><mi>n</mi></math></p><p>That is the answer.</p>"
    )
    found = trees(paged(tmp_path, {"1.xhtml": chapter}))
    assert [[node.tag for node in tree.css("img, math")] for tree in found] == [["img"], ["math"]]


def test_blocks_that_the_caller_took_out_at_an_edge_are_not_shown(tmp_path):
    chapter = "<p>Who lays the eggs?</p><p>The queen does.</p><p>Drones have no sting at all.</p>"
    path = write_epub(new_path(tmp_path), {"1.xhtml": chapter})
    first, _, last = (Page(1, "1", [block]) for block in extract(path).pages[0].blocks)
    assert "queen" not in page_html(path, first, last, [], address_of).body


def test_a_page_of_another_book_is_not_found(tmp_path):
    path = write_epub(new_path(tmp_path), {"1.xhtml": "<p>Bees live in hives.</p>"})
    for blocks in ([], [Block("prose", "Wasps live in nests of paper.")]):
        assert page_html(path, Page(1, "1", blocks), None, [], address_of) is None


def test_cited_words_are_marked_across_elements_and_formulas(tmp_path):
    body = '<p id="cited"><mark>Look</mark>. A <em>cell</em> has <math><mn>6</mn></math> sides &amp; a lid. See?</p>'
    tree = one_page(tmp_path, body, ["A cell has $6$ sides & a lid.", "Wasps make paper."])
    assert "".join(mark.text() for mark in tree.css("mark")) == "A cell has 6 sides & a lid."
    assert [node.html for node in tree.css("#cited")] == ['<mark id="cited">A </mark>']


def test_pictures_come_from_the_archive_and_have_an_alt(tmp_path):
    body = (
        '<img src="../img/a%20bee.png"/><img src="gone.png" alt="Gone"/><img src="1.xhtml"/>'
        '<svg viewBox="0 0 9 9"><image xlink:href="../img/comb.png"/><circle r="4"/></svg>'
    )
    tree = one_page(tmp_path, body)
    assert [image.attributes for image in tree.css("img")] == [
        {"src": "/book/book/img/a bee.png", "alt": ""},
        {"alt": "Gone"},
        {"alt": ""},
    ]
    assert tree.css_first("svg").html == (
        '<svg viewBox="0 0 9 9"><image xlink:href="/book/book/img/comb.png"></image><circle r="4"></circle></svg>'
    )


def test_mathml_is_rewritten_for_chromium(tmp_path):
    body = (
        '<p><m:math><m:semantics><m:mfenced open="["><m:mi mathvariant="bold">v</m:mi>'
        '<m:mi mathvariant="double-struck">R</m:mi></m:mfenced><m:annotation>tex</m:annotation></m:semantics></m:math>'
        '<math><menclose notation="box"><mn>2</mn></menclose></math></p>'
    )
    fenced, boxed = one_page(tmp_path, body).css("math")
    assert fenced.text() == "[𝐯,ℝ)"
    assert "border" in boxed.css_first("mrow").attributes["style"]


@pytest.mark.parametrize(
    "hostile",
    [
        "<script>evil()</script><style>p{color:evil}</style><template><p>evil</p></template>",
        '<p onclick="evil()" style="color:red;background:url(evil.png);cursor:u\\72l(evil)">Hm</p>',
        '<a href="javascript:evil()" ping="evil" target="evil">Hm</a><map><area href="evil"/></map>',
        '<form action="evil"><input value="evil"/><button formaction="evil">Hm</button></form>',
        '<iframe srcdoc="evil"></iframe><object data="evil"></object><embed src="evil"/><video poster="evil"/>',
        '<meta http-equiv="refresh" content="0;evil"/><base href="evil"/><link rel="stylesheet" href="evil"/>',
        '<img src="https://evil.invalid/a.png" srcset="evil 2x" onerror="evil()"/><img src="../../../evil.png"/>',
        '<svg onload="evil()"><script>evil()</script><a xlink:href="evil"><text>Hm</text></a><use href="evil.svg#a"/>'
        '<set attributeName="href" to="evil"/><image href="data:evil"/><rect fill="url(evil)"/>'
        "<foreignObject><p>evil</p></foreignObject></svg>",
        '<math href="evil"><mi xlink:href="evil" onclick="evil()">x</mi><annotation-xml encoding="text/html">'
        '<img src="x" onerror="evil()"/></annotation-xml></math>',
        '<noscript><p title="</noscript><img src=x onerror=evil()>"></p></noscript>',
        "<!--><script>evil()</script>--><table background='evil'><tr><td>Hm</td></tr></table>",
    ],
)
def test_nothing_in_a_hostile_book_runs_or_leads_anywhere(tmp_path, hostile):
    tree = one_page(tmp_path, hostile)
    assert "evil" not in tree.html
    assert not tree.css("script, style, form, input, iframe, object, embed, meta, base, link, [href], [src]")
    assert words(tree).endswith("They make honey.")


def test_markup_nested_deeper_than_python_recurses_is_shown(tmp_path):
    assert "Deep" in words(one_page(tmp_path, "<div>" * 2000 + "Deep" + "</div>" * 2000))


def test_a_files_own_styles_are_served_as_a_sheet_after_those_it_links(tmp_path):
    file = xhtml("<p>Les abeilles dansent.</p>").replace("</head>", "<style>p{color:red}</style></head>")
    others = {"book/text/1.xhtml": file.replace("<html ", '<html xml:lang="fr" ')}
    path = write_epub(new_path(tmp_path), {"1.xhtml": ""}, css="p{margin:0}", others=others)
    [page] = shown(path)
    assert page.language == "fr"
    assert [member_of(path, address.removeprefix("/book/")) for address in page.style_sheets] == [
        (b"p{margin:0}", "text/css"),
        (b"p{color:red}", "text/css"),
    ]


def test_only_pictures_style_sheets_and_fonts_are_served(tmp_path):
    others = PICTURES | {"book/a.WOFF2": b"font", "book/a.js": b"", "book/huge.png": bytes(6_000_000)}
    path = write_epub(new_path(tmp_path), {"1.xhtml": "<p>Bees</p>"}, others=others)
    assert member_of(path, "book/img/comb.png") == (b"comb", "image/png")
    assert member_of(path, "book/a.WOFF2") == (b"font", "font/woff2")
    for name in ("book/text/1.xhtml", "book/a.js", "book/a.js.css", "book/gone.png", "../a.png", "", "book/huge.png"):
        with pytest.raises(YatError):
            member_of(path, name)
