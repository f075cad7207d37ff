"""Opens a PDF in a worker process, and reads its title, page labels and outline."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium


class OutlineEntry(NamedTuple):
    title: str
    level: int
    page: int


class PdfMetadata(NamedTuple):
    title: str
    labels: list[str]  # one for each page, empty where the PDF has none
    outline: list[OutlineEntry]


@cache
def open_pdf(path: Path) -> pdfium.PdfDocument:
    """A worker serves one file, and opening it again for each job would load every font again."""
    return pdfium.PdfDocument(path)


def count_pages(path: Path) -> int:
    return len(open_pdf(path))


def read_metadata(path: Path) -> PdfMetadata:
    pdf = open_pdf(path)
    outline = []
    for mark in pdf.get_toc():
        target = mark.get_dest()
        if target is not None and (index := target.get_index()) is not None and index < len(pdf):
            outline.append(OutlineEntry(mark.get_title(), mark.level + 1, index + 1))
    labels = [pdf.get_page_label(index) for index in range(len(pdf))]
    return PdfMetadata(pdf.get_metadata_value("Title"), labels, outline)
