"""Reads a PDF. PDFium works in other processes: it is not thread-safe, and a crash then costs one file."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from functools import partial
from pathlib import Path

import pypdfium2 as pdfium

from yat.errors import YatError
from yat.reading import pdf_sections
from yat.reading.document import Document, Page, clean
from yat.reading.pdf_layout import Typography, lay_out
from yat.reading.pdf_lines import Face, Line, read_lines, survey
from yat.reading.pdf_margins import strip_margins

MAX_PAGES = 20_000
_PAGES_PER_JOB = 48
_MAX_WORKERS = 8
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


def read_pdf(path: Path, on_progress: Callable[[int, int], None], cache: Path | None = None) -> Document:
    workers = min(_MAX_WORKERS, os.cpu_count() or 1)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_follow_parent)
    try:
        return _read(path, pool, on_progress)
    except (pdfium.PdfiumError, BrokenProcessPool) as error:
        if getattr(error, "err_code", None) in _LOCKED:
            raise YatError("it is locked with a password. Save a copy without one, and add that.") from None
        raise YatError("it is damaged, or not a PDF. Download or export it again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _read(path: Path, pool: Executor, on_progress: Callable[[int, int], None]) -> Document:
    title, pdf_labels, outline = pool.submit(survey, path).result()
    count = len(pdf_labels)
    if count > MAX_PAGES:
        raise YatError(f"it has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it.")
    heading_fonts = None if outline else pool.submit(_heading_fonts, path, count)
    jobs = [range(start, min(count, start + _PAGES_PER_JOB)) for start in range(0, count, _PAGES_PER_JOB)]
    lines: list[list[Line]] = []
    for batch in pool.map(partial(read_lines, path), jobs):
        lines += batch
        on_progress(len(lines), count)
    if not any(lines):
        raise YatError("it has no text, only pictures of pages. Run it through OCR first, and add the result.")

    typography = Typography.of(lines)
    if heading_fonts:
        typography = replace(typography, heading_fonts=heading_fonts.result())
    labels = strip_margins(lines, [clean(label) for label in pdf_labels], typography.body_size)
    laid_out = [lay_out(page, typography) for page in lines]
    pages = [Page(index + 1, labels[index], [block for block, _ in page]) for index, page in enumerate(laid_out)]
    if outline:
        sections = pdf_sections.from_outline(outline, pages)
    else:
        sections = pdf_sections.from_headings(pages, [[line for _, line in page] for page in laid_out])
    return Document(True, pages, sections, " ".join(clean(title).split()))


def _heading_fonts(path: Path, count: int) -> frozenset[tuple[float, Face]]:
    from yat.reading.pdf_details import sample_heading_fonts  # a PDF with an outline never needs pdfplumber

    return sample_heading_fonts(path, count)


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
