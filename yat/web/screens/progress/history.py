"""The history charts: outcomes over time, and never time spent."""

from collections import Counter
from datetime import date, timedelta

from starlette.responses import Response

from yat.rules.mastery.counts import point_counts, review_days
from yat.rules.retro.causes import CAUSES
from yat.web.display import charts
from yat.web.routes import Routes
from yat.web.screens import jobs
from yat.web.visit import Row, Visit

routes = Routes()
_AHEAD, _YEAR, _LEAST_SPAN, _RECENT = 28, 364, 13, 90  # days
_CAUSES = """SELECT cause, sum(attempts) AS attempts FROM failure_causes
             WHERE env = $env AND day BETWEEN $first AND $last GROUP BY cause ORDER BY 2 DESC, 1"""


@routes.get("/subjects/{env}/progress/history")
def history(visit: Visit) -> Response:
    update = jobs.keep_up_to_date(visit)
    lessons = visit.rows("SELECT * EXCLUDE env FROM lesson_days WHERE env = $env ORDER BY day")
    if not lessons:
        return visit.page("progress/history.html", update=update, periods={})
    periods = _periods(lessons[0]["day"], max(lessons[-1]["day"], visit.today))
    period = visit.given("period") if visit.given("period") in periods else next(iter(periods))
    first, last = periods[period]
    first = min(first, last - timedelta(_LEAST_SPAN))
    standings = _standings(visit, first, last)
    start = min(max(first, last - timedelta(_YEAR)), last - timedelta(_YEAR // 2))
    due = Counter(review_days(visit.study.mastery, visit.today, visit.env.spec.reviews_per_day).values())
    return visit.page(
        "progress/history.html",
        update=update,
        periods=periods,
        period=period,
        first=first,
        last=last,
        now=standings[-1],
        area=charts.stacked_area(standings, first, last),
        calendar=charts.calendar(lessons, start, last),
        load=[(day, due[day]) for day in (visit.today + timedelta(number) for number in range(_AHEAD))],
        recall=visit.rows("FROM recall_by_interval WHERE env = $env ORDER BY from_days"),
        causes=[row | {"label": CAUSES[row["cause"]]} for row in visit.rows(_CAUSES, first=first, last=last)],
        stuck=visit.rows("FROM stuck_subtasks WHERE env = $env ORDER BY interventions DESC, seq"),
    )


def _periods(first: date, last: date) -> dict[str, tuple[date, date]]:
    periods = {"All time": (first, last)}
    if (last - first).days >= _RECENT:
        periods[f"Last {_RECENT} days"] = last - timedelta(_RECENT - 1), last
    if (last - first).days > _YEAR:
        years = range(last.year, first.year - 1, -1)
        periods |= {str(year): (date(year, 1, 1), min(last, date(year, 12, 31))) for year in years}
    return periods


def _standings(visit: Visit, first: date, last: date) -> list[Row]:
    query = "SELECT day, explained, recalled FROM mastery_by_day WHERE env = $env AND day <= $last ORDER BY day"
    rows = [{"day": date.min, "explained": 0, "recalled": 0}, *visit.rows(query, last=last)]
    if last >= visit.today:  # the warehouse may be behind, and Today is not
        live = point_counts(visit.study.mastery.all()).by_state
        rows = [row for row in rows if row["day"] < last]
        rows.append({"day": last, "explained": live["explained"], "recalled": live["recalled"]})
    return [[row for row in rows if row["day"] <= first][-1], *(row for row in rows if row["day"] > first)]
