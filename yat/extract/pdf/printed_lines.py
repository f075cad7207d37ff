"""Finds where the lines of a PDF's page stand, and the stretches of them that some cited texts cover."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium

from yat.extract.document import Box
from yat.extract.matching import cited_spans
from yat.extract.pdf.lines import HYPHEN_BREAK
from yat.extract.pdf.text.characters import read_characters
from yat.extract.pdf.text.glyph_names import forget_glyphs
from yat.text.cleaning import one_line

_OVERLAP = 0.3  # of a letter's height; a superscript shares more with its line
_WIDE_GAP = 1.5  # of a letter's height; more parts two columns or cells


class PrintedLine(NamedTuple):
    """In points, from the top left of the page as it is shown."""

    text: str
    x: float
    y: float
    width: float
    height: float


class PrintedPage(NamedTuple):
    width: float
    height: float
    lines: list[PrintedLine]  # in the order in which the PDF draws them
    marks: list[PrintedLine]


class _Glyph(NamedTuple):
    """On a line that runs up or down the paper, the boxes have their axes swapped."""

    place: int  # in the page's text
    room: Box  # as high as its font
    ink: Box
    is_sideways: bool


def read_printed_page(page: pdfium.PdfPage, number: int, cited: Sequence[str]) -> PrintedPage:
    text_page, paper, turns = page.get_textpage(), Box(*page.get_bbox()), page.get_rotation() // 90
    forget_glyphs()
    text, indexes = read_characters(text_page, number - 1, closely=True)
    glyphs = (_glyph(text_page, place, index) for place, index in enumerate(indexes) if not text[place].isspace())
    lines = list(_lines([glyph for glyph in glyphs if _turned(glyph.ink, glyph.is_sideways).touches(paper)]))

    def printed(part: list[_Glyph], box: Box) -> PrintedLine:
        words = one_line(text[part[0].place : part[-1].place + 1].replace(HYPHEN_BREAK, "-"))
        return PrintedLine(words, *_as_shown(_turned(box, part[0].is_sideways), paper, turns))

    spans, marks = cited_spans(text.replace(HYPHEN_BREAK, "-"), cited), []
    for line in lines:
        for start, end in spans:
            if part := [glyph for glyph in line if start <= glyph.place < end]:
                marks.append(printed(part, reduce(Box.union, (glyph.ink for glyph in part), _box(part, line))))
    width, height = page.get_size()
    return PrintedPage(width, height, [printed(line, _box(line, line)) for line in lines], marks)


def _glyph(text_page: pdfium.PdfTextPage, place: int, index: int) -> _Glyph:
    is_sideways = abs(math.sin(pdfium.raw.FPDFText_GetCharAngle(text_page.raw, index))) > 0.9
    room, ink = (_turned(Box(*text_page.get_charbox(index, loose=loose)), is_sideways) for loose in (True, False))
    return _Glyph(place, room, ink, is_sideways)


def _turned(box: Box, is_sideways: bool) -> Box:
    return Box(box.bottom, box.left, box.top, box.right) if is_sideways else box


def _lines(glyphs: list[_Glyph]) -> Iterator[list[_Glyph]]:
    start = 0
    for end in range(1, len(glyphs) + 1):
        if end == len(glyphs) or not any(_continues(last, glyphs[end]) for last in glyphs[max(start, end - 3) : end]):
            yield glyphs[start:end]
            start = end


def _continues(last: _Glyph, glyph: _Glyph) -> bool:
    one, other = last.room, glyph.room
    lower, higher = sorted((one.top - one.bottom, other.top - other.bottom))
    overlap = min(one.top, other.top) - max(one.bottom, other.bottom)
    gap = max(one.left, other.left) - min(one.right, other.right)
    return last.is_sideways == glyph.is_sideways and overlap >= _OVERLAP * lower and gap <= _WIDE_GAP * higher


def _box(part: list[_Glyph], line: list[_Glyph]) -> Box:
    """As high as most of the line, because a font for formulas claims several times the room that it takes."""
    left, right = min(glyph.room.left for glyph in part), max(glyph.room.right for glyph in part)
    return Box(left, median(glyph.room.bottom for glyph in line), right, median(glyph.room.top for glyph in line))


def _as_shown(box: Box, paper: Box, turns: int) -> tuple[float, float, float, float]:
    margins = box.left - paper.left, paper.top - box.top, paper.right - box.right, box.bottom - paper.bottom
    width, height = (box.right - box.left, box.top - box.bottom)[:: -1 if turns % 2 else 1]
    return round(margins[-turns], 2), round(margins[1 - turns], 2), round(width, 2), round(height, 2)
