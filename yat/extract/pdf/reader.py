"""Reads a PDF in two passes on all cores: first its lines, then, once the book's typography is known, their layout.

A long book may be skimmed, so that it can be searched at once, and its pages then read closely as they are needed.
"""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from statistics import median_low
from typing import TypeVar

import pypdfium2 as pdfium

from yat.errors import YatError
from yat.extract.document import Document, Page, Section
from yat.extract.extras import install_command
from yat.extract.maths.marks import written
from yat.extract.pdf.file import count_pages, read_metadata
from yat.extract.pdf.layout.across_pages import mend_across_pages
from yat.extract.pdf.layout.page import Font, PageContent
from yat.extract.pdf.layout.page_numbers import Printed, find_numbers, page_labels
from yat.extract.pdf.layout.running_heads import find_margins
from yat.extract.pdf.layout.sections import from_headings, from_outline, start_at_headings
from yat.extract.pdf.layout.typography import LARGE, TypeCounts, Typography
from yat.extract.pdf.lines import Line
from yat.extract.pdf.ocr import read_scans
from yat.extract.pdf.ocr_lines import body_size, lines_of
from yat.extract.pdf.page_jobs import ReadPage, lay_out_page, read_pages
from yat.extract.pdf.scans import scanned_pages
from yat.extract.pdf.skim import SkimmedPage, block_of, skim_pages
from yat.extract.pdf.workers import count_cores, worker_pool
from yat.text.cleaning import clean, one_line
from yat.text.numerals import ranges_of

OnProgress = Callable[[int, int], None]
Read = TypeVar("Read", ReadPage, SkimmedPage)

MAX_PAGES = 20_000
LONG_BOOK = 400  # pages; fewer are read closely in a few seconds
_PAGES_PER_JOB = 48
_PAGES_PER_WORKER = 12  # fewer are read in less time than a process takes to start
_MAX_WORKERS = 12  # each takes some 60 MB
_LARGE_FILE_BYTES = 1_000_000
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


def read_pdf(path: Path, on_progress: OnProgress, cache: Path | None = None, *, may_skim: bool = False) -> Document:
    """`cache` is a file of this source's own, in which OCR keeps what it has read."""
    with _workers() as pool:
        # A worker starts with its first job, so those that a large file will need all start now.
        starters = _worker_count() if path.stat().st_size > _LARGE_FILE_BYTES else 1
        count = [pool.submit(count_pages, path) for _ in range(starters)].pop().result()
        if count > MAX_PAGES:
            raise YatError(f"it has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it.")
        metadata, unread = pool.submit(read_metadata, path), []
        skim, tally = _read(pool, skim_pages, path, range(count * (may_skim and count > LONG_BOOK)), on_progress)
        if skim and not scanned_pages([page.kind for page in skim]):  # what OCR reads is read once, with all the rest
            title, pdf_labels, outline = metadata.result()
            pool.shutdown(wait=False)  # the workers end while the rest is done
            pages, numbers, fonts = _skimmed(skim, Typography.of(tally, has_outline=bool(outline)))
        else:
            skim, (read, tally) = [], _read(pool, read_pages, path, range(count), on_progress)
            title, pdf_labels, outline = metadata.result()
            unread = _read_scanned_pages(path, read, tally, on_progress, cache)
            pages, numbers, fonts = _laid_out(pool, read, Typography.of(tally, has_outline=bool(outline)), 1)
            pool.shutdown(wait=False)
        for page, label in zip(pages, page_labels(numbers, [clean(label) for label in pdf_labels]), strict=True):
            page.label = label
        sections = from_outline(outline) if outline else from_headings(pages, fonts)
        if outline:
            start_at_headings(sections, pages)
    for index in unread:
        pages[index].role = "scanned"
    return Document(
        True, pages, sections, one_line(title), [_unread_warning(unread)] if unread else [], skimmed=bool(skim)
    )


