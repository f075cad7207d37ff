import pytest

from tests.support.books import PY4E, needs_py4e, write_textbook
from yat.extract.readers import extract


@pytest.fixture(scope="module")
def book(textbook):
    return extract(textbook)


def test_every_physical_page_is_kept_with_its_role(book):
    assert [page.role for page in book.pages] == ["licence", "contents", *["body"] * 5, "blank", "index"]


def test_a_page_is_labelled_with_the_number_printed_on_it(book):
    assert [page.label for page in book.pages[3:7]] == ["1", "2", "3", "4"]


def test_running_headers_are_left_out(book):
    assert not any("THE HIVE" in page.text for page in book.pages)


def test_sections_come_from_the_outline_with_their_printed_numbers(book):
    assert [(s.number, s.title, s.level, s.page) for s in book.sections[2:5]] == [
        ("1", "The colony", 1, 4),
        ("1.1", "Castes", 2, 5),
        ("2", "Honey", 1, 6),
    ]


def test_hyphens_are_rejoined_italics_noted_and_code_indented(book):
    _, prose, code = book.pages[4].blocks
    assert "the narrowest cracks" in prose.text
    assert prose.terms == ("propolis",)
    assert (code.kind, code.text) == ("code", "for frame in hive:\n    inspect(frame)")


def test_without_an_outline_sections_come_from_heading_fonts(tmp_path):
    """The subheadings are as small as the body, so only the sampled font gives them away."""
    book = extract(write_textbook(tmp_path / "plain.pdf", outline=False))
    assert [(s.title, s.level) for s in book.sections[2:6]] == [
        ("1 The colony", 1),
        ("1.1 Castes", 2),
        ("2 Honey", 1),
        ("2.1 Harvest", 2),
    ]


def test_progress_is_reported_up_to_the_last_page(textbook):
    seen = []
    extract(textbook, on_progress=lambda done, total: seen.append((done, total)))
    assert seen[-1] == (9, 9)


@needs_py4e
def test_a_real_book_whose_own_page_labels_are_wrong():
    book = extract(PY4E)
    assert (len(book.pages), book.pages[121].label) == (245, "110")
    assert [book.pages[number - 1].role for number in (2, 5, 13, 241)] == ["licence", "contents", "body", "index"]
