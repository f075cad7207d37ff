"""Reads the ruled tables of one page as grids. It uses pdfplumber, which is too slow for a whole book."""

import io
import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import pdfplumber
import pypdfium2 as pdfium
from pdfplumber.page import Page
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from yat.text.cleaning import clean

Table = list[list[str]]

# pdfplumber is stricter than PDFium. Where it gives up, the text is still there, without these details.
_UNREADABLE = (MalformedPDFException, PdfminerException, pdfium.PdfiumError)
# The defaults glue words together and mix columns.
_TEXT_SETTINGS: dict[str, Any] = {"x_tolerance_ratio": 0.15, "use_text_flow": True}

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns about harmless oddities in most real files


@contextmanager
def _open_page(path: Path, index: int) -> Iterator[Page]:
    """pdfplumber walks every page of a file as it opens it, so it gets a file of this page alone."""
    excerpt = io.BytesIO()
    with closing(pdfium.PdfDocument(path)) as whole, closing(pdfium.PdfDocument.new()) as part:
        part.import_pages(whole, [index])
        part.save(excerpt)
    with pdfplumber.open(excerpt) as pdf:
        yield pdf.pages[0]


def read_tables(path: Path, page_number: int) -> list[Table]:
    found = []
    with suppress(*_UNREADABLE), _open_page(path, page_number - 1) as page:
        gridded = page.extract_tables({f"text_{key}": value for key, value in _TEXT_SETTINGS.items()})
        found = gridded or list(_between_rules(page))
    tables = [[[" ".join(clean(cell or "").split()) for cell in row] for row in table] for table in found]
    return [rows for rows in tables if _is_table(rows)]


def _between_rules(page: Page) -> Iterator[list[list[str | None]]]:
    """Books rule a table above, under its header and below, and part its columns by space alone."""
    rules = defaultdict(set)
    for edge in page.horizontal_edges:
        rules[round(edge["x0"]), round(edge["x1"])].add(round(edge["top"] / 2) * 2)
    for (left, right), heights in rules.items():
        if len(heights) >= 3:
            area = page.crop((left, min(heights), right + 1, max(heights)), strict=False)
            rows: list[list[str | None]] = []
            previous = None
            for word in area.extract_words(**_TEXT_SETTINGS):
                if not previous or word["x0"] < previous["x0"]:
                    rows.append([word["text"]])
                elif word["x0"] - previous["x1"] > 0.7 * previous["height"]:
                    rows[-1].append(word["text"])
                else:
                    rows[-1][-1] = f"{rows[-1][-1]} {word['text']}"
                previous = word
            if len({len(row) for row in rows}) == 1:
                yield rows


def _is_table(rows: Table) -> bool:
    """The boxes of a diagram look like a table too, but one that is mostly empty."""
    cells = [cell for row in rows for cell in row]
    return len(rows) > 1 and len(rows[0]) > 1 and sum(map(bool, cells)) > len(cells) / 2
