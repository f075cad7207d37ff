"""Tells running headers and footers from the text, by what neighbouring pages have in the same place."""

import re
from collections import Counter, defaultdict
from functools import lru_cache

from yat.extract.maths.marks import OPENS_FORMULA
from yat.extract.pdf.layout.edge_rows import EdgeRow
from yat.extract.pdf.layout.page_numbers import COUNTED, Printed
from yat.extract.pdf.layout.typography import LARGE
from yat.extract.pdf.lines import Line

_NEIGHBOURS = 4  # pages; a header that alternates comes back after two
_SURROUNDINGS = 12  # pages to either side that show what a place on the page is used for
_MOST_PAGES = 0.6
_SMALL = 0.95  # of the body size
_TASK = re.compile(r"[a-z][.?:]$|#\d+$|^\d+[.)] .*[=?]")
_NOT_LETTERS = re.compile(r"[\W\d_]+")


def find_margins(edges: list[list[EdgeRow]], numbers: dict[int, Printed], body_size: float) -> list[set[Line]]:
    """For each page, the lines that are no part of its text."""
    numbered = {id(printed.row) for printed in numbers.values()}
    times = Counter(_shape(row) for page in edges for row in page)
    everywhere = {shape for shape, count in times.items() if count > _MOST_PAGES * len(edges)}
    rows = [
        [row for row in page if id(row) in numbered or _may_be_margin(row, body_size, everywhere)] for page in edges
    ]
    repeated = _repeated(rows)
    telling = {id(row) for page in rows for row in page if id(row) in repeated or _is_set_as_header(row, body_size)}
    telling |= {id(printed.row) for printed in numbers.values() if printed.row.has_body}
    margins = []
    for index, page in enumerate(rows):
        around = edges[max(0, index - _SURROUNDINGS) : index + _SURROUNDINGS + 1]
        taken: list[EdgeRow] = []
        for row in page:
            if id(row) in numbered:
                if row.has_body or _is_margin(row, around, telling) or not _shape(row):
                    taken.append(row)
            elif row.is_apart and sum(outer.is_top == row.is_top for outer in taken) == row.depth:
                # At the foot, a row that says something new on each page is a footnote.
                may_vary = (row.is_top and row.depth == 0) or not row.has_body
                if (may_vary or id(row) in repeated) and _is_margin(row, around, telling):
                    taken.append(row)
        margins.append({line for row in taken for line in row.lines})
    return margins


def _may_be_margin(row: EdgeRow, body_size: float, everywhere: set[str]) -> bool:
    """Exercises are much alike, and may well open or close several pages in a row."""
    is_in_body_type = row.size > _SMALL * body_size and all(line.face != "italic" for line in row.lines)
    is_text = (OPENS_FORMULA in row.text or _TASK.search(row.text)) and _shape(row) not in everywhere
    return row.size < LARGE * body_size and not (is_in_body_type and is_text)


def _shape(row: EdgeRow) -> str:
    return _shape_of(row.text, is_one_line=len(row.lines) == 1)


@lru_cache(maxsize=8192)
def _shape_of(text: str, *, is_one_line: bool) -> str:
    """What stays the same from page to page. "Exercise 2" is not "Exercise 1" come back."""
    return text if is_one_line and COUNTED.match(text) else _NOT_LETTERS.sub("", text).lower()


def _repeated(pages: list[list[EdgeRow]]) -> set[int]:
    """The ids of the rows that come back at the same height on a page nearby."""
    repeated = set()
    earlier: dict[str, list[tuple[int, EdgeRow]]] = defaultdict(list)
    for index, page in enumerate(pages):
        for row in page:
            if row.is_apart and row.has_body and (shape := _shape(row)):
                for other_index, other in earlier[shape][-_NEIGHBOURS:]:
                    if index - other_index <= _NEIGHBOURS and row.is_level_with(other):
                        repeated |= {id(row), id(other)}
                earlier[shape].append((index, row))
    return repeated


def _is_set_as_header(row: EdgeRow, body_size: float) -> bool:
    is_set_off = row.size < _SMALL * body_size or all(line.face == "italic" for line in row.lines)
    return row.is_top and row.depth == 0 and row.has_body and is_set_off and row.gap > 2 * body_size


def _is_margin(row: EdgeRow, around: list[list[EdgeRow]], telling: set[int]) -> bool:
    """Most rows at its height are margins by their own evidence. Where the body starts, most are not."""
    level = [other for page in around for other in page if other.has_body and row.is_level_with(other)]
    alike = sum(id(other) in telling and abs(other.size - row.size) < 0.2 * row.size for other in level)
    return alike >= 2 and alike >= len(level) / 2
