"""Puts a page's lines in reading order.

The order of drawing is kept unless the page contradicts it, since only it knows how a formula or a figure reads.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import groupby, pairwise
from statistics import median

from yat.extract.pdf.lines import SAME_ROW, Line

_COLUMN_WIDTH = 9  # type sizes; cells of a table and labels are narrower
_COLUMN_HEIGHT = 15  # type sizes; cells of a table are lower
_COLUMN_LINES = 3  # fewer lines side by side are no proof of columns
_COLUMN_WORDS = 3  # in a typical line of a column
_FULL = 0.8  # of its column's width: a line of running text, justified or not
_SPANS = 0.55  # of the way to the next column: a ragged line, with a wide gutter
_NEXT_LINE = 1.8  # type sizes: the longest step to the next line of a paragraph
_FORMULA_HEIGHT = 4  # type sizes: a fraction or a matrix is drawn up and down within it
_FORMULA_PART = 15  # characters: a numerator or a limit is shorter


def in_reading_order(lines: list[Line]) -> list[Line]:
    if all(
        above.baseline > line.baseline + line.size / 2 and line.left < above.right for above, line in pairwise(lines)
    ):
        return lines
    if leap := _leap_to_next_column(lines):
        return in_reading_order(lines[:leap]) + in_reading_order(lines[leap:])
    for gutter in _gutters(lines):
        bands = [(_are_columns(band, gutter), band) for band in _bands(lines, gutter)]
        drawn = {id(line): place for place, line in enumerate(lines)}
        columns = (sorted(band, key=lambda line: drawn[id(line)]) for are_columns, band in bands if are_columns)
        if all(_is_drawn_in_order(band, gutter) for band in columns):
            continue
        ordered = []
        for are_columns, group in groupby(bands, key=lambda band: band[0]):
            members = sorted((line for _, band in group for line in band), key=lambda line: drawn[id(line)])
            if are_columns:
                ordered += in_reading_order([line for line in members if line.left < gutter])
                ordered += in_reading_order([line for line in members if line.left >= gutter])
            else:
                ordered += in_reading_order(members)
        return ordered
    return _top_down(lines)


def _leap_to_next_column(lines: list[Line]) -> int | None:
    """The place where drawing goes up and to the right, with the column behind it finished and the next not begun."""
    for place, (last, line) in enumerate(pairwise(lines), start=1):
        if line.left > last.right and line.baseline - last.baseline > _COLUMN_HEIGHT * line.size:
            edge, top, foot = line.left - 2 * line.size, line.baseline + line.size, last.baseline - last.size
            is_finished = all(later.left > edge or later.baseline < foot for later in lines[place:])
            if is_finished and all(earlier.left < edge or earlier.baseline > top for earlier in lines[:place]):
                return place
    return None


def _is_drawn_in_order(band: list[Line], gutter: float) -> bool:
    """All of the left column before the right one, and no paragraph before one that stands above it."""
    if any(before.left >= gutter > line.left for before, line in pairwise(band)):
        return False
    long = [line for line in band if len(line.text) >= _FORMULA_PART]
    return not any(
        line.baseline > before.baseline + line.size and line.left < before.right for before, line in pairwise(long)
    )


def _gutters(lines: list[Line]) -> list[float]:
    """Places just left of where several long lines start, with room for a column before them."""
    long = [line for line in lines if line.right - line.left > _COLUMN_WIDTH * line.size and line.face != "mono"]
    if len(long) < 2 * _COLUMN_LINES:
        return []
    first_end = sorted(line.right for line in long)[_COLUMN_LINES - 1]
    starts = sorted((line.left, line.size) for line in long if line.left > first_end)
    gutters: list[float] = []
    for (left, size), (later, _) in zip(starts, starts[_COLUMN_LINES - 1 :], strict=False):
        if later - left < 2 * size and (not gutters or left - gutters[-1] > size):
            gutters.append(left - size / 3)
    return gutters


def _bands(lines: list[Line], gutter: float) -> list[list[Line]]:
    """From the top: stretches of lines that cross the gutter, and stretches of lines that leave it clear."""
    crossing = sorted(-line.baseline for line in lines if line.left < gutter < line.right - line.size / 2)
    bands: dict[int, list[Line]] = {}
    for line in lines:
        slack = SAME_ROW * line.size
        above, level = bisect_left(crossing, -line.baseline - slack), bisect_right(crossing, -line.baseline + slack)
        bands.setdefault(2 * above + (level > above), []).append(line)
    return [part for place in sorted(bands) for part in _cut_at_spaces(bands[place], gutter)]


def _cut_at_spaces(band: list[Line], gutter: float) -> list[list[Line]]:
    """A table or a new article may leave the gutter clear by chance, but stands apart on both sides of it."""
    downwards = sorted(band, key=lambda line: -line.baseline)
    parts = [downwards[:1]]
    for above, line in pairwise(downwards):
        if above.baseline - line.baseline > _NEXT_LINE * line.size:
            parts.append([])
        parts[-1].append(line)
    if len(parts) == 1 or not any(_is_table(part, gutter) for part in parts):
        return [band]
    groups = groupby(parts, key=lambda part: _is_table(part, gutter))
    return [[line for part in group for line in part] for _, group in groups]


def _is_table(lines: list[Line], gutter: float) -> bool:
    sides = [line for line in lines if line.left < gutter], [line for line in lines if line.left >= gutter]
    are_cells = (median(line.right - line.left for line in side) < _COLUMN_WIDTH * side[0].size / 2 for side in sides)
    return min(map(len, sides)) >= _COLUMN_LINES and all(are_cells)


def _are_columns(band: list[Line], gutter: float) -> bool:
    """Both sides hold running text. In a table of two columns, most lines of one side stop short."""
    left = [line for line in band if line.left < gutter]
    right = [line for line in band if line.left >= gutter]
    if len(left) < _COLUMN_LINES or len(right) < 2 or any(line.right - line.size / 2 > gutter for line in left):
        return False
    left_heights, right_heights = sorted(line.baseline for line in left), sorted(line.baseline for line in right)
    if right_heights[-1] <= left_heights[0] or left_heights[-1] <= right_heights[0]:
        return False
    # With three columns, the first gutter is taken first, so the left side is a single column that reaches it.
    width = gutter - min(line.left for line in left)
    spanning = sum(len(line.text) for line in left if line.right - line.left > _SPANS * width)
    is_single = spanning > sum(len(line.text) for line in left) * 2 / 3
    return is_single and _is_running_text(left) and _is_running_text(right)


def _is_running_text(lines: list[Line]) -> bool:
    widths = sorted(line.right - line.left for line in lines)
    usual = widths[len(widths) * 9 // 10]
    full = [line for line in lines if line.right - line.left > max(_FULL * usual, _COLUMN_WIDTH * line.size)]
    if len(full) < 2 or sum(len(line.text) for line in full) < sum(len(line.text) for line in lines) / 2:
        return False
    # Each cell of a table starts afresh, where a column's sentences run on from line to line.
    runs_on = sum(not line.text[0].isupper() for line in full) >= len(full) / 4 or len(full) > 4 * _COLUMN_LINES
    words = median(len(line.text.split()) if line.text.isascii() else _COLUMN_WORDS for line in full)
    return runs_on and words >= _COLUMN_WORDS and Counter(line.face for line in full)["mono"] < len(full) / 2


def _top_down(lines: list[Line]) -> list[Line]:
    """Runs that stand side by side keep the order of drawing, unless they are whole columns."""
    if all(above.baseline > line.baseline for above, line in pairwise(lines)):
        return lines
    runs = _runs(lines)
    tops = [max(line.baseline + SAME_ROW * line.size for line in run) for run in runs]
    strips: list[list[int]] = []
    bottom = 0.0
    for place in sorted(range(len(runs)), key=lambda place: -tops[place]):
        run_bottom = min(line.baseline for line in runs[place])
        if strips and tops[place] > bottom:
            strips[-1].append(place)
            bottom = min(bottom, run_bottom)
        else:
            strips.append([place])
            bottom = run_bottom
    return [line for strip in strips for run in _across([runs[place] for place in sorted(strip)]) for line in run]


def _runs(lines: list[Line]) -> list[list[Line]]:
    """Stretches that were drawn from the top down, and passed over nothing on their way."""
    runs = [lines[:1]]
    heights = sorted(line.baseline for line in lines)
    for above, line in pairwise(lines):
        step, size = above.baseline - line.baseline, max(above.size, line.size)
        goes_back = step < -SAME_ROW * size or (step < SAME_ROW * size and line.right < above.left)
        if goes_back and step > -_FORMULA_HEIGHT * size and min(len(above.text), len(line.text)) < _FORMULA_PART:
            goes_back = max(len(above.text), len(line.text)) >= _FORMULA_PART and abs(above.left - line.left) < size
        if goes_back or (step > _NEXT_LINE * size and _passes_over(above, line, lines, heights)):
            runs.append([])
        runs[-1].append(line)
    return runs


def _passes_over(above: Line, below: Line, lines: list[Line], heights: list[float]) -> bool:
    low, high = below.baseline + below.size, above.baseline - above.size
    if bisect_right(heights, low) >= bisect_left(heights, high):
        return False
    left, right = min(above.left, below.left), max(above.right, below.right)
    return any(low < line.baseline < high and line.left < right and line.right > left for line in lines)


def _across(runs: list[list[Line]]) -> list[list[Line]]:
    if len(runs) == 1:
        return runs
    extents = sorted(
        (min(line.left for line in run), max(line.right for line in run), place) for place, run in enumerate(runs)
    )
    are_apart = all(before[1] <= after[0] for before, after in pairwise(extents))
    are_upright = all(line.right - line.left > line.size or len(line.text) < 4 for run in runs for line in run)
    return [runs[place] for _, _, place in extents] if are_apart and are_upright else runs
