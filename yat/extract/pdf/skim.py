"""Skims a page: it cuts the text into paragraphs by the lengths of its lines, and looks only at how each one opens.

That is enough to search a book and to find its sections, in a third of the time of a close reading. Formulas and
tables come out garbled, so nothing of a skim is ever shown.
"""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium

from yat.extract.document import Block, BlockKind, Look
from yat.extract.pdf.file import open_pdf
from yat.extract.pdf.layout.edge_rows import EdgeRow, edge_rows
from yat.extract.pdf.layout.typography import TypeCounts, Typography
from yat.extract.pdf.lines import HYPHEN_BREAK, Line
from yat.extract.pdf.scans import PageKind, kind_of_page
from yat.extract.pdf.text.characters import read_characters
from yat.extract.pdf.text.runs import Measurer
from yat.text.cleaning import clean

_LINE = re.compile(r"\S[^\r\n]*")
_OPENS_ITEM = re.compile(r"[•(\d]|[A-Za-z][.)] |(?:Ex|Prob|Fig|Tab|Sol|Auf|Abb|Bei)\w+ \d")
_HEAD_CHARS = 130  # a running head is one line
_FULL = 0.75  # of a long line's characters


class SkimmedPage(NamedTuple):
    paragraphs: list[Line]  # each with the place and the type of its first line
    edges: list[EdgeRow]
    kind: PageKind


def skim_pages(path: Path, indexes: range) -> tuple[list[SkimmedPage], TypeCounts]:
    pdf, skimmed, tally = open_pdf(path), [], TypeCounts()
    pages = [pdf[index] for index in indexes]  # PDFium drops a font with the last page that uses it
    for index, page in zip(indexes, pages, strict=True):
        with closing(page.get_textpage()) as text_page:
            paragraphs = list(_paragraphs(text_page, index))
        tally.count(paragraphs, steps=False)
        skimmed.append(
            SkimmedPage(
                paragraphs,
                [row for row in edge_rows(paragraphs) if len(row.text) < _HEAD_CHARS],
                kind_of_page(page, paragraphs),
            )
        )
        if skimmed[-1].kind != "text":
            page.close()  # its picture is large
    return skimmed, tally


def _paragraphs(text_page: pdfium.PdfTextPage, index: int) -> Iterator[Line]:
    text, indexes = read_characters(text_page, index, closely=False)
    measurer, lines = Measurer(text_page, text, indexes), [line.span() for line in _LINE.finditer(text)]
    full = _FULL * sorted(end - start for start, end in lines)[len(lines) * 3 // 4] if lines else 0
    starts, last_style, is_open = [], None, False
    for place, (start, end) in enumerate(lines):
        is_edge = place < 2 or place == len(lines) - 1  # where a running head would be
        if is_edge or not is_open or _OPENS_ITEM.match(text, start):
            style = measurer.style(start)
            if is_edge or style.face != "mono" or style != last_style:
                starts.append((start, end, style))
            last_style = style
        is_open = end - start > full and bool(last_style and last_style.face != "mono")
    for (start, first_end, style), end in zip(
        starts, [*(start for start, _, _ in starts[1:]), len(text)], strict=False
    ):
        run, words = measurer.measure(start, first_end, style), text[start:end].replace(HYPHEN_BREAK, "").rstrip()
        words = words.replace("\r\n", "\n" if style.face == "mono" or ". . ." in words or "...." in words else " ")
        is_whole = style.face != "bold" or measurer.style((start + 2 * first_end - 1) // 3).face == "bold"
        lead = 0 if style.face != "bold" else len(words) if is_whole else len(words.partition(" ")[0])
        yield Line(
            clean(words), run.left, run.right, run.baseline, style.size, style.face if is_whole else "plain", (), lead
        )


def block_of(paragraph: Line, typography: Typography) -> Block:
    kind: BlockKind = "heading" if typography.is_heading(paragraph) else "code" if paragraph.face == "mono" else "prose"
    return Block(kind, paragraph.text, look=Look(paragraph.text[: paragraph.lead]))
