"""The two jobs of a worker: reading the lines of some pages, and later laying them out."""

import pickle
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from yat.extract.document import Block
from yat.extract.pdf.file import open_pdf
from yat.extract.pdf.layout.blocks import Font, lay_out
from yat.extract.pdf.layout.edge_rows import EdgeRow, edge_rows
from yat.extract.pdf.layout.typography import Tally, Typography
from yat.extract.pdf.lines import Line
from yat.extract.pdf.scans import Look, look_at
from yat.extract.pdf.text_layer import read_lines

_TALLIED_PAGES = 150  # spread over a long book, they say as much about its type as all would


class Sheet(NamedTuple):
    """A page between the two jobs. Its lines stay pickled, since only the workers need them."""

    lines: bytes
    edges: list[EdgeRow]
    look: Look

    @classmethod
    def of(cls, lines: list[Line], look: Look) -> "Sheet":
        return cls(pickle.dumps(list(map(tuple, lines))), edge_rows(lines, scanned=look != "text"), look)


def read_sheets(path: Path, indexes: range) -> tuple[list[Sheet], Tally]:
    pdf, sheets, tally = open_pdf(path), [], Tally()
    stride = max(1, len(pdf) // _TALLIED_PAGES)
    # PDFium drops a font with the last page that uses it, so pages of text close together at the end.
    with ExitStack() as open_pages:
        for index in indexes:
            page = open_pages.enter_context(closing(pdf[index]))
            lines = read_lines(page)
            sheets.append(Sheet.of(lines, look_at(page, lines)))
            if index % stride == 0:
                tally.count(lines)
            if sheets[-1].look != "text":
                page.close()  # its picture is large
    return sheets, tally


def lay_out_sheet(lines: bytes, margins: set[Line], typography: Typography) -> list[tuple[Block, Font]]:
    return lay_out([Line._make(line) for line in pickle.loads(lines) if line not in margins], typography)
