"""Finds tables among a page's rows by their aligned gaps, and gathers cells that run over several lines."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from yat.extract.pdf.lines import SAME_ROW, Line, Row

Cell = list[Line]  # from the top
Table = list[list[Cell]]

_NEXT_LINE = 1.5  # type sizes: the longest step to the next line of a cell
_NEXT_ROW = 4.0  # and the longest to the next row
_CLEAR_GAP = 1.5  # type sizes: justification never stretches a space so far
_FLUSH = 0.2  # type sizes: edges closer than this are aligned
_LABEL_CHARS = 4
_MARKER = re.compile(r"[^\w\s]|o|\(?(?:\d+|[a-zA-Z]|[ivx]+)[.)]|\[\w+\]|[\dA-Z](?:\d*\.\d+)+\.?")
_AT_LINE_END = re.compile(r"[(\[][\d.]+[a-z]?(?: [a-zA-Z]+)?[)\]]|[□■∎]")  # (3.2), [4 marks], the end of a proof
_FORMULA = re.compile(
    r"[∈⊆⊂≡→↦⇒⇔≤≥≠∀∃]|(?:^|[ \ufdd0])=(?:[ \ufdd2]|$)|\\(?:in|[lg]eq|subseteq|equiv|mapsto|[rR]ightarrow|approx)\b"
)
_OPTION = re.compile(r"\(?(?:[a-hA-H]|\d{1,3})[.)](?: |$)")  # parts and short exercises are often set in columns
_LEADER = re.compile(r"(?:\. ?){4}")


def with_tables(rows: list[Row]) -> Iterator[Row | Table]:
    """The rows in their order, with each table in the place of those that it takes up."""
    place = 0
    gapped = sum(len(row) > 1 and not row[0].face == row[-1].face == "mono" for row in rows)
    # Every row of a table has a gap, or a leap up to its next cell, which rules out most pages at once.
    if gapped + sum(a[0].baseline < b[0].baseline for a, b in pairwise(rows)) < 2:
        yield from rows
        return
    while place < len(rows):
        table, end = _table_at(rows, place)
        if _is_table(table):
            yield _with_empty_cells(table)
            place = end
        else:
            yield rows[place]
            place += 1


def _table_at(rows: list[Row], place: int) -> tuple[Table, int]:
    table: Table = []
    while place < len(rows):
        cells, end = _cells_at(rows, place)
        if len(cells) < 2 and (cell := _cell_above(table, rows[place])):
            cell += rows[place]
            place += 1
            continue
        if len(cells) < 2 or (table and not _follows(table, cells)):
            break
        table.append(cells)
        place = end
    return table, place


def _cell_above(table: Table, row: Row) -> Cell | None:
    """The inner cell that a lone line goes on with, in a table whose lines are as far apart as its rows."""
    if len(table) < 2 or len(row) > 1:
        return None
    line, step = row[0], min(cell[-1].baseline for cell in table[-2]) - table[-1][0][0].baseline
    for cell, following in zip(table[-1][1:], [*table[-1][2:], None], strict=True):
        is_flush = abs(line.left - _left(cell)) < _FLUSH * line.size and line.size == cell[-1].size
        is_next = 0 < cell[-1].baseline - line.baseline < step + _FLUSH * line.size
        if is_flush and is_next and (not following or line.right < _left(following)):
            return cell
    return None


def _cells_at(rows: list[Row], place: int) -> tuple[list[Cell], int]:
    """One row of a table, and the place after it."""
    cells = [[line] for line in rows[place]]
    place += 1
    if len(cells) == 1:  # a first cell of several lines is known by the leap back up to the second
        top = above = cells[0][0]
        for below, row in enumerate(rows[place : place + 6], start=place):
            if row[0].left > above.right and row[0].baseline > above.baseline:
                if row[0].baseline < top.baseline - SAME_ROW * top.size:
                    return [], place
                cells[0] += [lines[0] for lines in rows[place:below]]
                place = below
                break
            if len(row) > 1 or not 0 < above.baseline - row[0].baseline < _NEXT_LINE * above.size:
                return [], place
            above = row[0]
        else:
            return [], place
    while place < len(rows) and _continues(cells, rows[place]):
        for line in rows[place]:
            if cell := next((cell for cell in cells if line.left < _right(cell) and line.right > _left(cell)), None):
                cell.append(line)
            else:
                cells.append([line])
        place += 1
    return sorted(cells, key=_left), place


def _continues(cells: list[Cell], row: Row) -> bool:
    first = row[0]
    heights = [line.baseline for cell in cells for line in cell]
    if not min(heights) - _NEXT_LINE * first.size < first.baseline < max(heights) + _NEXT_ROW * first.size:
        return False
    if first.left > _right(cells[-1]):
        return first.baseline > min(heights) - SAME_ROW * first.size
    return first.left > _right(cells[0]) and first.baseline < max(heights)


def _follows(table: Table, cells: list[Cell]) -> bool:
    size = cells[0][0].size
    step = min(cell[-1].baseline for cell in table[-1]) - max(cell[0].baseline for cell in cells)
    return 0 < step < _NEXT_ROW * size and any(_are_aligned(above, cells, size) for above in table[-2:])


def _are_aligned(above: list[Cell], below: list[Cell], size: float) -> bool:
    fewer, more = sorted(([(_right(a), _left(b)) for a, b in pairwise(row)] for row in (above, below)), key=len)
    shared = 0
    for start, end in fewer:
        for other_start, other_end in more:
            is_flush = min(abs(start - other_start), abs(end - other_end)) < _FLUSH * size
            is_clear = min(end - start, other_end - other_start) > _CLEAR_GAP * size
            if min(end, other_end) - max(start, other_start) > size / 2 and (is_flush or is_clear):
                shared += 1
                break
    return shared > len(fewer) / 2


def _is_table(table: Table) -> bool:
    """Lists, code, contents and aligned formulas have such gaps too."""
    if len(table) < 2:
        return False
    lines = [line for row in table for cell in row for line in cell]
    if all(line.face == "mono" for line in lines) or any(_LEADER.search(line.text) for line in lines):
        return False
    # The marks on the axes of a plot line up too, but not into rows of one length.
    same_length = Counter(map(len, table)).most_common(1)[0][1]
    if sum(len(line.text) for line in lines) < _LABEL_CHARS * len(lines) and same_length < max(3, len(table) - 1):
        return False
    if all(_is_numbered(row[0][0]) for row in table):
        return False
    unlike = 0
    for row in table:
        is_item = len(row) == 2 and (_MARKER.fullmatch(row[0][0].text) or _AT_LINE_END.fullmatch(row[1][0].text))
        unlike += bool(is_item or any(_FORMULA.search(cell[0].text) or _OPTION.match(cell[0].text) for cell in row))
    return unlike < len(table) / 2


def _is_numbered(line: Line) -> bool:
    """As an exercise is, in bold."""
    return bool(line.lead and re.fullmatch(r"Q?\d{1,3}[.:)]?", line.text[: line.lead]))


def _with_empty_cells(table: Table) -> Table:
    """Keeps each cell under its heading, where cells before it are empty."""
    columns = max(table, key=len)
    padded = []
    for row in table:
        cells: list[Cell] = []
        for place, cell in enumerate(row):
            free = range(len(cells), len(columns) - len(row) + place + 1)
            column = max(
                free, key=lambda at: min(_right(cell), _right(columns[at])) - max(_left(cell), _left(columns[at]))
            )
            cells += [[]] * (column - len(cells)) + [cell]
        padded.append(cells)
    return padded


def _left(cell: Cell) -> float:
    return min(line.left for line in cell)


def _right(cell: Cell) -> float:
    return max(line.right for line in cell)
