"""Contents and index pages are known by their shape, and a page that teaches is never taken for one."""

import pytest

from tests.support.books import FILLER
from yat.extract.document import Block, Document, Page
from yat.extract.notes.markdown_and_text import read_text
from yat.extract.roles import assign_roles

TITLES = ["Mehiläiset", "Pesä ja kennot", "Hunajan keruu", "Parveilu", "Talvehtiminen", "Taudit"]
TERMS = "ampiainen emo feromoni hunaja kenno kuhnuri mesi parvi pesä propolis siitepöly toukka vaha".split()  # noqa: SIM905
CHAPTERS = [page for title in TITLES for page in (f"{title}\n\n{FILLER}", FILLER, FILLER)]


def roles(first=FILLER, middle=FILLER, last=FILLER):
    """Of three pages in a book of text with form feeds, whose chapters start on every third page."""
    document = read_text("\f".join([first, *CHAPTERS[:10], middle, *CHAPTERS[11:], last]), markdown=False)
    assign_roles(document)
    assert {page.role for page in document.pages[1:11] + document.pages[12:-1]} == {"body"}
    return document.pages[0].role, document.pages[11].role, document.pages[-1].role


@pytest.mark.parametrize("entry", ["{} . . . . . . . . {}", "{}..........{}", "{} {}", "{}        {}\n"])
def test_contents_need_no_known_title(entry):
    contents = "\n".join(entry.format(title, 1 + 3 * place) for place, title in enumerate(TITLES))
    assert roles(first=contents) == ("contents", "body", "body")


@pytest.mark.parametrize("entry", ["{}, {}", "{} {}, 19", "{} . . . . . . . . {}"])
def test_an_index_needs_no_known_title(entry):
    index = "\n".join(entry.format(term, place * 7 % 18 + 1) for place, term in enumerate(TERMS))
    assert roles(last=f"Hakemisto\n\n{index}") == ("body", "body", "index")


@pytest.mark.parametrize(
    "page",
    [
        "INDEX\n\n    CREATE INDEX names ON bees (name);\n    DROP INDEX names;",
        "Index\n\n- speeds up a search\n- slows down a write",
        "Contents\n\nA cell holds honey, pollen or one larva",
        "\n".join(f"{term} {10 * place}" for place, term in enumerate(TERMS, start=1)),
        "\n".join(f"a{place} = max(a, {place}, 2, 3);" for place in range(20)),
        "\n".join(f"{title}: ........................" for title in TITLES),
        "\n".join(f"{title} . . . . . . {place}" for place, title in enumerate(TITLES)) + f"\n\n{FILLER}" * 4,
    ],
    ids=["sql", "slide", "cell", "table", "code", "form", "chapter opening"],
)
def test_a_page_that_teaches_stays_wherever_it_stands(page):
    assert roles(page, page, page) == ("body", "body", "body")


def test_contents_without_page_numbers_are_known_by_the_sections_that_they_list():
    listing = "\n".join(f"- {title}" for title in TITLES)
    document = read_text(
        f"# Contents\n\n{listing}\n" + "".join(f"\n# {t}\n\n{FILLER}\n" for t in TITLES), markdown=True
    )
    assign_roles(document)
    assert [page.role for page in document.pages] == ["contents", *["body"] * len(TITLES)]


def test_a_role_that_the_reader_set_stays():
    document = Document(True, [Page(1, "1", [], "scanned"), Page(2, "2", [Block("prose", FILLER)], "index")])
    assign_roles(document)
    assert [page.role for page in document.pages] == ["scanned", "index"]
