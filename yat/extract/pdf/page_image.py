"""Draws a page of a PDF as a PNG."""

from concurrent.futures import BrokenExecutor
from io import BytesIO
from pathlib import Path

import pypdfium2 as pdfium

from yat.errors import YatError
from yat.extract.pdf.file import open_pdf
from yat.extract.pdf.workers import worker_pool

_PIXELS = 1600  # on the longer side


def picture_of(path: Path, page: int) -> bytes:
    """A PNG of the physical page, from 1."""
    try:
        with worker_pool(1) as pool:
            return pool.submit(_draw, path, page).result()
    except (BrokenExecutor, pdfium.PdfiumError, OSError) as error:
        raise YatError(f"That page could not be drawn ({error}), so here is its text.") from None


def _draw(path: Path, number: int) -> bytes:
    page, picture = open_pdf(path)[number - 1], BytesIO()
    page.render(scale=_PIXELS / max(page.get_size())).to_pil().save(picture, "PNG", compress_level=1)
    return picture.getvalue()
