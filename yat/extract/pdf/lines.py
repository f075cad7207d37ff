"""A line of text with its place and type: what PDFium and OCR both give, and what the layout works on."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from yat.extract.document import Box

Face = Literal["plain", "bold", "italic", "mono"]
HYPHEN_BREAK = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
WIDE_GAP = 0.75  # of the type size: wider than a space, and narrower than the gap between columns or cells
SAME_ROW = 0.6  # of the type size: a superscript is raised by less, and the next line is lower by more

_FACES: dict[Face, re.Pattern[str]] = {
    "mono": re.compile(r"mono(?!type)|courier|consol|cm\w{0,2}tt|sftt|t1?xtt|typewriter|menlo|(?<!uni)code|nimbusmon"),
    "bold": re.compile(r"bold|cmbx|cmb\d|sfbx|sfsx|cmssbx|black|heavy|-medi(?!um)|demi"),
    "italic": re.compile(r"ital|obli|slant|cmti|cmsl|sfti|sfsl|-it$"),
}
_MATHS_FONT = re.compile(
    r"math|cm(?:mi|b?sy|ex)|ms[ab]m|eu[fsre][mbx]|rsfs|stmary|esint|[tp]x(?:b?mi|b?sy|ex)|zplx|mt2?(?:mi|sy|ex)|boondox"
    r"|bbm|dsrom|bbold|mt-?extra|^(?:line|lcircle)w?10|^xy"
)
PICTURES = "pictures"  # the alphabet of a font whose letters print a board or a score
_ALPHABETS = {
    PICTURES: re.compile(r"skak|chess|musix|emmentaler"),
    r"\mathbb": re.compile(r"msbm|[tp]xb?syb|doublestruck|bbm|dsrom|bbold"),
    r"\mathfrak": re.compile(r"euf[mb]|frak"),
    r"\mathcal": re.compile(r"cmb?sy|[tp]xb?sys?$|mathsymbols|rsfs|eus[mb]|boondoxcal"),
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
    lead: int = 0  # how many characters at its start are in bold
    above: float = 0  # how much higher than its letters a formula in it reaches
    below: float = 0

    @property
    def box(self) -> Box:
        bottom, top = self.baseline - 0.25 * self.size - self.below, self.baseline + 0.8 * self.size + self.above
        return Box(self.left, bottom, self.right, top)

    def is_in(self, box: Box) -> bool:
        return (
            box.bottom < self.baseline + self.size / 4 < box.top and box.left < (self.left + self.right) / 2 < box.right
        )


Row = list[Line]  # lines side by side, from the left


@cache
def face_of(font: str) -> Face:
    name = font.rpartition("+")[2].lower()
    if "math" in name:
        return "plain"
    return next((face for face, pattern in _FACES.items() if pattern.search(name)), "plain")


@cache
def is_maths_font(font: str) -> bool:
    return bool(_MATHS_FONT.search(font.rpartition("+")[2].lower()))


@cache
def alphabet_of(font: str) -> str:
    """The LaTeX command for a font in which R is ℝ or ℛ."""
    name = font.rpartition("+")[2].lower()
    return next((command for command, pattern in _ALPHABETS.items() if pattern.search(name)), "")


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
    text, stressed, lead = "", list[tuple[int, int]](), 0
    for line in row:
        lead = len(text) + bool(text) + line.lead if line.lead and lead == len(text) else lead
        text += " " if text else ""
        stressed += [(start + len(text), end + len(text)) for start, end in line.stressed]
        text += line.text
    main = max(row, key=lambda line: len(line.text))
    faces = {line.face for line in row if any(map(str.isalpha, line.text))} or {line.face for line in row}
    face = faces.pop() if len(faces) == 1 else "plain"
    reach = max(line.above for line in row), max(line.below for line in row)
    return Line(text, row[0].left, row[-1].right, main.baseline, main.size, face, tuple(stressed), lead, *reach)


def rows_from_top(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        if rows and rows[-1][0].baseline - line.baseline < SAME_ROW * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows
