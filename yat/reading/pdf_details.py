"""The slow, close look at single pages that pdfplumber gives: heading fonts and tables."""

import io
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pdfplumber
import pypdfium2 as pdfium
from pdfplumber.pdf import PDF

from yat.reading.document import clean
from yat.reading.pdf_lines import Face, face_of

Table = list[list[str]]

_SAMPLED_PAGES = 6
# The defaults glue words together and mix columns.
_TEXT_SETTINGS: dict[str, Any] = {"x_tolerance_ratio": 0.15, "use_text_flow": True}

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns about harmless oddities in most real files


@contextmanager
def _open_pages(path: Path, indexes: list[int]) -> Iterator[PDF]:
    """pdfplumber walks every page of a file as it opens it, so it gets a file of only these."""
    excerpt = io.BytesIO()
    with closing(pdfium.PdfDocument(path)) as whole, closing(pdfium.PdfDocument.new()) as part:
        part.import_pages(whole, indexes)
        part.save(excerpt)
    with pdfplumber.open(excerpt) as pdf:
        yield pdf


def sample_heading_fonts(path: Path, page_count: int) -> frozenset[tuple[float, Face]]:
    """Bold or large fonts, no smaller than the body's, that fill short lines by themselves."""
    characters: Counter[tuple[float, Face]] = Counter()
    short_lines: Counter[tuple[float, Face]] = Counter()
    indexes = sorted({page_count * (2 * step + 1) // (2 * _SAMPLED_PAGES) for step in range(_SAMPLED_PAGES)})
    with _open_pages(path, indexes) as pdf:
        for page in pdf.pages:
            for line in page.extract_text_lines(return_chars=True, **_TEXT_SETTINGS):
                fonts = Counter((round(char["size"]), face_of(str(char["fontname"]))) for char in line["chars"])
                characters.update(fonts)
                if len(fonts) == 1 and 3 <= len(line["text"]) <= 70:
                    short_lines.update(fonts.keys())
            page.close()
    if not characters:
        return frozenset()
    body = max(characters, key=characters.__getitem__)
    return frozenset(
        (size, face)
        for size, face in short_lines
        if (size, face) != body and face != "mono" and (size > body[0] + 1 or (size >= body[0] and face == "bold"))
    )


def read_tables(path: Path, page_number: int) -> list[Table]:
    with _open_pages(path, [page_number - 1]) as pdf:
        found = pdf.pages[0].extract_tables({f"text_{key}": value for key, value in _TEXT_SETTINGS.items()})
    tables = [[[" ".join(clean(cell or "").split()) for cell in row] for row in table] for table in found]
    # The boxes of a diagram look like a table too, but one that is mostly empty.
    return [
        rows
        for rows in tables
        if len(rows) > 1
        and len(rows[0]) > 1
        and sum(bool(c) for row in rows for c in row) > len(rows) * len(rows[0]) / 2
    ]
