"""Finds the tables that rules divide into cells, and puts each line of text in its cell."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from yat.extract.document import Box
from yat.extract.pdf.graphics import Graphics
from yat.extract.pdf.layout.clusters import clusters, hull
from yat.extract.pdf.layout.tables import Cell, Table
from yat.extract.pdf.lines import Line, rows_from_top

_TOUCH = 1.5  # points
_SAME_RULE = 4.0  # points; a double rule is one
_MOST_CELLS = 3000


class Grid(NamedTuple):
    box: Box
    level: list[Box]
    upright: list[Box]


def find_grids(graphics: Graphics) -> list[Grid]:
    """Rules that meet, of which an upright one stands inside the rest."""
    grids = []
    upright = set(graphics.upright_rules)
    for rules in clusters([*graphics.level_rules, *upright], _TOUCH) if upright else ():
        grid = Grid(hull(rules), [rule for rule in rules if rule not in upright], [r for r in rules if r in upright])
        if grid.level and len(_columns(grid)) > 2:
            grids.append(grid)
    return grids


def table_in(grid: Grid, lines: Sequence[Line]) -> Table | None:
    """None where the cells are mostly empty, as those of a diagram are."""
    xs = _columns(grid)
    ys = _distinct([-grid.box.top, -grid.box.bottom, *(-(rule.top + rule.bottom) / 2 for rule in grid.level)])
    if len(xs) * len(ys) > _MOST_CELLS:
        return None
    rows: Table = [[[] for _ in xs[1:]] for _ in ys[1:]]
    for line in lines:
        row = min(len(ys) - 1, max(1, bisect_right(ys, -line.baseline - line.size / 4))) - 1
        column = min(len(xs) - 1, max(1, bisect_right(xs, line.left + line.size / 4))) - 1
        height = -(ys[row] + ys[row + 1]) / 2
        while column and not _is_ruled(grid.upright, xs[column], height):
            column -= 1
        middle, first, last = (xs[column] + xs[column + 1]) / 2, row, row
        while first and not _is_ruled(grid.level, middle, -ys[first]):
            first -= 1
        while last + 1 < len(rows) and not _is_ruled(grid.level, middle, -ys[last + 1]):
            last += 1
        for spanned in rows[first : last + 1]:  # so that each row reads alone
            spanned[column].append(line)
    rows = [part for row in rows if any(row) for part in (_unruled_rows(row) if len(rows) < 4 else [row])]
    is_filled = 2 * sum(bool(cell) for row in rows for cell in row) > len(rows) * (len(xs) - 1)
    return _with_unruled_columns(rows) if len(rows) > 1 and (is_filled or all(rows[0][1:])) else None


def _columns(grid: Grid) -> list[float]:
    return _distinct([grid.box.left, grid.box.right, *((rule.left + rule.right) / 2 for rule in grid.upright)])


def _distinct(places: Iterable[float]) -> list[float]:
    ordered = sorted(places)
    return ordered[:1] + [place for before, place in pairwise(ordered) if place - before > _SAME_RULE]


def _is_ruled(rules: list[Box], x: float, y: float) -> bool:
    return any(rule.touches(Box(x, y, x, y), _SAME_RULE) for rule in rules)


def _unruled_rows(cells: list[Cell]) -> Table:
    """Many tables have a rule under their heading alone. Their rows are the lines that run across the columns."""
    levels = rows_from_top([line for cell in cells for line in cell])
    rows = [[[line for line in cell if line in level] for cell in cells] for level in levels]
    is_wrapped = any(len(line.text) > 25 and line.text[0].islower() for level in levels[1:] for line in level)
    return rows if not is_wrapped and all(sum(map(bool, row)) > 1 and row[0] for row in rows) else [cells]


def _with_unruled_columns(rows: Table) -> Table:
    """A column whose every cell holds as many pieces side by side is that many columns."""

    def split(column: Sequence[Cell]) -> Iterator[Sequence[Cell]]:
        counts = {len(cell) for cell in column if cell}
        if len(counts) == 1 and all(len(rows_from_top(cell)) <= 1 for cell in column):
            yield from ([cell[place : place + 1] for cell in column] for place in range(counts.pop()))
        elif counts:
            yield column

    columns = [part for column in zip(*rows, strict=True) for part in split(column)]
    return [list(row) for row in zip(*columns, strict=True)]
