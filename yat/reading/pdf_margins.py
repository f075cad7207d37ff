"""Finds the number printed on each page, and takes running headers and footers out of the text."""

import re
from collections import Counter

from yat.reading.pdf_lines import Line

_NEIGHBOURS = 4  # how far away another page may be and still confirm a page number
_ROMAN = re.compile(r"^([ivx]{1,6})(?: [A-Z ]+)?$|^[A-Z ]+ ([ivx]{1,6})$")


def strip_margins(pages: list[list[Line]], pdf_labels: list[str], body_size: float) -> list[str]:
    """Removes the margins from `pages` and returns their labels. A PDF's own labels are often wrong."""
    edges = [_edges(lines, body_size) for lines in pages]
    # A printed number keeps its distance from the physical number; any other number does not.
    offsets = [
        {number - index: line for line in lines for number in _numbers(line.text)} for index, lines in enumerate(edges)
    ]
    repeats = Counter(_shape(line) for lines in edges for line in lines)
    confirmed: dict[int, int] = {}
    romans: dict[int, str] = {}
    labels = [label or str(index + 1) for index, label in enumerate(pdf_labels)]
    for index, lines in enumerate(edges):
        nearby = offsets[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
        votes = {offset: sum(offset in other for other in nearby) for offset in offsets[index]}
        margins = {line for line in lines if repeats[_shape(line)] >= max(3, len(pages) / 4)}
        if votes and max(votes.values()) >= min(3, max(2, len(pages))):
            confirmed[index] = max(votes, key=votes.__getitem__)
            margins.add(offsets[index][confirmed[index]])
        else:
            for line in lines:
                if roman := _ROMAN.search(line.text):
                    romans[index] = roman[1] or roman[2]
                    margins.add(line)
        if len(margins) < len(pages[index]) or all(line.text.isdigit() for line in margins):
            pages[index] = [line for line in pages[index] if line not in margins]
    _count_from(confirmed, labels)
    return [romans.get(index, label) for index, label in enumerate(labels)]


def _count_from(confirmed: dict[int, int], labels: list[str]) -> None:
    """Chapter openings and blank pages print no number, and count on from a neighbour that does."""
    for index in range(len(labels)):
        near = (index + step * side for step in range(_NEIGHBOURS) for side in (1, -1))
        offset = next((confirmed[other] for other in near if other in confirmed), None)
        if offset is not None and index + offset > 0:
            labels[index] = str(index + offset)


def _edges(lines: list[Line], body_size: float) -> list[Line]:
    """The top and bottom lines, where they stand apart from the rest and are no headings."""
    heights = sorted({round(line.baseline) for line in lines})
    apart = set(heights[:1])
    if len(heights) > 1:
        gaps = {heights[0]: heights[1] - heights[0], heights[-1]: heights[-1] - heights[-2]}
        apart = {height for height, gap in gaps.items() if gap > 1.5 * body_size}
    return [line for line in lines if round(line.baseline) in apart and line.size <= 1.15 * body_size]


def _numbers(text: str) -> list[int]:
    parts = re.sub(r"(?i)^page |(?<=\d) ?(of|/) ?\d+$", "", text).strip("-–— ").split() or [""]
    return [int(part) for part in {parts[0], parts[-1]} if part.isdecimal() and len(part) <= 4]


def _shape(line: Line) -> tuple[str, int]:
    return re.sub(r"^\d+|\d+$", "", line.text), round(line.baseline)
