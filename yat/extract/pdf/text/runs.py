"""Cuts a page's text into runs, and asks PDFium where they stand and how they are set.

A run is a word, or one glyph of anything else.
"""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from statistics import median
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from yat.extract.maths.latex import LARGE_OPERATORS
from yat.extract.pdf.lines import HYPHEN_BREAK, Face, alphabet_of, face_of, is_maths_font
from yat.extract.pdf.text.characters import FONT_NAME_BYTES
from yat.extract.pdf.text.glyph_names import PIECE
from yat.text.formulas.symbols import symbols
from yat.text.tokens import UNSPACED

BRACKETS = frozenset("()[]{}|‖⟨⟩⌊⌋⌈⌉" + PIECE)
AXIS = 0.26  # of the type size: how far above the baseline a minus, a fraction's bar and a bracket's middle are

_WORD = re.compile(f"[^\\s{HYPHEN_BREAK}]+{HYPHEN_BREAK}?")
_LETTERS = f"[A-Za-zÀ-ÖØ-öø-ɏ\u0400-\u0dff{UNSPACED}\uac00-\ud7a3\ufb00-\ufdff\ufe70-\ufefc]"
_MARKS = "[\u0300-\u0337]"
_PLAIN_WORD = re.compile(f"{_LETTERS}{{3}}(?:{_LETTERS}|['’-](?={_LETTERS}))*+[.,;:?’”]*{HYPHEN_BREAK}?")
_PART = re.compile(f"(?:{_LETTERS}{_MARKS}*)+{HYPHEN_BREAK}?|.{_MARKS}*{HYPHEN_BREAK}?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff\ufb1d-\ufdff\ufe70-\ufefc]")
_NARROW_AND_WIDE = re.compile(r"(?:[il][a-emn-pu]|[a-emn-pu][il])[a-z]")
_SMALLEST_TYPE = 2.0  # points; a bitmap font states a size below this, whatever it prints
_LETTER_WIDTH = 0.47  # of the type size, on average
_ASCENDER = 0.58  # of the type size
_TALL = 1.15  # of the type size; an ordinary bracket is lower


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
    is_maths: bool = False  # the font is one for formulas
    alphabet: str = ""  # the LaTeX command for its letters, if they are not ordinary ones
    unnamed_font: int = 0  # its address, where its name says nothing about its face


