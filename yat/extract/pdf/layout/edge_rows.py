"""Finds the rows at the top and the foot of a page, where its number and its running header would be."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from yat.extract.pdf.lines import Line, rows_from_top

_DEEPEST = 3  # rows in a header or a footer
_APART = 1.6  # type sizes between baselines: more than between the lines of a paragraph
_BODY_SHARE = 1.5  # a page with a body has at least this many times the text of its header
_LEVEL = 0.5  # type sizes by which a header's height varies from page to page
_SCANNED_LEVEL = 2.5  # sheets never lie quite alike on a scanner
_SAME_SIZE = 0.3  # points
_LABEL = re.compile(r"\(?(\d{1,3})([.)]?) +\S")


class EdgeRow(NamedTuple):
    lines: tuple[Line, ...]  # from the left
    is_top: bool
    depth: int  # rows between it and the edge
    gap: float  # to the next row inwards; infinite if there is none
    is_apart: bool  # a gap parts it, with the rows outside it, from the body
    has_body: bool  # the page has more than its edges
    text: str
    size: float
    baseline: float
    slack: float  # how far its height may differ from that of the same row on another page
    is_item: bool  # of a numbered list, so its number is not the page's

    @property
    def words(self) -> str:
        return re.sub(r"[\W\d_]+", "", self.text)

    def is_level_with(self, other: "EdgeRow") -> bool:
        return abs(self.baseline - other.baseline) <= self.slack


def edge_rows(lines: list[Line], *, scanned: bool = False) -> list[EdgeRow]:
    """The top rows from the edge inwards, then those of the foot."""
    rows = rows_from_top(lines)
    edges, characters = [], sum(len(line.text) for line in lines)
    half = (len(rows) + 1) // 2
    for is_top, inwards, most in ((True, rows, half), (False, rows[::-1], len(rows) - half)):
        gaps = [abs(outer[0].baseline - inner[0].baseline) for outer, inner in pairwise(inwards[: _DEEPEST + 1])]
        outer_rows = list(zip(inwards[: min(_DEEPEST, most)], [*gaps, float("inf")], strict=False))
        wide = [gap > _APART * max(line.size for line in row) for row, gap in outer_rows]
        outside = sum(len(line.text) for row in inwards[: [*wide, True].index(True) + 1] for line in row)
        has_body = characters > _BODY_SHARE * outside
        for depth, (row, gap) in enumerate(outer_rows):
            if depth == 0 or any(wide[depth:]):
                ordered = tuple(sorted(row, key=lambda line: line.left))
                text, main = " ".join(line.text for line in ordered), max(row, key=lambda line: len(line.text))
                slack = (_SCANNED_LEVEL if scanned else _LEVEL) * main.size
                is_apart = any(wide[depth:])
                place = is_top, depth, gap, is_apart, has_body
                edges.append(EdgeRow(ordered, *place, text, main.size, main.baseline, slack, _is_item(ordered, rows)))
    return edges


def _is_item(row: Sequence[Line], rows: Sequence[Sequence[Line]]) -> bool:
    """It is labelled as no page is, or the next number up or down opens another row, flush with it and in its type."""
    if not (label := _label_of(row)):
        return False
    first = min(row, key=lambda line: line.left)
    return bool(label[2]) or any(
        abs(line.left - first.left) < first.size and abs(line.size - first.size) < _SAME_SIZE
        for other in rows
        if (found := _label_of(other)) and abs(int(found[1]) - int(label[1])) == 1
        for line in [min(other, key=lambda line: line.left)]
    )


def _label_of(row: Sequence[Line]) -> re.Match[str] | None:
    return _LABEL.match(" ".join(line.text for line in sorted(row, key=lambda line: line.left)))
