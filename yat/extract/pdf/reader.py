"""Reads a PDF in two passes on all cores: first the lines, then, once the book's typography is known, the layout."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from concurrent.futures.process import BrokenProcessPool
from itertools import groupby, repeat
from pathlib import Path
from statistics import median_low

import pypdfium2 as pdfium

from yat.errors import YatError
from yat.extract.document import Document, Page
from yat.extract.extras import install_command
from yat.extract.pdf.file import count_pages, read_metadata
from yat.extract.pdf.layout.hyphens import rejoin_hyphens
from yat.extract.pdf.layout.page_numbers import find_numbers, page_labels
from yat.extract.pdf.layout.running_heads import find_margins
from yat.extract.pdf.layout.sections import from_headings, from_outline
from yat.extract.pdf.layout.typography import LARGE, TypeCounts, Typography
from yat.extract.pdf.ocr import read_scans
from yat.extract.pdf.ocr_lines import body_size, lines_of
from yat.extract.pdf.page_jobs import PageLines, lay_out_page, read_page_lines
from yat.extract.pdf.scans import scanned_pages
from yat.extract.pdf.workers import count_cores, worker_pool
from yat.text.cleaning import clean

MAX_PAGES = 20_000
_PAGES_PER_JOB = 48
_PAGES_PER_WORKER = 24  # fewer are read in less time than a process takes to start
_MAX_WORKERS = 12  # each takes some 60 MB
_LARGE_FILE_BYTES = 1_000_000
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


def read_pdf(path: Path, on_progress: Callable[[int, int], None], cache: Path | None = None) -> Document:
    """`cache` is a file of this source's own, in which OCR keeps what it has read."""
    workers = min(_MAX_WORKERS, count_cores())
    try:
        with worker_pool(workers) as pool:
            return _read(path, pool, workers, on_progress, cache)
    except (pdfium.PdfiumError, BrokenProcessPool) as error:
        if getattr(error, "err_code", None) in _LOCKED:
            raise YatError("it is locked with a password. Save a copy without one, and add that.") from None
        raise YatError("it is damaged, or not a PDF. Download or export it again.") from None


def _read(
    path: Path, pool: Executor, workers: int, on_progress: Callable[[int, int], None], cache: Path | None
) -> Document:
    # A worker starts with its first job, so those that a large file will need all start now.
    starters = workers if path.stat().st_size > _LARGE_FILE_BYTES else 1
    count = [pool.submit(count_pages, path) for _ in range(starters)].pop().result()
    if count > MAX_PAGES:
        raise YatError(f"it has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it.")
    step = min(_PAGES_PER_JOB, max(_PAGES_PER_WORKER, math.ceil(count / workers)))
    jobs = [range(start, min(count, start + step)) for start in range(0, count, step)]
    page_lines: list[PageLines] = []
    tally = TypeCounts()
    batches = pool.map(read_page_lines, repeat(path), jobs)
    metadata = pool.submit(read_metadata, path) if len(jobs) > 1 else None  # for the first worker to finish
    for batch, batch_tally in batches:
        page_lines += batch
        tally += batch_tally
        on_progress(len(page_lines), count)
    title, pdf_labels, outline = (metadata or pool.submit(read_metadata, path)).result()
    unread = _read_scanned_pages(path, page_lines, tally, on_progress, cache)

    typography = Typography.of(tally, has_outline=bool(outline))
    edges = [page.edges for page in page_lines]
    numbers = find_numbers(edges, LARGE * typography.body_size)
    margins = find_margins(edges, numbers, typography.body_size)
    laid_out = list(
        pool.map(lay_out_page, (page.lines for page in page_lines), margins, repeat(typography), chunksize=step)
    )
    pool.shutdown(wait=False)  # the workers end while the rest is done
    labels = page_labels(numbers, [clean(label) for label in pdf_labels])
    pages = [Page(index + 1, labels[index], [block for block, _ in page]) for index, page in enumerate(laid_out)]
    rejoin_hyphens(pages)
    if outline:
        sections = from_outline(outline, pages)
    else:
        sections = from_headings(pages, {id(block): font for page in laid_out for block, font in page})
    for index in unread:
        pages[index].role = "scanned"
    return Document(True, pages, sections, " ".join(clean(title).split()), [_unread_warning(unread)] if unread else [])


def _read_scanned_pages(
    path: Path, pages: list[PageLines], tally: TypeCounts, on_progress: Callable[[int, int], None], cache: Path | None
) -> list[int]:
    """Puts what OCR reads into `pages` and `tally`, and returns the indexes of the scans that are left unread."""
    scanned = scanned_pages([page.kind for page in pages])
    read = read_scans(path, scanned, on_progress, cache)
    unread = [index for index in scanned if index not in read]
    if unread and not read and all(page.kind != "text" for page in pages):
        raise YatError(f"it has no text, only pictures of pages. To read them by OCR, run: {install_command('ocr')}")
    sizes = [body_size(boxes) for boxes in read.values() if boxes]
    is_typeset = sum(page.kind == "text" for page in pages) >= len(sizes)
    book_size = tally.body_size() if is_typeset else median_low(sizes)
    for index in scanned:
        lines = lines_of(read.get(index, []), book_size)
        pages[index] = PageLines.of(lines, "print")
        tally.count(lines)
    return unread


def _unread_warning(indexes: list[int]) -> str:
    runs = [[index + 1 for _, index in run] for _, run in groupby(enumerate(indexes), lambda item: item[1] - item[0])]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    pages = f"pages {ranges} are scans, and were" if len(indexes) > 1 else f"page {ranges} is a scan, and was"
    return f"its {pages} not read. To read scans by OCR, run: {install_command('ocr')}"
