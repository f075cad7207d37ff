"""Draws a page of a PDF, or a part of one, as a PNG."""

from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from io import BytesIO
from pathlib import Path

import pypdfium2 as pdfium

from yat.errors import YatError
from yat.extract.document import Box
from yat.extract.pdf.file import open_pdf
from yat.extract.pdf.workers import worker_pool

_PIXELS = 1600  # on the page's longer side
_MARGIN = 3  # points around a part


def pictures_of_parts(path: Path, parts: Sequence[tuple[int, Box | None]]) -> list[bytes]:
    try:
        with worker_pool(1) as pool:
            return [job.result() for job in [pool.submit(_draw, path, *part) for part in parts]]
    except (BrokenExecutor, pdfium.PdfiumError, OSError, ValueError) as error:
        raise YatError(f"That page could not be drawn ({error}), so here is its text.") from None


def _draw(path: Path, number: int, box: Box | None) -> bytes:
    page, picture = open_pdf(path)[number - 1], BytesIO()
    paper = Box(*page.get_bbox())
    box = box or paper
    sides = box.left - paper.left, box.bottom - paper.bottom, paper.right - box.right, paper.top - box.top
    turns = page.get_rotation() // 90  # the sides are cut from the page as it is shown
    crop = tuple(max(0, side - _MARGIN) for side in sides[turns:] + sides[:turns])
    page.render(scale=_PIXELS / max(page.get_size()), crop=crop).to_pil().save(picture, "PNG", compress_level=1)
    return picture.getvalue()
