"""Gives a PDF's page as it is printed: its picture, its lines and the marks over cited words."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, closing
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TypeVar

import pypdfium2 as pdfium

from yat.errors import YatError
from yat.extract.pdf.printed_lines import PrintedLine, PrintedPage, read_printed_page
from yat.extract.pdf.workers import worker_pool

__all__ = ["PICTURE_TYPE", "PagePrinter", "PrintedLine", "PrintedPage"]

PICTURE_TYPE = "image/jpeg"
_WIDTH, _GREATEST_HEIGHT = 1600, 6400  # pixels
_QUALITY = 88

Result = TypeVar("Result")


class PagePrinter:
    """Keeps one worker process between calls, since it is slow to start. Threads may share it. Pages count from 1."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running = ExitStack()
        self._worker: Executor | None = None

    def layout(self, path: Path, number: int, cited: Sequence[str]) -> PrintedPage:
        return self._run(path, number, partial(read_printed_page, number=number, cited=list(cited)))

    def picture(self, path: Path, number: int) -> bytes:
        return self._run(path, number, _draw)

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _stop(self) -> None:
        self._running.close()
        self._worker = None

    def _run(self, path: Path, number: int, job: Callable[[pdfium.PdfPage], Result]) -> Result:
        with self._lock:
            self._worker = self._worker or self._running.enter_context(worker_pool(1))
            try:
                return self._worker.submit(_on_page, path, number, job).result()
            except BrokenExecutor:
                self._stop()
                raise YatError(f"Page {number} could not be drawn, because the PDF reader stopped.") from None
            except (pdfium.PdfiumError, OSError, ValueError) as error:
                raise YatError(f"Page {number} could not be drawn ({error}).") from None


def _on_page(path: Path, number: int, job: Callable[[pdfium.PdfPage], Result]) -> Result:
    """Opens the file for each job, so that one that is deleted or replaced is never held."""
    with closing(pdfium.PdfDocument(path)) as pdf:
        if not 1 <= number <= len(pdf):
            raise ValueError("the file has no such page")
        return job(pdf[number - 1])


def _draw(page: pdfium.PdfPage) -> bytes:
    (width, height), picture = page.get_size(), BytesIO()
    scale = min((_WIDTH - 0.01) / width, _GREATEST_HEIGHT / height)  # PDFium rounds the size up
    # Without subsampling, coloured letters stay sharp.
    page.render(scale=scale, rev_byteorder=True).to_pil().save(picture, "JPEG", quality=_QUALITY, subsampling=0)
    return picture.getvalue()
