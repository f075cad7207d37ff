"""Tells what a page's graphics are for: figures, frames around text, bullets, and formulas that are only drawn."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from yat.extract.document import Box
from yat.extract.maths.marks import UNREADABLE, is_equation
from yat.extract.pdf.graphics import Graphics
from yat.extract.pdf.layout.clusters import clusters, hull
from yat.extract.pdf.lines import Line, joined
from yat.extract.textbook.captions import label_in
from yat.text.cleaning import one_line

_NEAR = 9  # points between the parts of one drawing
_DOTS_APART, _FEWEST_DOTS = 80, 6  # of a pattern that is drawn in dots alone
_SMALLEST = 22  # points, each way
_TEXT_WIDTH = 290  # points; few drawings are one shape as wide as a column of text
_FORMULA_BOX = 80  # points; a box that sets off one formula is no higher
_RUNNING_TEXT = 45  # characters; a label in a figure is shorter
_LABEL_CHARS = 28
_SENTENCE_WORDS = 5
_LABEL_WORD = re.compile(r"(?<![\\{\w])[^\W\d_]{3,}(?![\w}])")
_ITEM = re.compile(r"• |(?:\(?\w{1,3}|[\d.]+)[.)](?: |$)")


class Figure(NamedTuple):
    box: Box
    alt: str  # the PDF's own description, or else the words in the drawing


class Illustrations(NamedTuple):
    lines: list[Line]  # those that are part of no figure
    figures: list[Figure]
    frames: list[Box]


def find_illustrations(graphics: Graphics, lines: list[Line]) -> Illustrations:
    shapes = [*graphics.drawings, *graphics.pictures]
    frames = [box for box in (*shapes, *graphics.boxes) if _holds_text(box, lines)]
    edges = [rule for rule in graphics.upright_rules if _stands_beside_text(rule, lines)]
    # Boxes and rules are part of a figure only where they meet a drawing, or are many, as in a bar chart.
    seeds = {box for box in shapes if not _is_behind_words(box, lines) and not _is_edge(box, frames)}
    rules = [rule for rule in (*graphics.level_rules, *graphics.upright_rules) if _may_be_drawn(rule, frames + edges)]
    bars = {box for box in graphics.boxes if not _is_behind_words(box, lines) and not _is_edge(box, frames)}
    others = [box for box in (*shapes, *graphics.boxes) if box not in frames] + rules + graphics.dots
    found = []
    for parts in clusters(others, _NEAR) if seeds or len(bars) > 2 or len(graphics.dots) > 2 else ():
        is_graph = sum(part in graphics.dots for part in parts) > 1 and any(part in rules for part in parts)
        if not seeds.isdisjoint(parts) or len(bars.intersection(parts)) > 2 or is_graph:
            found.append(hull(parts))
    loose_dots = [dot for dot in graphics.dots if not any(line.box.touches(dot) for line in lines)]
    found += [hull(dots) for dots in clusters(loose_dots, _DOTS_APART) if len(dots) >= _FEWEST_DOTS]
    figures = []
    for box in map(hull, clusters(found, 0)):
        if (beside := _line_beside(box, lines)) is not None:
            line = lines[beside]
            drawn = Line(UNREADABLE, box.left, box.right, line.baseline, line.size, "plain")
            lines.insert(beside + (box.left > line.left), drawn)
        elif min(box.right - box.left, 2 * (box.top - box.bottom)) >= _SMALLEST and not _holds_text(box, lines):
            figure, lines = with_labels(box, lines, graphics)
            figures.append(figure)
    return Illustrations(lines, figures, _widened(edges, lines) + [box for box in frames if not _is_page(box, lines)])


def _within(box: Box, lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if line.is_in(box)]


def _holds_text(box: Box, lines: Sequence[Line]) -> bool:
    if box.right - box.left < 150:
        return False
    inside, width = _within(box, lines), box.right - box.left
    if width > _TEXT_WIDTH and any(is_sentence(line) and 0 < line.left - box.left < 25 for line in inside):
        return True
    is_low = width > _TEXT_WIDTH and box.top - box.bottom < _FORMULA_BOX
    if is_low and any(
        is_equation(line.text) and abs(line.left + line.right - box.left - box.right) < 8 for line in inside
    ):
        return True
    long = [line for line in inside if len(line.text) > _RUNNING_TEXT]
    is_filled = len(long) > 2 or 8 * sum(line.size for line in long) > box.top - box.bottom
    return is_filled and any(line.right - line.left > 0.55 * width for line in long)


def _is_page(box: Box, lines: Sequence[Line]) -> bool:
    return len(_within(box, lines)) == len(lines)


def _is_behind_words(box: Box, lines: Sequence[Line]) -> bool:
    """A highlight, or the banner of a title."""
    height = box.top - box.bottom
    return height < 40 and any(
        height < 2.8 * line.size and box.bottom < line.baseline < box.top - line.size / 2
        for line in lines
        if min(line.right, box.right) - max(line.left, box.left) > min(2 * line.size, 0.6 * (box.right - box.left))
    )


def _stands_beside_text(rule: Box, lines: Sequence[Line]) -> bool:
    beside = [line for line in lines if rule.bottom < line.baseline < rule.top and 0 < line.left - rule.right < 25]
    return any(len(line.text) > _RUNNING_TEXT or line.lead for line in beside) or rule.top - rule.bottom > 400


def _may_be_drawn(rule: Box, frames: Sequence[Box]) -> bool:
    """It is not the edge of a frame, nor a rule across the page."""
    return not _is_edge(rule, frames) and rule.right - rule.left < 380


def _is_edge(box: Box, frames: Sequence[Box]) -> bool:
    return any(box.touches(frame, 2) and not _is_inside(box, frame) for frame in frames)


def _is_inside(box: Box, frame: Box) -> bool:
    return frame.left + 2 < box.left and box.right < frame.right - 2 and frame.bottom < box.bottom < box.top < frame.top


def _widened(edges: Sequence[Box], lines: Sequence[Line]) -> list[Box]:
    """A rule down the side of some text frames it."""
    widened = []
    for edge in edges:
        beside = [line for line in lines if edge.bottom < line.baseline < edge.top and 0 < line.left - edge.right < 60]
        widened.append(edge._replace(right=max((line.right for line in beside), default=edge.right + 400)))
    return widened


def with_bullets(lines: list[Line], graphics: Graphics) -> list[Line]:
    """Browsers draw a list's bullets, where other programs print them. Those are taken out of `graphics`."""
    marked, dots = [], graphics.dots
    drawn = [box for box in graphics.drawings if box.right - box.left < _TEXT_WIDTH]  # which may label its points
    for before, line in zip([None, *lines], lines, strict=False):
        level = (dot for dot in dots if line.baseline - 1 < dot.bottom and dot.top < line.baseline + 0.7 * line.size)
        dot = next((dot for dot in level if 0 < line.left - dot.right < 1.5 * line.size), None)
        opens_row = not before or abs(before.baseline - line.baseline) > line.size / 2
        if dot and opens_row and len(line.text) > 2 and not any(dot.touches(shape) for shape in drawn):
            dots.remove(dot)
            line = joined([Line("•", dot.left, dot.right, line.baseline, line.size, line.face), line])
        marked.append(line)
    return marked


