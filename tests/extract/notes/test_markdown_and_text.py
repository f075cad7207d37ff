from hypothesis import given
from hypothesis import strategies as st

from yat.extract.assembly import PART_CHARS
from yat.extract.notes.markdown_and_text import read_text


def test_markdown_is_cut_at_headings_but_not_at_a_comment_in_code():
    document = read_text(
        "---\ntitle: x\n---\nOne\n===\n\n```\n# no heading\n```\n\n## Two {#id}\n\nA **term**.", markdown=True
    )
    assert [(section.title, section.level, section.page) for section in document.sections] == [
        ("One", 1, 1),
        ("Two", 2, 2),
    ]
    assert not document.paged
    assert document.pages[1].blocks[1].terms == ("term",)


def test_angle_brackets_in_markdown_stay_text():
    assert read_text("Use vector<int> <b>here</b>.", markdown=True).pages[0].text == "Use vector<int> here."


def test_colour_codes_from_a_saved_terminal_leave_no_trace():
    assert read_text("\x1b[1;32mbees\x1b[0m fly", markdown=False).pages[0].text == "bees fly"


def test_form_feeds_make_pages_and_a_blank_one_keeps_its_number():
    document = read_text("first\f\fthird\f", markdown=False)
    assert document.paged
    assert [page.text for page in document.pages] == ["first", "", "third"]


def test_plain_text_has_headings_too():
    text = "Chapter 1\n\nWords.\n\n1.1 Finer points\n\nMore.\n\n2. Stir the pot.\n\nLast things\n-----------\nEnd."
    sections = read_text(text, markdown=False).sections
    assert [(s.title, s.level) for s in sections] == [("Chapter 1", 1), ("1.1 Finer points", 2), ("Last things", 2)]


def test_a_text_with_neither_is_cut_into_parts_and_loses_no_word():
    text = " ".join(f"word{number}" for number in range(3000))
    pages = read_text(text, markdown=False).pages
    assert max(len(page.text) for page in pages) <= PART_CHARS + 1
    assert " ".join(page.text for page in pages).split() == text.split()


@given(
    st.lists(st.sampled_from(["# ", "word ", "\n", "\n\n", "\f", "*", "`", "\x1b[2J", "&#27;", "|", "-", "=", ". "])),
    st.booleans(),
)
def test_line_endings_never_matter_and_escape_codes_never_survive(parts, markdown):
    text = "Words.\n\n" + "".join(parts)
    document = read_text(text, markdown=markdown)
    assert read_text(text.replace("\n", "\r\n"), markdown=markdown) == document
    assert not any("\x1b" in page.text for page in document.pages)
