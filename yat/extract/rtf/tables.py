"""Gathers a table from RTF, which has only rows, each with the right edges of its cells."""

from bisect import bisect_right
from typing import NamedTuple

from yat.extract.documents.rich_text import Cell, Table

_SLACK = 30  # twips by which the edges of one column may differ


class _Edge(NamedTuple):
    right: int
    is_merged_up: bool


class TableRows:
    def __init__(self) -> None:
        self.cell = Cell()  # that is being written
        self._cells: list[Cell] = []
        self._edges: list[_Edge] = []
        self._is_merged_up = False
        self._rows: list[list[tuple[Cell, _Edge]]] = []

    def take(self, word: str, number: int) -> None:
        match word:
            case "trowd":
                self._edges = []
            case "clvmrg":
                self._is_merged_up = True
            case "cellx":
                self._edges.append(_Edge(number, self._is_merged_up))
                self._is_merged_up = False
            case "cell":
                self._cells.append(self.cell)
                self.cell = Cell()
            case "row" if self._cells:
                edges = self._edges[: len(self._cells)]
                edges += [_Edge(0, False)] * (len(self._cells) - len(edges))
                self._rows.append(list(zip(self._cells, edges, strict=True)))
                self._cells = []

    def finished(self) -> list[Table]:
        """The table so far, if there is one. The next row starts another."""
        if self.cell.parts:
            self.take("cell", 0)
        self.take("row", 0)
        rows, self._rows = self._rows, []
        columns = sorted(edge.right for _, edge in max(rows, key=len, default=[]))
        table, above = Table(), dict[int, Cell]()
        for row in rows:
            table.rows.append([])
            start, before, above = 0, above, {}
            for cell, edge in row:
                if edge.right and len(row) < len(columns):
                    cell.columns = max(1, bisect_right(columns, edge.right + _SLACK) - start)
                if edge.is_merged_up and start in before:
                    cell = before[start]
                    cell.rows += 1
                else:
                    table.rows[-1].append(cell)
                above[start] = cell
                start += cell.columns
        return [table] if rows else []