def _line_beside(box: Box, lines: Sequence[Line]) -> int | None:
    """The line of a sentence that a low drawing stands in."""
    for place, line in enumerate(lines):
        is_low = (
            box.top - box.bottom < 2.6 * min(line.size, 12) and box.bottom - line.size / 2 < line.baseline < box.top
        )
        is_after = line.left < box.left < line.right + line.size
        is_before = 0 <= line.left - box.right < line.size and box.right - box.left > 2 * line.size
        is_text = len(line.text) > _LABEL_CHARS or (" " in line.text and line.text[-1] not in ".?!")
        if (
            is_low
            and is_text
            and (is_before or is_after)
            and line.text[-1:] not in (".", "?", "!")[: 3 * (box.left > line.right)]
        ):
            return place
    return None


def with_labels(box: Box, lines: list[Line], graphics: Graphics) -> tuple[Figure, list[Line]]:
    """Takes in the labels inside the figure and just around it, and returns the other lines too."""
    labels, rest = list[Line](), lines
    for _ in range(2):
        near = [line for line in rest if _is_label(line, box, lines) and not label_in(line.text)]
        labels, rest = labels + near, [line for line in rest if line not in near]
        box = hull([box, *(line.box for line in near)])
    words = (" ".join(_LABEL_WORD.findall(line.text)) for line in labels)
    described = " ".join(alt for picture, alt in graphics.pictures.items() if alt and picture.touches(box))
    return Figure(box, one_line(described) or ", ".join(dict.fromkeys(filter(None, words)))), rest


def is_sentence(line: Line) -> bool:
    """It has too many words for a label, so that it is kept as text wherever it stands."""
    return len(_LABEL_WORD.findall(line.text)) >= _SENTENCE_WORDS


def _is_label(line: Line, box: Box, lines: Sequence[Line]) -> bool:
    if is_sentence(line):
        return False
    if line.is_in(box) and box.left - line.size < line.left and line.right < box.right + line.size:
        return not _ITEM.match(line.text) or line.left > box.left
    if (
        not line.box.touches(box, 0.7 * line.size)
        or len(line.text) > _LABEL_CHARS
        or _ITEM.match(line.text)
        or line.lead
    ):
        return False
    # The last line of a paragraph is short too.
    ends_paragraph = any(
        0 < other.baseline - line.baseline < 1.6 * line.size and abs(other.left - line.left) < 2.5 * line.size
        for other in lines
        if len(other.text) > _RUNNING_TEXT
    )
    return not ends_paragraph and not line.text.endswith((".", ":", "?"))
