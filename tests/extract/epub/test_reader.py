import pytest

from tests.support.documents import blocks_of, nav, outline_of, write_epub
from yat.errors import YatError
from yat.extract.document import cite
from yat.extract.readers import extract

CHAPTERS = {
    "title.xhtml": "<h1>Bees</h1><p>A. Keeper</p>",
    "one%20a.xhtml": '<span epub:type="pagebreak" id="p7">7</span><h1>Chapter 1</h1><h2>Hives</h2>'
    '<p>A hive is <a id="p8"/>a home.</p><h3>Frames</h3><p>Frames hold comb.</p><div id="p9"/>',
    "two.xhtml": '<h1 id="p10">Honey</h1><p>Honey is sweet.<span class="key"> It is <!-- not --> 42.</span></p>',
    "last.xhtml": '<section epub:type="index"><h1>Finder</h1><p>Honey is on page 10.</p></section>',
}
CONTENTS = {"Hives": "one%20a.xhtml", "Honey": "two.xhtml#p10"}
PAGES = {"7": "one%20a.xhtml#p7", "8": "one%20a.xhtml#p8", "9": "one%20a.xhtml#p9", "10": "two.xhtml#p10"}
PAGES["11"] = "last.xhtml"


def ncx_entries(tag, links):
    return "".join(
        f'<{tag}><navLabel><text>{text}</text></navLabel><content src="text/{href}"/></{tag}>'
        for text, href in links.items()
    )


@pytest.mark.parametrize(
    "lists",
    [
        {"navs": nav("toc", CONTENTS) + nav("page-list", PAGES)},
        {"ncx": ncx_entries("navPoint", CONTENTS) + ncx_entries("pageTarget", PAGES)},
    ],
)
def test_a_page_list_gives_the_printed_pages_even_in_mid_sentence(tmp_path, lists):
    document = extract(write_epub(tmp_path / "b.epub", CHAPTERS, css=".key { display: none }", **lists))
    assert document.paged
    assert [(page.label, page.role, page.text) for page in document.pages] == [
        ("front", "body", "Bees\n\nA. Keeper"),
        ("7", "body", "Chapter 1\n\nHives\n\nA hive is"),
        ("8", "body", "a home.\n\nFrames\n\nFrames hold comb."),
        ("9", "blank", ""),
        ("10", "body", "Honey\n\nHoney is sweet."),
        ("11", "index", "Finder\n\nHoney is on page 10."),
    ]


def test_the_outline_is_the_table_of_contents_with_the_other_headings_beneath(tmp_path):
    document = extract(write_epub(tmp_path / "b.epub", CHAPTERS, navs=nav("toc", CONTENTS)))
    assert (document.paged, document.title) == (False, "Bees")
    assert outline_of(document) == [(1, "Hives", 2), (2, "Frames", 3), (1, "Honey", 4), (1, "Finder", 5)]


def test_a_book_without_heading_tags_takes_its_sections_from_the_contents(tmp_path):
    chapters = {"a.xhtml": "<p>ONE</p><p>Wax melts.</p>", "b.xhtml": "<p>TWO</p><p>Pollen feeds.</p>"}
    ncx = ncx_entries("navPoint", {"Wax": "a.xhtml", "Pollen": "b.xhtml"})
    assert outline_of(extract(write_epub(tmp_path / "b.epub", chapters, ncx=ncx))) == [(1, "Wax", 1), (1, "Pollen", 2)]


def encryption_of(file):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="book/{file}"/></encryption>'}


def test_locked_text_is_refused_but_a_locked_font_is_not(tmp_path):
    chapters = {"a.xhtml": "<p>Free.</p>"}
    free = write_epub(tmp_path / "free.epub", chapters, others=encryption_of("font.otf"))
    assert blocks_of(extract(free)) == [("prose", "Free.")]
    with pytest.raises(YatError, match="DRM"):
        extract(write_epub(tmp_path / "locked.epub", chapters, others=encryption_of("text/a.xhtml")))


def test_a_missing_chapter_is_reported(tmp_path):
    document = extract(write_epub(tmp_path / "b.epub", {"a.xhtml": "<p>Here.</p>", "b.xhtml": ""}))
    assert "lacks 1 of its 2 files" in document.warnings[0]


def marked_book(path, mark, others=None):
    """Page xii, then 44 from the middle of a sentence, 45 at the end of a file, and 46 just before a heading."""
    first = f"<h1>Preface</h1><p>Hello.</p>{mark('xii')}<h1>Hives</h1><p>A hive is {mark('44')}a home.</p>{mark('45')}"
    second = f"<h1>Honey</h1><p>It is sweet.{mark('46')}</p><h1>Wax</h1><p>It melts.</p>"
    return write_epub(path, {"a.xhtml": first, "b.xhtml": second}, others=others)


SPANS = ["1", "pp. xii–44", "p. 45", "p. 46"]


@pytest.mark.parametrize(
    "mark",
    [
        '<span epub:type="pagebreak" title="{}"/>',
        '<span role="doc-pagebreak" aria-label="Page {}"/>',
        '<span epub:type="pagebreak" id="page_{}"/>',
        '<span class="pagenum"><a id="x">[Pg {}]</a></span>',
    ],
)
def test_page_marks_label_the_sections_and_move_no_location(tmp_path, mark):
    plain = extract(marked_book(tmp_path / "a.epub", lambda page: ""))
    marked = extract(marked_book(tmp_path / "b.epub", mark.format))
    assert [page.label for page in marked.pages] == SPANS
    assert not marked.paged
    assert cite("b:s3", marked.pages[2].label) == "p. 45 (b:s3)"
    assert [page.blocks for page in marked.pages] == [page.blocks for page in plain.pages]


def test_adobes_page_map_does_the_same_and_a_damaged_one_costs_nothing_else(tmp_path):
    places = {"xii": "a.xhtml#atxii", "44": "a.xhtml#at44", "45": "b.xhtml", "46": "b.xhtml#at46"}
    pages = "".join(f'<page name="{name}" href="text/{place}"/>' for name, place in places.items())
    for page_map, labels in ((f"<page-map>{pages}</page-map>", SPANS), ("<page-map", ["1", "2", "3", "4"])):
        book = marked_book(tmp_path / "a.epub", '<a id="at{}"/>'.format, {"book/map.xml": page_map})
        assert [page.label for page in extract(book).pages] == labels
