"""Reads the lines of a page's text layer, in the order in which the PDF draws them."""

import re
from contextlib import closing

import pypdfium2 as pdfium

from yat.extract.pdf.glyphs import read_characters
from yat.extract.pdf.lines import HYPHEN_BREAK, SAME_ROW, WIDE_GAP, Line
from yat.extract.pdf.text_runs import RunReader, TextRun

_SPACE = 0.15  # of the type size: the narrowest gap that parts two words
_WATERMARK_SIZE = 30  # points; slanting text this large lies across the page, and is no part of it
_EXPONENT = re.compile(r"[−+-]?[0-9]+")
_RAISED = str.maketrans("0123456789−-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_LETTER = re.compile(r"[^\W\d_]")
_STRESSED = ("bold", "italic")


def read_lines(page: pdfium.PdfPage) -> list[Line]:
    with closing(page.get_textpage()) as text_page:
        text, indexes = read_characters(text_page)
        reader = RunReader(text_page, text, indexes)
        runs = reader.runs()
    lines: list[list[tuple[str, TextRun]]] = []  # each run with its text, and the space before it
    after, right, baseline, size = 0, 0.0, 0.0, 0.0
    for run in runs:
        start, end, left, run_right, height, (run_size, _, angle, _) = run
        if run_size >= _WATERMARK_SIZE and 15 < angle % 90 < 75:
            continue
        words, gap, rise = text[start:end], left - right, height - baseline
        reach = size if size > run_size else run_size
        is_near = bool(lines) and gap < WIDE_GAP * reach
        is_raised = is_near and run_size < size and size / 5 < rise < SAME_ROW * size and abs(gap) < size / 5
        if is_raised and _is_power(lines[-1][-1][0], words):
            words = words.translate(_RAISED)
        elif is_near and text[after:start] == " " and (abs(rise) < reach or angle != reader.angle):
            words = " " + words
        elif is_near and abs(rise) < SAME_ROW * reach and gap > -reach:  # PDFium ends a line where the baseline shifts
            if gap > _SPACE * reach:
                words = " " + words
        else:
            lines.append([])
            right, size = run_right, 0.0
        lines[-1].append((words, run))
        after = end
        if run_right > right:
            right = run_right
        if run_size >= size:
            baseline, size = height, run_size
    return list(map(_line, lines))


def _is_power(base: str, raised: str) -> bool:
    """Left level, the exponent of 10² would make it 102."""
    return (base[-1].isalnum() or base[-1] == ")") and bool(_EXPONENT.fullmatch(raised))


def _line(parts: list[tuple[str, TextRun]]) -> Line:
    text, (_, _, left, right, baseline, (size, face, _, _)) = parts[0]
    if len(parts) == 1:
        return Line(text, left, max(left, right), baseline, size, face, ((0, len(text)),) * (face in _STRESSED))
    text, stressed, faces, best = "", [], set(), (False, 0.0)
    for words, (_, _, run_left, run_right, run_baseline, (run_size, run_face, _, _)) in parts:
        if run_face in _STRESSED:
            stressed.append((len(text) + (words[0] == " "), len(text) + len(words)))
        if has_letters := bool(_LETTER.search(words)):
            faces.add(run_face)
        # The line has the largest size that a real word has: not that of an index, a bullet or a large operator.
        if (rank := (has_letters and len(words) > 2, run_size)) > best:
            best, baseline, size = rank, run_baseline, run_size
        text += words
        if run_right > right:
            right = run_right
        if run_left < left:
            left = run_left
    if faces:
        face = faces.pop() if len(faces) == 1 else "plain"
    return Line(text[:-1].replace(HYPHEN_BREAK, "-") + text[-1], left, right, baseline, size, face, tuple(stressed))
