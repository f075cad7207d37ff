"""The rows at the top and the foot of a page, where its number and its running header would be."""

from itertools import pairwise
from typing import NamedTuple

from yat.reading.pdf_lines import SAME_ROW, Line

_DEEPEST = 3  # rows in a header or a footer
_APART = 1.6  # type sizes between baselines: more than between the lines of a paragraph
_LEVEL = 0.5  # type sizes by which a header's height varies from page to page
_SCANNED_LEVEL = 2.5  # sheets never lie quite alike on a scanner


class EdgeRow(NamedTuple):
    lines: tuple[Line, ...]  # from the left
    is_top: bool
    depth: int  # rows between it and the edge
    gap: float  # to the next row inwards; infinite if there is none
    is_apart: bool  # a gap parts it, with the rows outside it, from the body
    has_body: bool  # the page has more than its edges
    slack: float

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size

    def is_level_with(self, other: "EdgeRow") -> bool:
        return abs(self.lines[0].baseline - other.lines[0].baseline) <= max(self.slack, other.slack)


def edge_rows(lines: list[Line], *, scanned: bool = False) -> list[EdgeRow]:
    """The top rows from the edge inwards, then those of the foot."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        if rows and rows[-1][0].baseline - line.baseline < SAME_ROW * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    edges = []
    half = (len(rows) + 1) // 2
    for is_top, inwards, most in ((True, rows, half), (False, rows[::-1], len(rows) - half)):
        gaps = [abs(outer[0].baseline - inner[0].baseline) for outer, inner in pairwise(inwards[: _DEEPEST + 1])]
        outer_rows = list(zip(inwards[: min(_DEEPEST, most)], [*gaps, float("inf")], strict=False))
        wide = [gap > _APART * max(line.size for line in row) for row, gap in outer_rows]
        for depth, (row, gap) in enumerate(outer_rows):
            if depth == 0 or any(wide[depth:]):
                slack = (_SCANNED_LEVEL if scanned else _LEVEL) * row[0].size
                ordered = tuple(sorted(row, key=lambda line: line.left))
                edges.append(EdgeRow(ordered, is_top, depth, gap, any(wide[depth:]), len(rows) > 1, slack))
    return edges
