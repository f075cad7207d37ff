"""The map as two graphs: every point by unit, and one unit's points by name. A click on a point picks it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial
from statistics import fmean
from textwrap import wrap
from typing import Any

import altair as alt

from yat.web.display import charts, theme
from yat.web.page_context import Row

PICK = "pick"
Edge = tuple[str, str]  # a prerequisite, and what builds on it
Place = tuple[float, float]  # across from 0 to 1, and down in pixels
Places = dict[str, Place]

_DOTS_IN_A_ROW, _DOT_ROW, _UNIT_TITLE = 16, 22, 30
_NAMES_IN_A_ROW, _NAME_ROW, _NAME_CHARS = 3, 84, 20
_BENDS, _CLEARANCE = (0, 0.06, -0.06, 0.1, -0.1, 0.15, -0.15), 0.05  # of the width


def whole_map(points: Sequence[Row], edges: Sequence[Edge], picked: str) -> charts.Chart:
    units = defaultdict(list)
    for point in points:
        units[point["unit"]].append(point["point"])
    across = min(_DOTS_IN_A_ROW, max(map(len, units.values())))
    places: Places = {}
    titles, top = [], 0
    for unit, names in units.items():
        titles.append({"x": 0, "y": top + 8, "label": unit or "Your own points"})
        top += _UNIT_TITLE
        for number, name in enumerate(names):
            places[name] = ((number % across + 0.5) / across, top + number // across * _DOT_ROW)
        top += -(-len(names) // across) * _DOT_ROW
    headings = _placed(titles, top).mark_text(align="left", color=theme.INK, limit={"expr": "width"}, **_HALO)
    lines, nodes = (
        _lines(edges, places, picked, top, _over_its_row, 0.25),
        _nodes(points, places, picked, top, size=190),
    )
    return alt.layer(lines, headings.encode(text=alt.Text("label:N")), nodes).properties(height=top + 10)


def one_unit(points: Sequence[Row], edges: Sequence[Edge], picked: str) -> charts.Chart:
    """`points` holds the unit's own, and their prerequisites from other units, which are marked `elsewhere`."""
    places = layered([point["point"] for point in points], edges)
    height = int(max(y for _, y in places.values())) + 56
    names = [
        {"x": places[point["point"]][0], "y": places[point["point"]][1]}
        | {"label": "\n".join(wrap(point["title"], _NAME_CHARS, max_lines=2, placeholder="…"))}
        for point in points
    ]
    labels = _placed(names, height).mark_text(baseline="top", dy=14, lineBreak="\n", color=theme.INK, **_HALO)
    return alt.layer(
        _lines(edges, places, picked, height, partial(around, places.values()), 0.55),
        labels.encode(text=alt.Text("label:N")),
        _nodes(points, places, picked, height, size=380),
    ).properties(height=height + 10)


def layered(names: Sequence[str], edges: Sequence[Edge]) -> Places:
    """Each point stands below all that it builds on, and near to it. The map has no cycle."""
    needs: dict[str, list[str]] = {name: [first for first, then in edges if then == name] for name in names}
    places: Places = {}
    row = 0
    while ready := [name for name in names if name not in places and all(need in places for need in needs[name])]:
        # What follows from the latest row comes first, which keeps a point near those that it builds on.
        ready.sort(key=lambda name: -max((places[need][1] for need in needs[name]), default=0))
        chosen = sorted(ready[:_NAMES_IN_A_ROW], key=lambda name: _pull(needs[name], places))
        places |= {name: ((number + 0.5) / len(chosen), 16 + row * _NAME_ROW) for number, name in enumerate(chosen)}
        row += 1
    return places


def _pull(needs: Sequence[str], places: Places) -> float:
    return fmean(places[need][0] for need in needs) if needs else 0.5


_HALO: dict[str, Any] = {"fontSize": 12, "stroke": theme.PAPER, "strokeWidth": 4, "strokeJoin": "round"}


def _placed(rows: Sequence[Row], height: int) -> charts.Chart:
    return charts.of(rows).encode(
        x=alt.X("x:Q", axis=None, scale=alt.Scale(domain=[0, 1], nice=False)),
        y=alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[height, 0], nice=False)),
    )


def _over_its_row(start: Place, end: Place) -> Place:
    """A straight line along a row would seem to join every dot in it."""
    return (0, -min(16, 6 + 20 * abs(start[0] - end[0]))) if start[1] == end[1] else (0.04, 0)


def around(others: Collection[Place], start: Place, end: Place) -> Place:
    """The least bend that takes a line clear of the points between its ends, which it would seem to join."""
    between = [(x, (y - start[1]) / (end[1] - start[1])) for x, y in others if start[1] < y < end[1]]

    def clearance(bend: float) -> float:
        gaps = (abs(start[0] + (end[0] - start[0]) * t + bend * 4 * t * (1 - t) - x) for x, t in between)
        return min([_CLEARANCE, *gaps])

    return max(_BENDS, key=clearance), 0


def _lines(
    edges: Sequence[Edge], places: Places, picked: str, height: int, bend: Callable[[Place, Place], Place], faint: float
) -> charts.Chart:
    """They are two broken paths, the picked point's and the rest, which draws faster than a mark for each."""
    rows: list[Row] = []
    for edge in edges:
        start, end = places[edge[0]], places[edge[1]]
        middle = [(one + other) / 2 + by for one, other, by in zip(start, end, bend(start, end), strict=True)]
        style = {"opacity": 0.9, "width": 2} if picked in edge else {"opacity": faint, "width": 1}
        for x, y in (start, middle, end, (None, None)):
            rows.append(style | {"x": x, "y": y, "step": len(rows)})
    return (
        _placed(rows, height)
        .mark_line(color=theme.NEUTRAL, aria=False, interpolate="natural", invalid="break-paths-show-domains")
        .encode(order=alt.Order("step:Q"), detail=alt.Detail("width:N"), opacity=alt.Opacity("opacity:Q", scale=None))
        .encode(strokeWidth=alt.StrokeWidth("width:Q", scale=None))
    )


def _nodes(points: Sequence[Row], places: Places, picked: str, height: int, *, size: int) -> charts.Chart:
    rows = [
        {"seq": point["seq"], "point": point["title"], "state": point["state"], "fill": theme.STATES[point["state"]]}
        | {"x": places[point["point"]][0], "y": places[point["point"]][1], "ring": 3 if is_picked else 1.2}
        | {"rim": theme.INK if is_picked else theme.NEUTRAL if point["state"] == "new" else theme.PAPER}
        | {"description": f"{point['title']}: {point['state']}", "size": size / 3 if point.get("elsewhere") else size}
        for point in points
        for is_picked in [point["point"] == picked]
    ]
    return (
        _placed(rows, height)
        .mark_point(opacity=1, cursor="pointer")
        .encode(
            fill=alt.Fill("fill:N", scale=None),
            stroke=alt.Stroke("rim:N", scale=None),
            strokeWidth=alt.StrokeWidth("ring:Q", scale=None),
            size=alt.Size("size:Q", scale=None),
            tooltip=[alt.Tooltip("point:N"), alt.Tooltip("state:N")],
            description=alt.Description("description:N"),
        )
        .add_params(alt.selection_point(PICK, fields=["seq"], toggle=False))
    )
