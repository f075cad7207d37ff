"""Printed page numbers become labels, and they and the running headers leave the text."""

import pytest

from yat.extract.pdf.layout.edge_rows import edge_rows
from yat.extract.pdf.layout.page_numbers import find_numbers, page_labels
from yat.extract.pdf.layout.running_heads import find_margins
from yat.extract.pdf.lines import Line

BODY = [Line(f"a line of the body, at {y}", 72, 520, y, 11, "plain") for y in range(740, 100, -13)]
TOPICS = ["Wax", "Comb", "Brood", "Swarms", "Mites", "Honey", "Winter", "Queens"]


def top(text, x=72, y=790, size=11):
    return Line(text, x, x + 5 * len(text), y, size, "plain")


def foot(text, y=50, size=11):
    return top(text, 290, y, size)


def read(extras):
    """The labels of pages that have these lines besides their body, and those of the lines that stay."""
    edges = [edge_rows(BODY + lines) for lines in extras]
    numbers = find_numbers(edges, 12.6)
    margins = find_margins(edges, numbers, 11)
    assert not any(margin & set(BODY) for margin in margins)
    kept = [line.text for lines, margin in zip(extras, margins, strict=True) for line in lines if line not in margin]
    return page_labels(numbers, [""] * len(extras)), kept


@pytest.mark.parametrize(
    "form", ["{}", "- {} -", "Page {} of 900", "{} / 900", "{} The Hive", "The Hive | {}", "第 {} 页"]
)
def test_an_excerpt_is_labelled_as_printed(form):
    assert read([[foot(form.format(number))] for number in (347, 348, 349)]) == (["347", "348", "349"], [])


def test_front_matter_and_chapter_openings_count_from_their_neighbours():
    pages = [[], [], [foot("iii")], [foot("iv")], [], [top("2 Wax")], [top("Comb 3")], [top("4 Wax")], [foot("5")]]
    assert read(pages) == (["i", "ii", "iii", "iv", "1", "2", "3", "4", "5"], [])


def test_pages_numbered_by_chapter():
    printed = ["3-1", "3-2", "3-3", "A-1", "A-2"]
    assert read([[foot(label)] for label in printed]) == (printed, [])


@pytest.mark.parametrize("printed", [["1", "2", "2", "2", "3", "4", "4"], ["12", "40", "77"], ["58"]])
def test_slides_shown_in_steps_and_excerpts_with_gaps(printed):
    assert read([[foot(label)] for label in printed]) == (printed, [])


def test_alternating_headers_with_no_number_are_dropped_even_where_a_chapter_has_one_page():
    headers = ["The Hive", "Wax", "The Hive", "Wax", "The Hive", "Comb", "The Hive", "Brood"]
    assert read([[top(header)] for header in headers])[1] == []


def test_a_small_header_may_change_on_every_page():
    assert read([[top(topic, size=9)] for topic in TOPICS])[1] == []


def test_a_footer_of_two_rows_is_dropped():
    assert read([[foot("Bee College, autumn term", 62), foot(str(number))] for number in range(5, 9)])[1] == []


@pytest.mark.parametrize(
    "lines",
    [
        [top(f"Exercise {number}") for number in range(4, 9)],
        [top("Swarming", size=20)] * 5,
        [top(topic) for topic in TOPICS],
        [foot(f"See the chapter on {topic}.", size=8) for topic in TOPICS],
    ],
    ids=["exercises", "slide titles", "headings", "notes"],
)
def test_what_only_stands_at_the_edge_stays(lines):
    labels, kept = read([[line] for line in lines])
    assert (labels[0], kept) == ("1", [line.text for line in lines])


def test_footnotes_that_keep_step_are_not_page_numbers():
    pages = [[top(str(20 + n)), foot(f"{n + 1} See the chapter on {topic}.", size=8)] for n, topic in enumerate(TOPICS)]
    labels, kept = read(pages)
    assert (labels[0], len(kept)) == ("20", len(TOPICS))


def test_a_number_out_of_step_counts_where_the_others_have_theirs():
    printed = ["7", "8", "9", "xii", "11", "12"]
    assert read([[foot(label)] for label in printed]) == (printed, [])


@pytest.mark.parametrize("label", ["{}.", "{})", "({})", "{}"])
@pytest.mark.parametrize("pages", [1, 3])
@pytest.mark.parametrize("y", [790, 50])
def test_a_question_at_the_edge_of_a_page_is_not_taken_for_its_number(label, pages, y):
    rows = [[top(label.format(n), y=y), top(f"What is {TOPICS[n]} for?", 100, y)] for n in range(1, pages + 1)]
    assert read(rows)[1] == [line.text for row in rows for line in row]
