"""Lays a graph out in rows, so that each node stands below those that lead to it."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from textwrap import wrap
from typing import NamedTuple

WIDTH, BOX_WIDTH, BOX_HEIGHT = 560, 172, 56
_IN_A_ROW, _ROW, _CHARS = 3, 88, 26
Edge = tuple[str, str]


class Box(NamedTuple):
    name: str
    x: float  # of its middle
    y: float
    lines: list[str]


class Line(NamedTuple):
    edge: Edge
    path: str
    x: float  # of its middle
    y: float
    is_long: bool = False


class Graph(NamedTuple):
    boxes: list[Box]
    lines: list[Line]
    height: float
    width: int = WIDTH
    box_width: int = BOX_WIDTH
    box_height: int = BOX_HEIGHT


def laid_out(labels: Mapping[str, str], edges: Sequence[Edge]) -> Graph:
    needs: dict[str, list[str]] = {name: [] for name in labels}
    for first, then in edges:
        needs[then] += [first] * (first != then)
    boxes: dict[str, Box] = {}
    waiting, y = list(labels), BOX_HEIGHT / 2 + 4
    while waiting:
        ready = [name for name in waiting if all(need in boxes for need in needs[name])] or waiting[:1]  # in a circle
        row = sorted(ready[:_IN_A_ROW], key=lambda name: _pull(needs[name], boxes))
        for place, name in enumerate(row):
            lines = wrap(labels[name], _CHARS, max_lines=3, placeholder="…")
            boxes[name] = Box(name, round(WIDTH * (place + 0.5) / len(row)), y, lines)
        waiting, y = [name for name in waiting if name not in boxes], y + _ROW
    lines_between = [_line(edge, boxes[edge[0]], boxes[edge[1]]) for edge in edges]
    return Graph([boxes[name] for name in labels], lines_between, y - _ROW + BOX_HEIGHT / 2 + 16)


def _pull(needs: Sequence[str], boxes: Mapping[str, Box]) -> float:
    return fmean([boxes[need].x for need in needs if need in boxes] or [WIDTH / 2])


def _line(edge: Edge, start: Box, end: Box) -> Line:
    """One that passes a row, or goes back up, swings aside, or it would seem to join the boxes on its way."""
    half = BOX_HEIGHT / 2
    if end.y - start.y == _ROW:
        top, bottom = start.y + half, end.y - half
        middle = (top + bottom) / 2
        path = f"M{start.x} {top}C{start.x} {middle} {end.x} {middle} {end.x} {bottom}"
        return Line(edge, path, (start.x + end.x) / 2, middle)
    side = 1 if start.x + end.x < WIDTH or (start.x == end.x == WIDTH / 2 and end.y > start.y) else -1
    from_x, to_x, swing = start.x + side * BOX_WIDTH / 2, end.x + side * BOX_WIDTH / 2, side * 16
    path = f"M{from_x} {start.y + 6}C{from_x + swing} {start.y + 20} {to_x + swing} {end.y - 20} {to_x} {end.y - 6}"
    return Line(edge, path, (from_x + to_x) / 2 + swing, (start.y + end.y) / 2, is_long=True)