@dataclass(slots=True, eq=False)
class Run:
    """Its place is that on the page once it is turned to read from the left."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style
    top: float
    bottom: float
    is_spaced: bool = False  # the PDF has a space before it
    is_tall: bool = False  # a large bracket or operator, or a fraction: centred on its line, and not standing on it
    latex: str = ""  # of a formula that was built from several runs

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


class Measurer:
    """Of the text that `read_characters` gives."""

    def __init__(self, text_page: pdfium.PdfTextPage, text: str, indexes: Sequence[int]) -> None:
        self._text_page, self._text, self._indexes = text_page, text, indexes
        self._x, self._y = (ctypes.c_double * 1)(), (ctypes.c_double * 1)()
        self._sides = (ctypes.c_float * 4)()  # left, top, right, bottom
        self._transform = (ctypes.c_float * 6)()
        self._font = ctypes.create_string_buffer(FONT_NAME_BYTES)
        # Arguments made ready once, since ctypes would make them anew for each call.
        self._page = ctypes.byref(text_page.raw.contents)
        results: list[Any] = [self._x, self._y, self._sides, self._transform, self._font]
        self._to_x, self._to_y, self._to_sides, self._to_transform, self._to_font = (
            ctypes.byref(result) for result in results
        )
        self._font_bytes = ctypes.c_ulong.from_param(FONT_NAME_BYTES)
        self._styles: dict[tuple[bytes | int, float, bytes], Style] = {}
        self._by_object: dict[int | None, Style] = {}
        self._quarter_turns, self.is_upright = 0, True

    def style(self, place: int) -> Style:
        character = self._indexes[place]
        if style := self._by_object.get(text_object := _text_object(self._page, character)):
            return style
        self._font[0] = b"\0"
        _font_info(self._page, character, self._to_font, self._font_bytes, None)
        _matrix(self._page, character, self._to_transform)
        name, unnamed = self._font.value, 0
        if _is_unnamed(name):
            unnamed = _font_of(ctypes.c_void_p(text_object)) or 0
        key = unnamed or name, _font_size(self._page, character), bytes(self._transform)[:16]  # without its place
        if (style := self._styles.get(key)) is None:
            a, b, c, d = self._transform[:4]
            size = abs(key[1] * (a * d - b * c)) / (math.hypot(a, b) or 1)  # a slant adds nothing
            angle, font = round(math.degrees(math.atan2(b, a))), name.decode("latin-1")
            style = Style(round(size, 1), face_of(font), angle, is_maths_font(font), alphabet_of(font), unnamed)
        self._styles[key] = self._by_object[text_object] = style
        return style

    def measure(self, start: int, end: int, style: Style) -> Run:
        _origin(self._page, self._indexes[start], self._to_x, self._to_y)
        _box(self._page, self._indexes[end - 1], self._to_sides)
        x, y, sides, text = self._x[0], self._y[0], self._sides, self._text
        if self.is_upright:
            left, right, baseline = x, sides[2], y
        elif not self._quarter_turns:
            left, right, baseline = -max(x, sides[2]), -min(x, sides[0]), y
        else:
            left, right, baseline = ((y, sides[1], -x), (-x, -sides[0], -y), (-y, -sides[3], x))[
                self._quarter_turns - 1
            ]
        top, bottom = baseline + 0.7 * style.size, baseline - 0.15 * style.size
        return Run(text[start:end], left, right, baseline, style, top, bottom, text[start - 1 : start] == " ")


class RunReader(Measurer):
    def __init__(self, text_page: pdfium.PdfTextPage, text: str, indexes: Sequence[int]) -> None:
        super().__init__(text_page, text, indexes)
        self._spans = list(self._words())
        angles: Counter[int] = Counter()
        if any(style.angle for style in self._styles.values()):
            for start, end, style in self._spans:
                angles[style.angle] += end - start
        self.angle = max(angles, key=angles.__getitem__, default=0)
        self._quarter_turns = round(self.angle / 90) % 4
        is_mirrored = not text.isascii() and len(_RIGHT_TO_LEFT.findall(text)) > len(text) / 3
        self.is_upright = not (self._quarter_turns or is_mirrored)

    def runs(self) -> list[Run]:
        if typewriters := self._unnamed_typewriters():
            self._spans = [
                (start, end, style._replace(face="mono") if style.unnamed_font in typewriters else style)
                for start, end, style in self._spans
            ]
        runs = [self.measure(*span) for span in self._spans]
        if any(style.size < _SMALLEST_TYPE for style in self._styles.values()):
            _measure_sizes([run for run in runs if run.style.size < _SMALLEST_TYPE])
        if self.is_upright:
            self._look_at_signs(runs)
        return runs

    def _look_at_signs(self, runs: list[Run]) -> None:
        usual = median(run.style.size for run in runs) if runs else 0
        for place, run in enumerate(runs):
            style = run.style
            if style.alphabet:
                run.text = "".join(symbols().get(f"{style.alphabet}{{{sign}}}", sign) for sign in run.text)
            if style.is_maths and run.text in ("φ", "ϕ"):  # fonts disagree on which is which, but only ϕ is tall
                top = self._text_page.get_charbox(self._indexes[self._spans[place][0]])[3]
                run.text = "ϕ" if top - run.baseline > _ASCENDER * style.size else "φ"
            if (run.text in BRACKETS or run.text in LARGE_OPERATORS or run.text == "√") and style.face != "mono":
                # Equation editors make a sign large by its type size.
                around = (other.style.size for other in runs[max(0, place - 4) : place + 5] if other.text[0].isalnum())
                if style.size > _TALL * (size := max([usual, *around])):
                    run.style = style._replace(size=size)
                self._measure_height(run, self._spans[place][0])

    def _words(self) -> Iterator[tuple[int, int, Style]]:
        page, indexes, text, styles = self._page, self._indexes, self._text, self._by_object
        for word in _WORD.finditer(text):
            start, end = word.span()
            first = _text_object(page, indexes[start])
            if first == _text_object(page, indexes[end - 1]):
                style = styles.get(first) or self.style(start)
                if style.face == "mono" or (not style.is_maths and _PLAIN_WORD.fullmatch(text, start, end)):
                    yield start, end, style
                    continue
                stretches = [(start, end)]
            else:
                drawn = groupby(range(start, end), key=lambda place: _text_object(page, indexes[place]))
                stretches = [(places[0], places[-1] + 1) for _, group in drawn if (places := list(group))]
            for start, end in stretches:
                style = self.style(start)
                yield from ((*part.span(), style) for part in _PART.finditer(text, start, end))

    def _unnamed_typewriters(self) -> set[int]:
        """The fonts in which a narrow letter takes as much room as a wide one."""
        is_mono: dict[int, bool] = {}
        for start, end, style in self._spans if any(style.unnamed_font for style in self._styles.values()) else ():
            is_untried = style.unnamed_font and style.unnamed_font not in is_mono
            if is_untried and (word := _NARROW_AND_WIDE.search(self._text, start, end)):
                first, second, third = (self.measure(at, at + 1, style).left for at in range(*word.span()))
                is_mono[style.unnamed_font] = math.isclose(second - first, third - second, rel_tol=0.03)
        return {font for font, found in is_mono.items() if found}

    def _measure_height(self, run: Run, place: int) -> None:
        """TeX hangs its large signs from their tops, so that their origins say nothing of their line."""
        _, bottom, _, top = self._text_page.get_charbox(self._indexes[place])
        size = run.style.size
        if top - bottom > _TALL * size or top < run.baseline + size / 3 or run.text not in BRACKETS:
            run.top, run.bottom, run.is_tall = top, bottom, True
            run.baseline = (top + bottom) / 2 - AXIS * size


@cache
def _is_unnamed(font: bytes) -> bool:
    """Bitmap fonts have no name, and printer drivers give them one such as "CIDFont+F2"."""
    return bool(re.fullmatch(rb"(?:\w+\+)?(?:[A-Z]{1,2}\d+)?", font))


def _measure_sizes(tiny: list[Run]) -> None:
    width = sum(abs(run.right - run.left) for run in tiny) / max(1, sum(len(run.text) for run in tiny))
    size = max(1, round(width / _LETTER_WIDTH))
    for run in tiny:
        run.style, run.top = run.style._replace(size=size), run.baseline + 0.7 * size
