"""The charts of History and Operations. Each is drawn from the rows of one documented view.

A channel is always given as its class, since Altair checks a bare string against the whole schema.
"""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

import altair as alt
import streamlit as st

from yat.web.display import theme
from yat.web.page_context import Row

Chart = Any  # to a type checker, that is what Altair's methods return
_HEIGHT = 220
_BAR, _CELL, _MARGIN = 30, 18, 20  # pixels
_WEEKS_IN_A_BAND = 27


def show(chart: Chart, alt_text: str, **options: Any) -> Any:
    """Altair's check of a spec takes longer than all the rest of a page, so the tests do it instead."""
    spec = chart.to_dict(validate=False) | {"usermeta": {"embedOptions": {"renderer": "svg", "actions": False}}}
    return st.vega_lite_chart(spec | {"background": "transparent"}, width="stretch", alt=alt_text, **options)


def preload() -> None:
    """Unseen and once, so that the charts' libraries load, here and in the browser, while the learner reads Today."""
    if "has_preloaded" not in st.session_state:
        st.session_state["has_preloaded"] = True
        with st.container(key="preload"):
            show(bars([{"label": "", "value": 1, "figure": "", "colour": theme.NEUTRAL}]), "Unseen")
            st.slider("Unseen")
            st.selectbox("Unseen", ())


def of(rows: Sequence[Row]) -> alt.Chart:
    """A browser reads a bare date as UTC's, which west of Greenwich is the day before."""
    values = [{name: f"{v}T00:00:00" if type(v) is date else v for name, v in row.items()} for row in rows]
    return alt.Chart({"values": tuple(values)})  # Altair would copy a list at every step


def _whole(field: str) -> alt.Y:
    return alt.Y(f"{field}:Q", title=None, axis=alt.Axis(tickMinStep=1, tickCount=4))


_DAY = alt.Tooltip("day:T", format="%a %-d %b %Y")


def mastery_over_time(rows: Sequence[Row]) -> Chart:
    states, span = ["recalled", "explained"], (rows[-1]["day"] - rows[0]["day"]).days
    days = alt.Axis(tickCount=6, grid=False, format="%b %Y" if span > 365 else "%-d %b")
    return (
        of(rows)
        .transform_fold([*states], ["state", "points"])
        .mark_area(interpolate="step-after", opacity=0.9)
        .encode(
            x=alt.X("day:T", title=None, axis=days),
            y=_whole("points"),
            color=alt.Color(
                "state:N", scale=alt.Scale(domain=states, range=[theme.RECALLED, theme.EXPLAINED]), legend=None
            ),
            order=alt.Order("state:N", sort="descending"),
            tooltip=[_DAY, alt.Tooltip("recalled:Q"), alt.Tooltip("explained:Q")],
        )
        .properties(height=_HEIGHT)
    )


def calendar(rows: Sequence[Row], first: date, last: date) -> Chart:
    """In bands of half a year. A day with no lesson is only paler: there are no streaks to break."""
    known, monday = {row["day"]: row for row in rows}, first - timedelta(first.weekday())
    days: list[Row] = []
    for day in (first + timedelta(number) for number in range((last - first).days + 1)):
        band, week = divmod((day - monday).days // 7, _WEEKS_IN_A_BAND)
        counts = known.get(day, dict.fromkeys(("lessons", "unaided", "helped", "missed"), 0))
        colour, shade = (theme.RIGHT, min(1, 0.4 + counts["unaided"] / 20)) if day in known else (theme.NEUTRAL, 0.15)
        place = {"week": week, "line": band * 9 + 1 + day.weekday()}
        days.append(counts | place | {"day": day, "colour": colour, "shade": shade})
    months = [
        {"week": day["week"], "line": day["line"] // 9 * 9, "month": f"{day['day']:%b}"}
        for day in days
        if day["day"].day == 1 or (day["day"] == first and first.day < 15)
    ]
    lines = list(range(days[-1]["line"] // 9 * 9 + 8))
    names = alt.Axis(
        values=[line for line in lines if line % 9 in (1, 5)], labelExpr="datum.value % 9 == 1 ? 'Mon' : 'Fri'"
    )
    x = alt.X("week:O", axis=None, scale=alt.Scale(domain=list(range(_WEEKS_IN_A_BAND)), paddingInner=0.18))
    y = alt.Y("line:O", title=None, axis=names, scale=alt.Scale(domain=lines, paddingInner=0.18))
    cells = (
        of(days)
        .mark_rect(cornerRadius=2, aria=False)
        .encode(
            x=x,
            y=y,
            color=alt.Color("colour:N", scale=None),
            opacity=alt.Opacity("shade:Q", scale=None),
            tooltip=[
                _DAY,
                alt.Tooltip("lessons:Q"),
                alt.Tooltip("unaided:Q", title="right, unaided"),
                alt.Tooltip("helped:Q"),
                alt.Tooltip("missed:Q"),
            ],
        )
    )
    titles = of(months).mark_text(align="left", dx=-5, color=theme.INK).encode(x=x, y=y, text=alt.Text("month:N"))
    return alt.layer(cells, titles).properties(height=_CELL * len(lines) + _MARGIN)


def review_load(rows: Sequence[Row]) -> Chart:
    return (
        of(rows)
        .mark_bar(color=theme.NEUTRAL, cornerRadiusEnd=2)
        .encode(
            x=alt.X(
                "label:O",
                title=None,
                sort=None,
                axis=alt.Axis(labelAngle=0, labelFlush=False, values=[r["label"] for r in rows[::7]]),
            ),
            y=_whole("reviews"),
            tooltip=[_DAY, alt.Tooltip("reviews:Q")],
        )
        .properties(height=170)
    )


def bars(rows: Sequence[Row], *, most: float | None = None) -> Chart:
    """A row has a `label`, a `value`, a `colour`, and the `figure` that is written beside its bar."""
    limit = most or max(row["value"] for row in rows) or 1
    base = of(rows).encode(y=alt.Y("label:N", title=None, sort=None, axis=alt.Axis(labelLimit=170)))
    x = alt.X("value:Q", title=None, axis=None, scale=alt.Scale(domain=[0, limit]))
    drawn = base.mark_bar(cornerRadiusEnd=3, size=18).encode(x=x, color=alt.Color("colour:N", scale=None))
    figures = base.mark_text(align="left", dx=6, color=theme.INK).encode(x=x, text=alt.Text("figure:N"))
    return alt.layer(drawn, figures).properties(height=_BAR * len(rows) + _MARGIN)
