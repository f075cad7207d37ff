"""The two jobs of a worker: reading what is on some pages, and later laying them out."""

import pickle
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium

from yat.extract.document import Box
from yat.extract.pdf.file import open_pdf
from yat.extract.pdf.graphics import Graphics, read_graphics
from yat.extract.pdf.layout.captioned_figures import take_captioned
from yat.extract.pdf.layout.edge_rows import EdgeRow, edge_rows
from yat.extract.pdf.layout.figures import find_illustrations, with_bullets
from yat.extract.pdf.layout.page import PageContent, PlacedBlock, lay_out
from yat.extract.pdf.layout.ruled_tables import find_grids, table_in
from yat.extract.pdf.layout.typography import TypeCounts, Typography
from yat.extract.pdf.lines import PICTURES, Line
from yat.extract.pdf.maths.stacks import with_stacks
from yat.extract.pdf.scans import PageKind, kind_of_page
from yat.extract.pdf.text.characters import read_characters
from yat.extract.pdf.text.runs import RunReader
from yat.extract.pdf.text.text_layer import lines_of


class ReadPage(NamedTuple):
    """A page between the two jobs. Its content stays pickled, since only the workers need it."""

    content: bytes
    edges: list[EdgeRow]
    kind: PageKind

    @classmethod
    def of(cls, content: PageContent, kind: PageKind) -> "ReadPage":
        packed = pickle.dumps((list(map(tuple, content.lines)), *content[1:]))
        return cls(packed, edge_rows(content.lines, scanned=kind != "text"), kind)


def read_pages(path: Path, indexes: range) -> tuple[list[ReadPage], TypeCounts]:
    pdf, pages, tally = open_pdf(path), [], TypeCounts()
    # PDFium drops a font with the last page that uses it, so pages of text close together at the end.
    with ExitStack() as open_pages:
        for index in indexes:
            page = open_pages.enter_context(closing(pdf[index]))
            content, kind = _read_page(page, index)
            pages.append(ReadPage.of(content, kind))
            tally.count(content.lines)
            if kind != "text":
                page.close()  # its picture is large
    return pages, tally


def _read_page(page: pdfium.PdfPage, index: int) -> tuple[PageContent, PageKind]:
    with closing(page.get_textpage()) as text_page:
        reader = RunReader(text_page, *read_characters(text_page, index, closely=True))
        runs = reader.runs()
    graphics = read_graphics(page) if reader.is_upright else Graphics()
    graphics.drawings += [
        Box(run.left, run.bottom, run.right, run.top) for run in runs if run.style.alphabet == PICTURES
    ]
    runs = [run for run in runs if run.style.alphabet != PICTURES]
    grids = find_grids(graphics)
    in_grids = {rule for grid in grids for rule in grid.level}
    runs, bars = with_stacks(runs, [rule for rule in graphics.level_rules if rule not in in_grids])
    lines = lines_of(runs, reader.angle, [rule for grid in grids for rule in grid.upright], bars)
    kind, tables = kind_of_page(page, lines), []
    captioned, lines = take_captioned(graphics, with_bullets(lines, graphics), [grid.box for grid in grids])
    for grid in (grid for grid in grids if grid.level[0] in graphics.level_rules):
        inside = [line for line in lines if line.is_in(grid.box)]
        is_diagram = any(
            grid.box.touches(drawing) and grid.box.union(drawing) != drawing for drawing in graphics.drawings
        )
        if not is_diagram and (table := table_in(grid, inside)):
            tables.append((grid.box, table))
            lines = [line for line in lines if not line.is_in(grid.box)]
            graphics.leave_out(grid.box)
        else:
            graphics.drawings.append(grid.box)
    lines, figures, frames = find_illustrations(graphics, lines)
    return PageContent(
        lines, tables, captioned + figures, frames, None if reader.is_upright else Box(*page.get_bbox())
    ), kind


def lay_out_page(packed: bytes, margins: set[Line], typography: Typography) -> list[PlacedBlock]:
    lines, *rest = pickle.loads(packed)
    return lay_out(PageContent([Line._make(line) for line in lines if line not in margins], *rest), typography)
