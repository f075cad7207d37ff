import pytest

from tests.support.documents import blocks_of, nav, outline_of, write_epub
from yat.errors import YatError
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
