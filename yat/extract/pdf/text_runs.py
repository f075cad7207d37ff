"""Cuts a page's text into runs, which have one style and no wide gap, and asks PDFium where they stand.

A call for every word would double the time that a book takes, so words are looked at only where a line calls for it.
"""

import ctypes
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from yat.extract.pdf.lines import HYPHEN_BREAK, WIDE_GAP, Face, face_of

_LINE = re.compile(f"[^\\s{HYPHEN_BREAK}](?:[^\r\n{HYPHEN_BREAK}]*[^\\s{HYPHEN_BREAK}])?{HYPHEN_BREAK}?")
_WORD = re.compile(r"[^\s—]+—?|—")
_WORD_OR_DIGIT = re.compile(r"[^\s—0-9]+—?|[0-9—]")  # any digit may be an exponent
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff\ufb1d-\ufdff\ufe70-\ufefc]")
_NARROW_AND_WIDE = re.compile(r"(?:[il][a-emn-pu]|[a-emn-pu][il])[a-z]")
_FONT_NAME_BYTES = 128
_SMALLEST_TYPE = 2.0  # points; a bitmap font states a size below this, whatever it prints
_LETTER_WIDTH = 0.47  # of the type size, on average
_TIGHT = 0.4  # the same, in tight text
_MONO_WIDTH = 0.602  # the same, at most, in a typewriter face
_WIDTH_VARIES = 1.06  # with the letters of a run, and with justification
_ROW_REACH = 3  # runs; next to a row with a wide gap, even a run that looks tight may have one


