"""Finds the figure over a caption: all that is drawn between the caption and the text above it."""

import re
from collections.abc import Sequence

from yat.extract.document import Box
from yat.extract.pdf.graphics import Graphics
from yat.extract.pdf.layout.clusters import hull
from yat.extract.pdf.layout.figures import Figure, is_sentence, with_labels
from yat.extract.pdf.lines import Line
from yat.extract.textbook.captions import is_caption, label_in, label_key

_FARTHEST = 6  # type sizes from a figure to its caption, with the captions of its parts between them
_OPENS_ITEM = re.compile(r"• |(?:\d+\.)+(?: |$)")
_FEWEST_RULES = 4


def take_captioned(graphics: Graphics, lines: list[Line], tables: Sequence[Box]) -> tuple[list[Figure], list[Line]]:
    """Returns the lines that are in no such figure too, and leaves the figures out of `graphics`."""
    figures, width = [], max((line.right - line.left for line in lines), default=0)
    captions = [line for line in lines if is_caption(line.text) and _opens_paragraph(line, lines)]
    titled = [
        box for box in tables for line in captions if _names(line) == "Table" and box.touches(line.box, 2 * line.size)
    ]
    for caption in (line for line in captions if _names(line) == "Figure"):
        space = _space_over(caption, lines, graphics, titled)
        shapes = [box for box in graphics.shapes() if space.union(box) == space]
        # The bounds of a picture may take in a margin that the page clips.
        clipped = [
            box for box in graphics.pictures if caption.is_in(box) and box.top > caption.baseline + 4 * caption.size
        ]
        shapes = shapes or [box._replace(bottom=caption.box.top, top=min(box.top, space.top)) for box in clipped]
        rules = [box for box in (*graphics.level_rules, *graphics.upright_rules) if space.union(box) == space]
        # A rule that runs across the page is that of a running head or a frame.
        rules = [box for box in rules if box.right - box.left < 0.9 * width]
        if shapes or len(rules) >= _FEWEST_RULES:
            box = hull(shapes + rules)
            if box.bottom - caption.box.top < _FARTHEST * caption.size and box.right - box.left > 2 * caption.size:
                under = [line.box for line in lines if line.is_in(space._replace(bottom=caption.box.top, top=box.top))]
                figure, lines = with_labels(hull([box, *under]), lines, graphics)
                figures.append(figure)
                graphics.leave_out(figure.box)
    return figures, lines


def _names(caption: Line) -> str:
    return label_key(label_in(caption.text)).partition(" ")[0]


def _opens_paragraph(line: Line, lines: Sequence[Line]) -> bool:
    """And is not the end of a sentence that names a figure."""
    return not any(
        0 < other.baseline - line.baseline < 1.45 * line.size and abs(other.left - line.left) < 3 * line.size
        for other in lines
        if is_sentence(other) and not other.text.startswith("(")
    )


def _space_over(caption: Line, lines: Sequence[Line], graphics: Graphics, tables: Sequence[Box]) -> Box:
    middle, slack = (caption.left + caption.right) / 2, 2 * caption.size
    text = [line.box for line in lines if is_sentence(line)]
    # A figure may be wider than the text, unless other text stands beside it.
    beside = [
        box
        for box in text
        if abs(box.bottom - caption.baseline) < 12 * caption.size and not box.left < middle < box.right
    ]
    left = max((box.right for box in beside if box.right < caption.left), default=0)
    right = min(
        (box.left for box in beside if box.left > caption.right),
        default=max(box.right for box in [caption.box, *text]) + 8 * slack,
    )
    shapes = [box for box in graphics.shapes() if box.bottom > caption.baseline]
    ceilings = [
        line.box.bottom
        for line in lines
        if line.baseline > caption.baseline + slack / 4
        and left < (line.left + line.right) / 2 < right
        and _ends_figure(line, caption)
        if not any(map(line.is_in, shapes))
    ]
    ceilings += [box.bottom - 4 for box in tables if box.bottom > caption.baseline]
    return Box(left, caption.baseline, right, min(ceilings, default=1e6) + 3)


def _ends_figure(line: Line, caption: Line) -> bool:
    is_part = line.text.startswith("(") and line.baseline - caption.baseline < _FARTHEST * caption.size
    is_text = is_sentence(line) or is_caption(line.text) or _OPENS_ITEM.match(line.text) or line.face == "mono"
    return bool(is_text or line.lead > 5 or line.text.endswith((".", ":", "?"))) and not is_part
