"""Lays out one page: its text in reading order, with its tables and figures where they stand."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, cast

from yat.extract.blocks import figure_block
from yat.extract.document import Block, Box
from yat.extract.pdf.layout.clusters import hull
from yat.extract.pdf.layout.figures import Figure
from yat.extract.pdf.layout.paragraphs import table_of, text_blocks, with_markers_joined
from yat.extract.pdf.layout.reading_order import in_reading_order
from yat.extract.pdf.layout.tables import Table, with_tables
from yat.extract.pdf.layout.typography import Typography
from yat.extract.pdf.lines import Face, Line, Row, rows_of
from yat.text.formulas.spans import FORMULA, UNREAD

Font = tuple[int, Face]

_WORD = re.compile(r"[^\W\d_]{3,}")
_NUMBERED = re.compile(r"\(?(?:[a-z]|[\d.]*\d)[.)](?:\s|$)")


class PageContent(NamedTuple):
    lines: list[Line]
    tables: Sequence[tuple[Box, Table]] = ()  # the ruled ones, whose lines are not among `lines`
    figures: Sequence[Figure] = ()
    frames: Sequence[Box] = ()
    paper: Box | None = None  # where the lines' places are not those on the paper, so that a crop must show all of it


class PlacedBlock(NamedTuple):
    block: Block
    font: Font  # of its first line
    box: Box


def lay_out(content: PageContent, typography: Typography) -> list[PlacedBlock]:
    """Broken words keep their mark for `rejoin_hyphens`."""
    lines = in_reading_order(with_markers_joined(content.lines))
    placed = _text(rows_of(lines), typography.on_page(lines), content.frames) if lines else []
    placed = _with_fragments_joined(placed)
    floats = [(table_of(table), box) for box, table in content.tables]
    floats += [(figure_block(figure.alt), figure.box) for figure in content.figures]
    for block, box in sorted(floats, key=lambda item: (-round(item[1].top / 20), item[1].left)):
        placed.insert(_place_of(box, placed), PlacedBlock(block, (0, "plain"), box))
    for block, _, box in placed:
        around = [frame for frame in content.frames if frame.touches(Box(box.left, box.top - 4, box.left, box.top - 4))]
        outermost = max(around, key=lambda frame: frame.top - frame.bottom, default=None)
        frames = (content.frames.index(outermost) + 1,) if outermost else ()
        block.look = block.look._replace(indent=box.left / typography.body_size, frames=frames)
        if block.kind == "figure" or not block.reliable:
            block.box = content.paper or Box(*(round(side, 1) for side in box))
    return placed


def _text(rows: list[Row], typography: Typography, frames: Sequence[Box]) -> list[PlacedBlock]:
    width = sorted(row[-1].right - row[0].left for row in rows)[len(rows) * 9 // 10]
    blocks: list[tuple[Block, list[Line]]] = []
    for are_rows, items in groupby(with_tables(rows), key=lambda item: isinstance(item[0], Line)):
        if are_rows:
            text_rows = cast(list[Row], list(items))
            for _, framed in groupby(text_rows, key=lambda row: any(map(row[0].is_in, frames))):
                blocks += text_blocks(list(framed), typography, width)
        else:
            tables = cast(list[Table], list(items))
            blocks += [(table_of(table), [line for row in table for cell in row for line in cell]) for table in tables]
    return [
        PlacedBlock(block, (round(lines[0].size), lines[0].face), hull(line.box for line in lines))
        for block, lines in blocks
        if block.text.strip()
    ]


def _with_fragments_joined(placed: list[PlacedBlock]) -> list[PlacedBlock]:
    """The rows around an unreadable formula are its parts. Alone, each would pass for a formula of its own."""
    whole: list[PlacedBlock] = []
    for one in placed:
        while whole and _are_one_formula(whole[-1], one):
            first = whole.pop()
            host = next((part.block for part in (first, one) if not _is_fragment(part.block)), None)
            block = replace(host, reliable=False) if host else Block("equation", UNREAD, reliable=False)
            block.text += f" {UNREAD}" * (UNREAD not in block.text)
            one = PlacedBlock(block, first.font, first.box.union(one.box))
        whole.append(one)
    return whole


def _are_one_formula(first: PlacedBlock, second: PlacedBlock) -> bool:
    if first.block.reliable and second.block.reliable:
        return False
    are_fragments = [_is_fragment(part.block) for part in (first, second)]
    gap = 4 if all(are_fragments) else -1
    is_level = first.box.bottom - gap < second.box.top and second.box.bottom - gap < first.box.top
    return any(are_fragments) and is_level and first.box.touches(second.box, 30)


def _is_fragment(block: Block) -> bool:
    words = _WORD.findall(FORMULA.sub("", block.text).replace(UNREAD, ""))
    return len(words) < 3 and block.kind != "heading" and not _NUMBERED.match(block.text)


def _place_of(box: Box, placed: Sequence[PlacedBlock]) -> int:
    """Before the first block under it in its column, or else after the last one over it."""
    middle = (box.top + box.bottom) / 2
    in_column = [at for at, (*_, other) in enumerate(placed) if other.left < box.right and box.left < other.right]
    above = [at for at in in_column if placed[at].box.top > middle]
    start = above[-1] + 1 if above else 0
    # A short line, such as an item's number, may stand over it or beside it and not reach its column.
    later = (
        at
        for at in range(start, len(placed))
        if placed[at].box.top < middle
        and (above or at in in_column or not in_column or (at <= in_column[0] and placed[at].box.left < box.right))
    )
    return next(later, len(placed))