def _unchecked(function: Any, result: Any = ctypes.c_int) -> Any:
    """The same function without ctypes' conversion of arguments, which takes longer than PDFium's work."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result))


_origin = _unchecked(raw.FPDFText_GetCharOrigin)
_box = _unchecked(raw.FPDFText_GetLooseCharBox)
_text_object = _unchecked(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_font_of = _unchecked(raw.FPDFTextObj_GetFont, ctypes.c_void_p)
_font_size = _unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_font_info = _unchecked(raw.FPDFText_GetFontInfo)
_matrix = _unchecked(raw.FPDFText_GetMatrix)


class Style(NamedTuple):
    size: float
    face: Face
    angle: int  # of the baseline, in degrees
    unnamed_font: int = 0  # its address, where its name says nothing about its face


# Its start and end in the text, its left, right and baseline once the page is turned to read from the left, its style.
TextRun = tuple[int, int, float, float, float, Style]


class RunReader:
    def __init__(self, text_page: pdfium.PdfTextPage, text: str, indexes: Sequence[int]) -> None:
        self._text, self._indexes = text, indexes
        self._x, self._y = (ctypes.c_double * 1)(), (ctypes.c_double * 1)()
        self._sides = (ctypes.c_float * 4)()  # left, top, right, bottom
        self._transform = (ctypes.c_float * 6)()
        self._font = ctypes.create_string_buffer(_FONT_NAME_BYTES)
        # Arguments made ready once, since ctypes would make them anew for each call.
        self._page = ctypes.byref(text_page.raw.contents)
        results: list[Any] = [self._x, self._y, self._sides, self._transform, self._font]
        self._to_x, self._to_y, self._to_sides, self._to_transform, self._to_font = (
            ctypes.byref(result) for result in results
        )
        self._font_bytes = ctypes.c_ulong.from_param(_FONT_NAME_BYTES)
        self._styles: dict[tuple[bytes | int, float, bytes], Style] = {}
        self._spans = [(start, end, self._style(inside)) for start, end, inside in self._one_style_spans()]
        angles: Counter[int] = Counter()
        if any(style.angle for style in self._styles.values()):
            for start, end, style in self._spans:
                angles[style.angle] += end - start
        self.angle = max(angles, key=angles.__getitem__, default=0)
        self._quarter_turns = round(self.angle / 90) % 4
        self._is_mirrored = not text.isascii() and len(_RIGHT_TO_LEFT.findall(text)) > len(text) / 3

    def runs(self) -> list[TextRun]:
        if typewriters := self._unnamed_typewriters():
            self._spans = [
                (start, end, style._replace(face="mono") if style.unnamed_font in typewriters else style)
                for start, end, style in self._spans
            ]
        runs = [self._measure(*span) for span in self._spans]
        if any(style.size < _SMALLEST_TYPE for style in self._styles.values()):
            runs = _with_measured_sizes(runs)
        pending = _loose(runs)
        parts: dict[int, list[TextRun]] = {}
        while pending:
            place = pending.pop()
            if place not in parts and " " in self._text[runs[place][0] : runs[place][1]]:
                parts[place] = self._split_at_gaps(runs[place])
                if len(parts[place]) > 1 and runs[place][5].face != "mono":  # whose width tells exactly
                    pending += range(max(0, place - _ROW_REACH), min(len(runs), place + _ROW_REACH + 1))
        for place in sorted(parts, reverse=True):
            runs[place : place + 1] = parts[place]
        return runs

    def _one_style_spans(self) -> Iterator[tuple[int, int, int]]:
        """The stretches that one text object draws, each with PDFium's index of a character in it."""
        page, indexes, text = self._page, self._indexes, self._text
        for line in _LINE.finditer(text):
            start, end = line.span()
            last = _text_object(page, indexes[end - 1])
            if _text_object(page, indexes[start]) == last:
                yield start, end, indexes[start]
                continue
            current, inside, stop = -1, 0, start
            for word in _WORD_OR_DIGIT.finditer(text, start, end):
                first, after = word.span()
                middle = indexes[(first + after - 1) // 2]  # clear of brackets and quotes
                if (text_object := _text_object(page, middle)) != current:
                    if stop > start:
                        yield start, stop, inside
                    start, current, inside = first, text_object, middle
                    if current == last:
                        break
                stop = after
            yield start, end, inside

    def _style(self, character: int) -> Style:
        self._font[0] = b"\0"
        _font_info(self._page, character, self._to_font, self._font_bytes, None)
        _matrix(self._page, character, self._to_transform)
        name, unnamed = self._font.value, 0
        if _is_unnamed(name):
            unnamed = _font_of(ctypes.c_void_p(_text_object(self._page, character))) or 0
        key = unnamed or name, _font_size(self._page, character), bytes(self._transform)[:16]  # without its place
        if (style := self._styles.get(key)) is None:
            a, b, c, d = self._transform[:4]
            size = abs(key[1] * (a * d - b * c)) / (math.hypot(a, b) or 1)  # a slant adds nothing
            angle = round(math.degrees(math.atan2(b, a)))
            style = self._styles[key] = Style(round(size, 1), face_of(name.decode("latin-1")), angle, unnamed)
        return style

    def _unnamed_typewriters(self) -> set[int]:
        """The fonts in which a narrow letter takes as much room as a wide one."""
        is_mono: dict[int, bool] = {}
        for start, end, style in self._spans:
            is_untried = style.unnamed_font and style.unnamed_font not in is_mono
            if is_untried and (word := _NARROW_AND_WIDE.search(self._text, start, end)):
                first, second, third = (self._measure(at, at + 1, style)[2] for at in range(*word.span()))
                is_mono[style.unnamed_font] = math.isclose(second - first, third - second, rel_tol=0.03)
        return {font for font, found in is_mono.items() if found}

    def _measure(self, start: int, end: int, style: Style) -> TextRun:
        x, y, sides = self._x, self._y, self._sides
        _origin(self._page, self._indexes[start], self._to_x, self._to_y)
        _box(self._page, self._indexes[end - 1], self._to_sides)
        if not self._quarter_turns:
            if self._is_mirrored:
                return start, end, -max(x[0], sides[2]), -min(x[0], sides[0]), y[0], style
            return start, end, x[0], sides[2], y[0], style
        if self._quarter_turns == 1:
            return start, end, y[0], sides[1], -x[0], style
        if self._quarter_turns == 2:
            return start, end, -x[0], -sides[0], -y[0], style
        return start, end, -y[0], -sides[3], x[0], style

    def _split_at_gaps(self, run: TextRun) -> list[TextRun]:
        start, end, left, right, baseline, style = run
        parts: list[TextRun] = []
        before = None
        narrowest = _TIGHT * style.size
        for match in _WORD.finditer(self._text, start, end):
            word = self._measure(*match.span(), style)
            if before and word[2] - before[3] > WIDE_GAP * style.size:
                parts.append((start, before[1], left, before[3], baseline, style))
                start, left = word[0], word[2]
            if right - word[3] < (end - word[1]) * narrowest + style.size / 3:
                break  # the rest is too tight to hold a gap
            before = word
        return [*parts, (start, end, left, right, baseline, style)]


@cache
def _is_unnamed(font: bytes) -> bool:
    """Bitmap fonts have no name, and printer drivers give them one such as "CIDFont+F2"."""
    return bool(re.fullmatch(rb"(?:\w+\+)?(?:[A-Z]{1,2}\d+)?", font))


def _loose(runs: list[TextRun]) -> list[int]:
    """The places of the runs that are wider than their letters explain."""
    widths = defaultdict(list)
    for start, end, left, right, _, style in runs:
        if end - start > 10 or style.face == "mono":
            widths[style].append((right - left) / (end - start))
    usual = {
        style: min(*found, _MONO_WIDTH * style.size)
        if style.face == "mono"
        else _WIDTH_VARIES * min(sorted(found)[len(found) // 2], _LETTER_WIDTH * style.size)
        for style, found in widths.items()
    }
    return [
        place
        for place, (start, end, left, right, _, style) in enumerate(runs)
        if right - left > (end - start) * usual.get(style, style.size / 2) + style.size / 2
    ]


def _with_measured_sizes(runs: list[TextRun]) -> list[TextRun]:
    tiny = [run for run in runs if run[5].size < _SMALLEST_TYPE]
    width = sum(abs(right - left) for _, _, left, right, _, _ in tiny) / sum(end - start for start, end, *_ in tiny)
    size = max(1, round(width / _LETTER_WIDTH))
    return [(*run[:5], run[5]._replace(size=size)) if run[5].size < _SMALLEST_TYPE else run for run in runs]
