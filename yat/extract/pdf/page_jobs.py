"""The two jobs of a worker: reading the lines of some pages, and later laying them out."""

import pickle
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from yat.extract.document import Block
from yat.extract.pdf.file import open_pdf
from yat.extract.pdf.layout.blocks import Font, lay_out
from yat.extract.pdf.layout.edge_rows import EdgeRow, edge_rows
from yat.extract.pdf.layout.typography import TypeCounts, Typography
from yat.extract.pdf.lines import Line
from yat.extract.pdf.scans import PageKind, kind_of_page
from yat.extract.pdf.text_layer import read_lines

_TALLIED_PAGES = 150  # spread over a long book, they say as much about its type as all would


class PageLines(NamedTuple):
    """A page between the two jobs. Its lines stay pickled, since only the workers need them."""

    lines: bytes
    edges: list[EdgeRow]
    kind: PageKind

    @classmethod
    def of(cls, lines: list[Line], kind: PageKind) -> "PageLines":
        return cls(pickle.dumps(list(map(tuple, lines))), edge_rows(lines, scanned=kind != "text"), kind)


def read_page_lines(path: Path, indexes: range) -> tuple[list[PageLines], TypeCounts]:
    pdf, page_lines, tally = open_pdf(path), [], TypeCounts()
    stride = max(1, len(pdf) // _TALLIED_PAGES)
    # PDFium drops a font with the last page that uses it, so pages of text close together at the end.
    with ExitStack() as open_pages:
        for index in indexes:
            page = open_pages.enter_context(closing(pdf[index]))
            lines = read_lines(page)
            page_lines.append(PageLines.of(lines, kind_of_page(page, lines)))
            if index % stride == 0:
                tally.count(lines)
            if page_lines[-1].kind != "text":
                page.close()  # its picture is large
    return page_lines, tally


def lay_out_page(lines: bytes, margins: set[Line], typography: Typography) -> list[tuple[Block, Font]]:
    return lay_out([Line._make(line) for line in pickle.loads(lines) if line not in margins], typography)
