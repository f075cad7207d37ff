"""Lines of text with their place and type, from PDFium. Runs in worker processes."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from yat.reading.tokens import STOP_WORDS

Face = Literal["plain", "bold", "italic", "mono"]
HYPHEN_BREAK = "\ufffe"  # PDFium's mark for a hyphen at the end of a line

_LINE = re.compile(f"[^\\s{HYPHEN_BREAK}][^\r\n{HYPHEN_BREAK}]*{HYPHEN_BREAK}?")
_WORD = re.compile(r"[^\W\d]\w*")
_LONGER_WORD = re.compile(r"[^\W\d]\w{2,}")
_FONT_NAME_BYTES = 128
_STRESSED = ("bold", "italic")
_FACES: dict[Face, re.Pattern[str]] = {
    "mono": re.compile(r"mono(?!type)|courier|consol|cm\w{0,2}tt|sftt|txtt|typewriter|menlo|code|nimbusmon"),
    "bold": re.compile(r"bold|cmbx|cmb\d|sfbx|sfsx|cmssbx|black|heavy|-medi(?!um)|demi"),
    "italic": re.compile(r"ital|obli|slant|cmti|cmsl|sfti|sfsl|-it$"),
}


class Line(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float  # rises towards the top of the page
    size: float
    face: Face  # "plain" unless the whole line is in one face
    stressed: tuple[tuple[int, int], ...] = ()  # the spans of `text` in italics or bold


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int


class Survey(NamedTuple):
    title: str
    labels: list[str]  # one for each page, empty where the PDF has none
    outline: list[Bookmark]


@cache
def face_of(font: str) -> Face:
    name = font.rpartition("+")[2].lower()
    if "math" in name:
        return "plain"
    return next((face for face, pattern in _FACES.items() if pattern.search(name)), "plain")


@cache
def _open(path: Path) -> pdfium.PdfDocument:
    """A worker serves one file, and opening it again for each job would load every font again."""
    return pdfium.PdfDocument(path)


def survey(path: Path) -> Survey:
    pdf = _open(path)
    outline = []
    for mark in pdf.get_toc():
        target = mark.get_dest()
        if target is not None and (index := target.get_index()) is not None and index < len(pdf):
            outline.append(Bookmark(mark.get_title(), mark.level + 1, index + 1))
    labels = [pdf.get_page_label(index) for index in range(len(pdf))]
    return Survey(pdf.get_metadata_value("Title"), labels, outline)


def read_lines(path: Path, indexes: range) -> list[list[Line]]:
    lines = []
    # PDFium drops a font with the last page that uses it, so the pages close together at the end.
    with ExitStack() as open_pages:
        for index in indexes:
            page = open_pages.enter_context(closing(_open(path)[index]))
            with closing(page.get_textpage()) as text_page:
                lines.append(list(_PageReader(text_page).lines()))
    return lines


class _PageReader:
    """Asks about a few characters of each line: a call for every character would take ten times as long."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self._page = text_page.raw
        self._text: str = text_page.get_text_range()
        self._aligned = len(self._text) == text_page.count_chars()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix = raw.FS_MATRIX()
        self._font = ctypes.create_string_buffer(_FONT_NAME_BYTES)
        self._faces: dict[bytes, Face] = {}

    def lines(self) -> Iterator[Line]:
        for match in _LINE.finditer(self._text):
            text, start = match[0].rstrip(), match.start()
            first, last = self._char(start), self._char(start + len(text) - 1)
            raw.FPDFText_GetCharOrigin(self._page, last, self._x, self._y)
            right = self._x.value
            raw.FPDFText_GetCharOrigin(self._page, first, self._x, self._y)
            raw.FPDFText_GetMatrix(self._page, first, self._matrix)
            size = raw.FPDFText_GetFontSize(self._page, first) * math.hypot(self._matrix.c, self._matrix.d)
            face, stressed = self._type(text, start, first, last)
            yield Line(text, self._x.value, right, self._y.value, round(size, 1), face, stressed)

    def _type(self, text: str, start: int, first: int, last: int) -> tuple[Face, tuple[tuple[int, int], ...]]:
        if self._run(first) == self._run(last):  # most lines are one run of text, and so one font
            face = self._face(first)
            return face, ((0, len(text)),) if face in _STRESSED else ()
        # A term has a longer word in it, so the short ones need a look only on a line that has some stress.
        telling = [word.start() for word in _LONGER_WORD.finditer(text) if word[0] not in STOP_WORDS]
        faces = {self._face(self._char(start + offset)) for offset in telling}
        if "plain" in faces and faces.isdisjoint(_STRESSED):
            return "plain", ()
        found = [(word.span(), self._face(self._char(start + word.start()))) for word in _WORD.finditer(text)]
        faces = {face for _, face in found} or {self._face(first)}
        stressed = tuple(span for span, face in found if face in _STRESSED)
        return (faces.pop() if len(faces) == 1 else "plain"), stressed

    def _run(self, char: int) -> bytes:
        """The address of the text object that holds a character."""
        return bytes(raw.FPDFText_GetTextObject(self._page, char))

    def _face(self, char: int) -> Face:
        self._font[0] = b"\0"
        raw.FPDFText_GetFontInfo(self._page, char, self._font, _FONT_NAME_BYTES, None)
        font = self._font.value
        if font not in self._faces:
            self._faces[font] = face_of(font.decode("latin-1"))
        return self._faces[font]

    def _char(self, offset: int) -> int:
        """PDFium counts the characters that it leaves out of the text, and counts the text in UTF-16."""
        if self._aligned:
            return offset
        units = len(self._text[:offset].encode("utf-16-le")) // 2
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._page, units))
