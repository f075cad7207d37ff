"""Works out the shapes of the charts, which the templates draw as SVG."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

Row = Mapping[str, Any]
_SHADES = (1, 4, 8, 14)  # right answers in a day


class Area(NamedTuple):
    days: int
    most: int
    paths: dict[str, str]  # by state, the one behind first


def stacked_area(rows: Sequence[Row], first: date, last: date) -> Area:
    """Recalled points at the bottom, and explained ones on top. Each row holds until the next."""
    days, most = (last - first).days + 1, max(1, *(row["explained"] + row["recalled"] for row in rows))

    def path(*states: str) -> str:
        steps = (f"H{max(0, (row['day'] - first).days)}V{most - sum(row[s] for s in states)}" for row in rows)
        return f"M0 {most}{''.join(steps)}H{days}V{most}Z"

    return Area(days, most, {"explained": path("explained", "recalled"), "recalled": path("recalled")})


class Cell(NamedTuple):
    day: date
    week: int
    shade: int  # 0 for a day with no lesson, which is only paler: there are no streaks to break
    counts: Row | None


def calendar(rows: Sequence[Row], first: date, last: date) -> list[Cell]:
    known, monday = {row["day"]: row for row in rows}, first - timedelta(first.weekday())
    return [
        Cell(day, (day - monday).days // 7, max(1, sum(row["unaided"] >= n for n in _SHADES)) if row else 0, row)
        for day in (first + timedelta(number) for number in range((last - first).days + 1))
        for row in [known.get(day)]
    ]
