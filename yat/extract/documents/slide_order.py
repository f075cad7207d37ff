"""Sorts a slide's shapes into reading order. The file holds them in the order in which they are drawn."""

from collections.abc import Callable, Sequence

from pptx.shapes.base import BaseShape

_OVERLAP = 0.1  # a box is roomier than its text, so neighbours overlap a little
_MOST_SHAPES = 60  # more than this is a drawing, where order says nothing

_Span = Callable[[BaseShape], tuple[int, int]]


def in_reading_order(shapes: Sequence[BaseShape]) -> list[BaseShape]:
    """Column by column where a gap runs from top to bottom, and else from the top down."""
    from_top = sorted(shapes, key=lambda shape: (_down(shape)[0], _across(shape)[0]))
    if not 1 < len(shapes) <= _MOST_SHAPES:
        return from_top
    for span in (_across, _down):
        first, rest = _split_at_gap(from_top, span)
        if rest:
            return in_reading_order(first) + in_reading_order(rest)
    return from_top[:1] + in_reading_order(from_top[1:])


def _across(shape: BaseShape) -> tuple[int, int]:
    return shape.left or 0, shape.width or 0


def _down(shape: BaseShape) -> tuple[int, int]:
    return shape.top or 0, shape.height or 0


def _split_at_gap(shapes: Sequence[BaseShape], span: _Span) -> tuple[list[BaseShape], list[BaseShape]]:
    ordered = sorted(shapes, key=lambda shape: span(shape)[0])
    reach = float("-inf")
    for place, (start, size) in enumerate(map(span, ordered)):
        if place and start >= reach:
            return ordered[:place], ordered[place:]
        reach = max(reach, start + size * (1 - _OVERLAP))
    return ordered, []