def read_excerpts(path: Path, excerpts: list[range], sections: list[Section]) -> list[list[Page]]:
    """Reads some runs of pages of a skimmed book closely. `sections` are those that the skim found."""
    with _workers() as pool:
        found = []
        for numbers in excerpts:
            read, tally = _read(pool, read_pages, path, range(numbers.start - 1, numbers.stop - 1), lambda *_: None)
            pages, _, _ = _laid_out(pool, read, Typography.of(tally, has_outline=True), numbers.start)
            start_at_headings([replace(section) for section in sections], pages)
            found.append(pages)
        return found


def _worker_count() -> int:
    return min(_MAX_WORKERS, count_cores())


@contextmanager
def _workers() -> Iterator[Executor]:
    try:
        with worker_pool(_worker_count()) as pool:
            yield pool
    except (pdfium.PdfiumError, BrokenProcessPool) as error:
        if getattr(error, "err_code", None) in _LOCKED:
            raise YatError("it is locked with a password. Save a copy without one, and add that.") from None
        raise YatError("it is damaged, or not a PDF. Download or export it again.") from None


def _job_size(pages: int) -> int:
    return min(_PAGES_PER_JOB, max(_PAGES_PER_WORKER, math.ceil(pages / _worker_count())))


def _read(
    pool: Executor,
    job: Callable[[Path, range], tuple[list[Read], TypeCounts]],
    path: Path,
    indexes: range,
    on_progress: OnProgress,
) -> tuple[list[Read], TypeCounts]:
    step = _job_size(len(indexes))
    pages, tally = list[Read](), TypeCounts()
    jobs = [indexes[start : start + step] for start in range(0, len(indexes), step)]
    for batch, batch_tally in pool.map(job, repeat(path), jobs):
        pages += batch
        tally += batch_tally
        on_progress(len(pages), len(indexes))
    return pages, tally


def _skimmed(skim: list[SkimmedPage], typography: Typography) -> tuple[list[Page], dict[int, Printed], dict[int, Font]]:
    """As `_laid_out`."""
    edges, pages, fonts = [page.edges for page in skim], list[Page](), dict[int, Font]()
    numbers = find_numbers(edges, LARGE * typography.body_size)
    for page, margin in zip(skim, find_margins(edges, numbers, typography.body_size), strict=True):
        lines = [line for line in page.paragraphs if line.text and line not in margin]
        blocks = [block_of(line, typography) for line in lines]
        fonts.update((id(block), (round(line.size), line.face)) for block, line in zip(blocks, lines, strict=True))
        pages.append(Page(len(pages) + 1, "", blocks, running_heads=_heads(margin)))
    return pages, numbers, fonts


def _laid_out(
    pool: Executor, read: list[ReadPage], typography: Typography, first: int
) -> tuple[list[Page], dict[int, Printed], dict[int, Font]]:
    """The pages from number `first` on, the numbers printed on them, and each block's font by the block's `id`."""
    edges = [page.edges for page in read]
    numbers = find_numbers(edges, LARGE * typography.body_size)
    margins = find_margins(edges, numbers, typography.body_size)
    contents = (page.content for page in read)
    laid_out = list(pool.map(lay_out_page, contents, margins, repeat(typography), chunksize=_job_size(len(read))))
    pages = [
        Page(number, str(number), [placed.block for placed in page], running_heads=_heads(margin))
        for number, (page, margin) in enumerate(zip(laid_out, margins, strict=True), start=first)
    ]
    mend_across_pages(pages)
    return pages, numbers, {id(placed.block): placed.font for page in laid_out for placed in page}


def _heads(margin: set[Line]) -> list[str]:
    return [written(one_line(line.text)) for line in sorted(margin, key=lambda line: (-line.baseline, line.left))]


def _read_scanned_pages(
    path: Path, pages: list[ReadPage], tally: TypeCounts, on_progress: OnProgress, cache: Path | None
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
        pages[index] = ReadPage.of(PageContent(lines), "print")
        tally.count(lines)
    return unread


def _unread_warning(indexes: list[int]) -> str:
    runs = ranges_of(index + 1 for index in indexes)
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    pages = f"pages {ranges} are scans, and were" if len(indexes) > 1 else f"page {ranges} is a scan, and was"
    return f"its {pages} not read. To read scans by OCR, run: {install_command('ocr')}"
