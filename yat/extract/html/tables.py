"""Tells a table of data from one that lays out a page, and puts its cells on a grid."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborNode

from yat.extract.html.tree import attribute

_LONGEST_CELL = 1500  # beyond it, the table only lays out a page
_WIDEST = 60  # columns; beyond them, no cell spans any other


def holds_data(table: LexborNode) -> bool:
    if attribute(table, "role") == "presentation" or any(
        inner.mem_id != table.mem_id for inner in table.css("table, pre, h1, h2, h3")
    ):
        return False
    cells = table.css("td, th")
    return len(cells) > len(table.css("tr")) and all(len(cell.text(strip=True)) <= _LONGEST_CELL for cell in cells)


def grid_of(rows: Sequence[Sequence[tuple[LexborNode, str]]]) -> list[list[str]]:
    """From each row's cells with their text. A cell that spans rows is repeated in each, so that a row reads alone."""
    grid: list[list[str]] = []
    reaching: dict[int, tuple[str, int]] = {}  # by column: a cell's text, and the last row that it spans
    for number, cells in enumerate(rows):
        row = {column: text for column, (text, last) in reaching.items() if last >= number}
        column = 0
        for cell, text in cells:
            while column in row:
                column += 1
            for extra in range(max(1, min(_WIDEST - column, _span(cell, "colspan")))):
                row[column + extra] = "" if extra else text
                if column < _WIDEST:
                    reaching[column + extra] = row[column + extra], number + _span(cell, "rowspan") - 1
        grid.append([row.get(column, "") for column in range(max(row, default=-1) + 1)])
    return grid


def _span(cell: LexborNode, name: str) -> int:
    return int(value) if re.fullmatch(r"[1-9]\d{0,3}", value := attribute(cell, name).strip(), re.ASCII) else 1
