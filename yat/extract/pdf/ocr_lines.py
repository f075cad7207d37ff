"""Turns the boxes that OCR finds into level lines with steady sizes, as a text layer would give them."""

import math
import re
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from yat.extract.maths.marks import UNREADABLE
from yat.extract.pdf.lines import Line, rows_from_top

Point = tuple[float, float]

# OCR sets the parts of a formula level, so the short words and numbers around any such sign are not to be trusted.
_MATHS = re.compile(r"(?:(?<!\S)(?![^\W\d]{3})\S{1,12} ){0,8}\S{0,30}[=≠≈≤≥×÷±√∑∫∞∈^]\S*(?: (?![^\W\d]{3})\S+)*")
_BOX_HEIGHT = 1.3  # type sizes
_PADDING = 0.15  # of a box's height, at each end
_COLUMN_WIDTH = 7  # box heights
_COLUMN_LINES = 5  # that start at the same place
_NEXT_LINE = 1.3  # box heights
_SAME_SIZE = 0.12  # boxes around the same type differ by this much
_SAME_SCALE = 0.25  # beyond it, the scan's page was saved at another size than the book's other pages


class Box(NamedTuple):
    text: str
    corners: list[Point]  # clockwise from the top left, in points from the foot of the page

    @property
    def width(self) -> float:
        return math.dist(self.corners[0], self.corners[1])

    @property
    def height(self) -> float:
        return math.dist(self.corners[0], self.corners[3])


def split_at_gutters(lines: list[tuple[Box, list[Box]]]) -> list[Box]:
    """Now and then OCR draws one box across two columns. Each line comes with the boxes of its words."""
    starts = [box.corners[0] for box, _ in lines]
    return [part for box, words in lines for part in _split(box, words, starts)]


def _split(line: Box, words: list[Box], starts: list[Point]) -> list[Box]:
    if "".join(word.text for word in words) != line.text.replace(" ", ""):
        return [line]
    end = 0
    for before, word in pairwise(words):
        for character in before.text:
            end = line.text.index(character, end) + 1
        x, y = word.corners[0]
        flush = sorted(abs(top - y) for left, top in starts if abs(left - x) < line.height / 2)
        is_inside = min(x - line.corners[0][0], line.corners[1][0] - x) > _COLUMN_WIDTH * line.height
        if is_inside and len(flush) >= _COLUMN_LINES and flush[0] < _NEXT_LINE * line.height:
            return [
                Box(line.text[:end], [line.corners[0], *before.corners[1:3], line.corners[3]]),
                Box(line.text[end:].strip(), [word.corners[0], *line.corners[1:3], word.corners[3]]),
            ]
    return [line]


def body_size(boxes: list[Box]) -> float:
    return round(max(1, median([box.height for box in boxes for _ in box.text] or [0]) / _BOX_HEIGHT), 1)


def lines_of(boxes: list[Box], book_size: float) -> list[Line]:
    """Row by row from the top. The page's commonest size becomes `book_size`."""
    if not boxes:
        return []
    longest = sorted(boxes, key=lambda box: box.width)[len(boxes) // 2 :]
    skew = median(math.atan2(b.corners[1][1] - b.corners[0][1], b.corners[1][0] - b.corners[0][0]) for b in longest)
    own_size = body_size(boxes)
    scale = 1 if abs(own_size / book_size - 1) < _SAME_SCALE else book_size / own_size
    cos, sin = scale * math.cos(skew), scale * math.sin(skew)
    letter_width = median(box.width / len(box.text) for box in longest) or 1
    lines = []
    for box in boxes:
        xs, ys = [x * cos + y * sin for x, y in box.corners], [y * cos - x * sin for x, y in box.corners]
        size = round(
            book_size * _relative_size(box.height / own_size / _BOX_HEIGHT, box.width / len(box.text) / letter_width), 1
        )
        padding = min(_PADDING * box.height, box.width / 3) * scale
        text = _MATHS.sub(UNREADABLE, box.text)
        lines.append(Line(text, min(xs) + padding, max(xs) - padding, sum(ys) / 4 - size / 4, size, "plain"))
    return [line for row in rows_from_top(lines) for line in sorted(row, key=lambda line: line.left)]


def _relative_size(height: float, letter_width: float) -> float:
    """Each measure is rough, so type counts as larger or smaller only where both say so."""
    if min(height, letter_width) > 1 + _SAME_SIZE and height * letter_width > (1 + 2 * _SAME_SIZE) ** 2:
        return round(4 * math.sqrt(height * letter_width)) / 4
    return 0.8 if max(height, letter_width) < 1 - _SAME_SIZE else 1
