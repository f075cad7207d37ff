"""Gathers a page's runs into lines, in the order in which the PDF draws them."""

import re
from collections.abc import Sequence

from yat.extract.document import Box
from yat.extract.pdf.lines import HYPHEN_BREAK, SAME_ROW, WIDE_GAP, Line
from yat.extract.pdf.maths.spans import with_formulas
from yat.extract.pdf.text.runs import Run

_SPACE = 0.15  # of the type size: the narrowest gap that parts two words
_TOO_CLOSE = 0.9  # of the type size: no two lines of text are set so close, so these are parts of a formula
_WATERMARK_SIZE = 30  # points; slanting text this large lies across the page, and is no part of it
_LETTER = re.compile(r"[^\W\d_]")
_STRESSED = ("bold", "italic")


def lines_of(runs: list[Run], angle: int, walls: Sequence[Box] = (), bars: Sequence[Box] = ()) -> list[Line]:
    """`walls` part the cells of tables. `bars` are the short rules that no formula has explained."""
    rows: list[list[Run]] = []
    right = baseline = size = 0.0
    for place, run in enumerate(runs):
        run_size = run.style.size
        if run_size >= _WATERMARK_SIZE and 15 < run.style.angle % 90 < 75:
            continue
        gap, rise, reach = run.left - right, run.baseline - baseline, max(size, run_size)
        if not rows or gap >= WIDE_GAP * reach or (walls and _is_walled_off(rows[-1][-1], run, walls)):
            is_same_line = False
        elif abs(rise) < SAME_ROW * reach and gap > -reach:
            is_same_line = True
        else:
            is_same_line = (run.is_spaced and run.style.angle != angle) or _is_stacked_in(rows[-1], run, rise, reach)
        if is_same_line:
            run.is_spaced = gap > _SPACE * reach or (run.is_spaced and (gap > _SPACE * reach / 2 or abs(rise) < 0.1))
            if _is_same_word(last := rows[-1][-1], run):
                last.text, last.right = last.text + run.text, run.right
            else:
                rows[-1].append(run)
            right = max(right, run.right)
        else:
            # A line may open with the small numbers of an isotope.
            main = next((other for other in runs[place + 1 : place + 7] if _follows_script(other, run)), run)
            run.is_spaced, right, baseline, size = False, run.right, main.baseline, main.style.size
            rows.append([run])
        if run_size >= size * 0.95 and is_same_line and abs(rise) < SAME_ROW * reach:
            baseline, size = run.baseline, run_size
    return [line for row in rows if (line := _line(with_formulas(row, bars))).text]


def _follows_script(run: Run, script: Run) -> bool:
    size = run.style.size
    is_near = 0 < run.left - script.left < 2 * size and abs(run.baseline - script.baseline) < SAME_ROW * size
    return is_near and script.style.size < 0.9 * size < 1.6 * script.style.size


def _is_same_word(last: Run, run: Run) -> bool:
    """Some programs draw each letter by itself."""
    if run.is_spaced or run.style != last.style or run.style.is_maths or run.latex or last.latex:
        return False
    return last.text[-1].isalpha() and run.text[0].isalpha() and abs(run.baseline - last.baseline) < 0.1


def _is_walled_off(before: Run, run: Run, walls: Sequence[Box]) -> bool:
    return any(before.middle < wall.left < run.middle and wall.bottom < run.baseline < wall.top for wall in walls)


def _is_stacked_in(row: list[Run], run: Run, rise: float, size: float) -> bool:
    """A script under another, or on a tall bracket, or any other sign that cannot open a line of its own."""
    if run.left < row[0].left - size:
        return False
    on_tall = (other for other in row[-8:] if other.is_tall and 0 < run.left - other.middle < 4 * size)
    if run.style.size < 0.9 * size and any(other.bottom - size / 2 < run.baseline < other.top for other in on_tall):
        return True
    return abs(rise) < _TOO_CLOSE * min(size, 1.5 * run.style.size)


def _line(runs: list[Run]) -> Line:
    text, stressed, faces, best = "", list[tuple[int, int]](), set(), (False, 0.0)
    lead, is_leading = 0, True
    main = runs[0]
    for run in runs:
        text += " " * bool(run.is_spaced and text)
        face, has_letters = run.style.face, not run.latex and bool(_LETTER.search(run.text))
        if face in _STRESSED and not run.latex:
            stressed.append((len(text), len(text) + len(run.text)))
        if has_letters and not (face == "bold" and len(run.text) == 1):  # which is a vector
            faces.add(face)
        # The line has the largest size that a real word has: not that of an index, a bullet or a large operator.
        if (rank := (has_letters and len(run.text) > 2, run.style.size)) > best:
            best, main = rank, run
        text += run.text
        # A title may hold a formula, but one after a bold number is an exercise.
        if is_leading := is_leading and (face == "bold" or bool(run.latex and "bold" in faces)):
            lead = len(text) if face == "bold" else lead
    faces = faces or {"plain" if run.latex else run.style.face for run in runs}
    return Line(
        text[:-1].replace(HYPHEN_BREAK, "-") + text[-1:],
        min(run.left for run in runs),
        max(max(run.left, run.right) for run in runs),
        main.baseline,
        main.style.size,
        faces.pop() if len(faces) == 1 else "plain",
        tuple(stressed),
        lead,
        max(0, max(run.top for run in runs) - main.baseline - 0.8 * main.style.size),
        max(0, main.baseline - min(run.bottom for run in runs) - 0.25 * main.style.size),
    )
