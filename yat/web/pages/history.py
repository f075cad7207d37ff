"""The History page: outcomes over time, and never time spent."""

from collections import Counter
from datetime import date, timedelta

import streamlit as st

from yat.rules.mastery.counts import point_counts, review_days
from yat.rules.retro.causes import CAUSES
from yat.text.tokens import counted
from yat.web import freshness, navigation
from yat.web.display import charts, parts, theme
from yat.web.display.markup import tag
from yat.web.page_context import PageContext

_DAYS_AHEAD = 29
_YEAR, _LEAST_SPAN = 365, 13  # days
_ALL, _RECENT = "All time", "The last 90 days"


def draw(visit: PageContext) -> None:
    parts.title("History")
    freshness.draw(visit, only_if_behind=True)
    (span,) = visit.rows("SELECT min(day) AS first, max(day) AS last FROM lesson_days WHERE env = $env") or [{}]
    if not span.get("first"):
        parts.empty("No lesson is in the charts yet.", "After your first, this page shows what you explain and recall.")
        navigation.link("Go to Today", "today", type="primary")
        return
    first, last = _period(span["first"], max(span["last"], visit.today))
    _mastery(visit, first, last)
    with st.grid(2, min_column_width=340):
        _calendar(visit, first, last)
        _load(visit)
        _recall(visit)
        _causes(visit, first, last)
    _stuck(visit)


def _period(first: date, last: date) -> tuple[date, date]:
    periods = {_ALL: (first, last), _RECENT: (max(first, last - timedelta(89)), last)}
    if (last - first).days > _YEAR:
        years = range(last.year, first.year - 1, -1)
        periods |= {str(year): (date(year, 1, 1), min(last, date(year, 12, 31))) for year in years}
    if (last - first).days < 90:
        return first, last
    return periods[st.segmented_control("Period", periods, default=_ALL, label_visibility="collapsed") or _ALL]


def _mastery(visit: PageContext, first: date, last: date) -> None:
    with parts.section("Points explained and recalled", "Recalled means that you got it again on a later day."):
        query = "SELECT day, explained, recalled FROM mastery_by_day WHERE env = $env AND day <= $last ORDER BY day"
        rows = [{"day": date.min, "explained": 0, "recalled": 0}, *visit.rows(query, last=last)]
        if last >= visit.today:  # the warehouse may be behind, and Today is not
            live = point_counts(visit.study.mastery.all()).by_state
            rows = [row for row in rows if row["day"] < last]
            rows.append({"day": last, "explained": live["explained"], "recalled": live["recalled"]})
        first = min(first, last - timedelta(_LEAST_SPAN))
        start = [row for row in rows if row["day"] <= first][-1] | {"day": first}
        now = rows[-1] | {"day": last + timedelta(1)}  # so that the last day has a width
        parts.show(tag("p.marks", *(parts.mark(f"{now[state]} {state}", state) for state in ("recalled", "explained"))))
        if any(row["explained"] or row["recalled"] for row in rows):
            drawn = [start, *(row for row in rows if row["day"] > first), now]
            charts.show(charts.mastery_over_time(drawn), "Points explained and recalled, by day")
        else:
            parts.quiet("A point counts here once you show that you know it, with no help.")


def _calendar(visit: PageContext, first: date, last: date) -> None:
    start = max(first, last - timedelta(_YEAR))
    query = "SELECT * EXCLUDE env FROM lesson_days WHERE env = $env AND day BETWEEN $first AND $last"
    rows = visit.rows(query, first=start, last=last)
    lessons = counted(sum(row["lessons"] for row in rows), "lesson")
    aside = f"{lessons} since {parts.day_of(start)}. A stronger green is more right answers with no help."
    with parts.section("Lessons", aside):
        charts.show(
            charts.calendar(rows, min(start, (last - timedelta(_LEAST_SPAN)).replace(day=1)), last),
            "A calendar of lessons",
        )


def _recall(visit: PageContext) -> None:
    with parts.section("Recall by interval", "Of all your reviews, by the days since you last met the point."):
        rows = [
            {
                "label": f"{row['from_days']} to {row['to_days']} days" if row["to_days"] else "Longer",
                "value": row["rate"],
                "figure": f"{row['rate']:.0%} of {row['reviews']:,}",
                "colour": theme.RIGHT,
            }
            for row in visit.rows("FROM recall_by_interval WHERE env = $env ORDER BY from_days")
        ]
        if rows:
            charts.show(charts.bars(rows, most=1), "The share of reviews passed, by interval")
        else:
            parts.quiet("Your first review comes the day after you explain a point.")


def _causes(visit: PageContext, first: date, last: date) -> None:
    with parts.section("Why attempts fail", "The questions that you did not get unaided."):
        query = """SELECT cause, sum(attempts) AS attempts FROM failure_causes
                   WHERE env = $env AND day BETWEEN $first AND $last GROUP BY cause ORDER BY 2 DESC, 1"""
        rows = [
            {
                "label": CAUSES[row["cause"]],
                "value": row["attempts"],
                "figure": f"{row['attempts']:,}",
                "colour": theme.NEUTRAL if row["cause"] == "helped" else theme.ATTENTION,
            }
            for row in visit.rows(query, first=first, last=last)
        ]
        if rows:
            charts.show(charts.bars(rows), "Failed attempts by cause")
        else:
            parts.quiet("There are none in this period.")


def _load(visit: PageContext) -> None:
    with parts.section("Coming reviews", "Each point's next one. What today has no room for stands on the days after."):
        due = Counter(review_days(visit.study.mastery, visit.today, visit.study.env.spec.reviews_per_day).values())
        days = [visit.today + timedelta(number) for number in range(_DAYS_AHEAD)]
        rows = [{"day": day, "label": f"{day.day} {day:%b}", "reviews": due[day]} for day in days]
        if any(due[day] for day in days):
            charts.show(charts.review_load([rows[0] | {"label": "Today"}, *rows[1:]]), "Reviews due, by day")
        else:
            parts.quiet("None falls in the next four weeks.")


def _stuck(visit: PageContext) -> None:
    with parts.section("Stuck sub-tasks", "Where a project's plan has needed help."):
        rows = [
            [
                f"{row['number']} {row['title']}",
                row["interventions"],
                parts.mark("harder than planned", "attention") if row["harder_than_planned"] else "",
                row["status"],
            ]
            for row in visit.rows("FROM stuck_subtasks WHERE env = $env ORDER BY interventions DESC, seq")
        ]
        if rows:
            parts.table(rows, ["Sub-task", "Helped", "", "Status"])
        elif visit.env and visit.env.spec.mode == "project":
            parts.quiet("None has needed help.")
        else:
            parts.quiet("This subject has no plan. `yat env new NAME --project` makes one that has.")
