"""A line of text with its place and type: what PDFium and OCR both give, and what the layout works on."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

Face = Literal["plain", "bold", "italic", "mono"]
HYPHEN_BREAK = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
WIDE_GAP = 0.75  # of the type size: wider than a space, and narrower than the gap between columns or cells
SAME_ROW = 0.6  # of the type size: a superscript is raised by less, and the next line is lower by more

_FACES: dict[Face, re.Pattern[str]] = {
    "mono": re.compile(r"mono(?!type)|courier|consol|cm\w{0,2}tt|sftt|t1?xtt|typewriter|menlo|(?<!uni)code|nimbusmon"),
    "bold": re.compile(r"bold|cmbx|cmb\d|sfbx|sfsx|cmssbx|black|heavy|-medi(?!um)|demi"),
    "italic": re.compile(r"ital|obli|slant|cmti|cmsl|sfti|sfsl|-it$"),
}


class Line(NamedTuple):
    """Words up to the next wide gap, so that no line reaches across two columns or two cells."""

    text: str
    left: float
    right: float
    baseline: float  # rises towards the top of the page
    size: float
    face: Face  # "plain" unless the whole line is in one face
    stressed: tuple[tuple[int, int], ...] = ()  # the spans of `text` in italics or bold


Row = list[Line]  # lines side by side, from the left


@cache
def face_of(font: str) -> Face:
    name = font.rpartition("+")[2].lower()
    if "math" in name:
        return "plain"
    return next((face for face, pattern in _FACES.items() if pattern.search(name)), "plain")


def rows_of(lines: Sequence[Line]) -> list[Row]:
    """Groups lines that are in reading order."""
    rows: list[Row] = []
    for line in lines:
        last = rows[-1][-1] if rows else line
        size = max(last.size, line.size)
        if rows and abs(last.baseline - line.baseline) < SAME_ROW * size and line.left > last.right - size / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def joined(row: Row) -> Line:
    if len(row) == 1:
        return row[0]
    text, stressed = "", list[tuple[int, int]]()
    for line in row:
        text += " " if text else ""
        stressed += [(start + len(text), end + len(text)) for start, end in line.stressed]
        text += line.text
    main = max(row, key=lambda line: len(line.text))
    faces = {line.face for line in row if any(map(str.isalpha, line.text))} or {main.face}
    face = faces.pop() if len(faces) == 1 else "plain"
    return Line(text, row[0].left, row[-1].right, main.baseline, main.size, face, tuple(stressed))


def rows_from_top(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        if rows and rows[-1][0].baseline - line.baseline < SAME_ROW * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows
