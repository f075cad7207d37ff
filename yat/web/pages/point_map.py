"""The Map page: the prerequisite graph on any day, and the records behind a point."""

from collections import Counter
from datetime import date
from functools import cache

import streamlit as st

from yat.rules.mastery.counts import point_counts, review_days, unsuspended
from yat.rules.mastery.hidden_keys import HIDDEN, hidden_terms
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.mastery.outcomes import STATES
from yat.study.mastery import reports
from yat.study.mastery.reports import Report
from yat.text.tokens import counted, shorten
from yat.tutor.views import reports as views
from yat.tutor.views.questions import grader_of, when
from yat.web import answers_seen, freshness, navigation
from yat.web.display import charts, map_charts, markup, parts
from yat.web.display.markup import Html, tag
from yat.web.page_context import PageContext, Row

_STATES_ON = "SELECT point, state FROM point_states WHERE env = $env AND since <= $day AND coalesce(until > $day, true)"
_LATEST_RECORDS = 8


def draw(visit: PageContext) -> None:
    parts.title("Map")
    freshness.draw(visit, only_if_behind=True)
    if not visit.env or not visit.study.course.map.points:
        parts.empty(*_why_empty(visit))
        navigation.link("Go to Today", "today", type="primary")
        return
    day = _choose_day(visit)
    statuses, hidden = visit.study.mastery.all(), hidden_terms(visit.study.mastery, visit.today)
    points = _points_on(visit, day, hidden)
    edges = [(required, status.point.id) for status in statuses for required in status.requires]
    key = f"point-{visit.study.env.name}"
    picked = _picked(points, key)
    states = {point["point"]: point["state"] for point in points}
    counts = Counter(states[status.point.id] for status in unsuspended(statuses))
    parts.show(tag("p.marks", *(parts.mark(f"{counts[state]} {state}", state) for state in STATES)))
    if suspended := point_counts(statuses).suspended:
        parts.quiet(views.suspended_in_words(suspended))

    def clickable(chart: charts.Chart, name: str) -> None:
        def pick() -> None:
            for chosen in st.session_state[name]["selection"].get(map_charts.PICK, ()):
                st.session_state[key] = next(point["point"] for point in points if point["seq"] == chosen["seq"])

        charts.show(chart, name, key=name, on_select=pick)

    with st.grid(3, min_column_width=330, key="map"):
        with (
            parts.section("All units", "A line joins a point to one that it builds on. Click a point."),
            st.container(key="whole_map"),
        ):
            clickable(map_charts.whole_map(points, edges, picked["point"]), "The whole map")
        with parts.section(
            picked["unit"] or "Your own points",
            "Lines lead down to what builds on a point. Small ones are from other units.",
        ):
            own = {point["point"] for point in points if point["unit"] == picked["unit"]}
            within = [(first, then) for first, then in edges if then in own]
            names = own.union(*within)
            unit = [point | {"elsewhere": point["point"] not in own} for point in points if point["point"] in names]
            clickable(map_charts.one_unit(unit, within, picked["point"]), "The points of one unit")
        with parts.section("The records behind a point"):
            titles = {point["point"]: point["title"] for point in points}
            st.selectbox("Point", titles, format_func=titles.__getitem__, key=key, label_visibility="collapsed")
            _records(visit, picked, day, is_hidden=picked["point"] in hidden)


def _points_on(visit: PageContext, day: date, hidden: set[str]) -> list[Row]:
    """The present is read as Today reads it. Only an earlier day comes from the warehouse."""
    then = {row["point"]: row["state"] for row in visit.rows(_STATES_ON, day=day)} if day < visit.today else None
    name_of = cache(visit.study.unit_namer())
    return [
        {"unit": name_of(status.point.unit), "kind": status.point.kind}
        | {"point": status.point.id, "seq": seq, "title": HIDDEN if status.point.id in hidden else status.point.title}
        | {"state": status.standing.state if then is None else then.get(status.point.id, "new")}
        for seq, status in enumerate(visit.study.mastery.all(), start=1)
    ]


def _why_empty(visit: PageContext) -> tuple[str, str]:
    if visit.env and visit.env.spec.mode == "project":
        return "This project has a plan, and no map.", "Add a book to it, and its points show up here."
    return "The map has no points yet.", "Your first lesson drafts them from your book, a chapter at a time."


def _choose_day(visit: PageContext) -> date:
    (span,) = visit.rows("SELECT min(since) AS first, max(since) AS last FROM point_states WHERE env = $env")
    last = max(visit.today, span["last"] or visit.today)
    if not span["first"] or span["first"] >= last:
        return last
    return st.slider("As it stood on", span["first"], last, last, format="D MMM YYYY")


def _picked(points: list[Row], key: str) -> Row:
    """At first, the furthest point that has been begun."""
    begun = [point for point in points if point["state"] != "new" and point["title"] != HIDDEN] or points[:1]
    picked = next((point for point in points if point["point"] == st.session_state.get(key)), begun[-1])
    st.session_state[key] = picked["point"]
    return picked


def _records(visit: PageContext, picked: Row, day: date, *, is_hidden: bool) -> None:
    study, status = visit.study, visit.study.mastery[picked["point"]]
    parts.show(
        tag("p.marks", parts.mark(picked["state"], picked["state"]), tag("span.quiet", _remarks(visit, status, day)))
    )
    if is_hidden:
        parts.quiet("Its name and its records would answer a question that is coming. They show once you have had it.")
        return
    report = reports.why(study, status)
    story = [(row, what) for row, what in views.story(report) if row["day"] <= day][::-1]
    if report["waits_for"] and day >= visit.today:
        parts.quiet(f"It builds on {counted(len(report['waits_for']), 'point')} that you have yet to explain.")
    if not story:
        parts.quiet(
            "No question on it had been put by then." if day < visit.today else "No question on it has been put."
        )
    elif answers_seen.may_look(visit.site, study.env.name, "your records") and answers_seen.unfold(
        visit, "its records", [status] * (status.point.id in visit.coming), status.point.id
    ):
        is_whole = len(story) <= _LATEST_RECORDS or st.toggle(f"Show all {len(story)}")
        parts.show(tag("ul.items", *map(_record, story if is_whole else story[:_LATEST_RECORDS])))


def _remarks(visit: PageContext, status: PointStatus, day: date) -> str:
    remarks: list[str] = [status.point.kind]
    if day >= visit.today:
        review = review_days(visit.study.mastery, visit.today, visit.study.env.spec.reviews_per_day).get(
            status.point.id
        )
        remarks += ["self-assessed"] * status.standing.self_assessed + ["suspended"] * status.suspended
        remarks += [f"next review {when(review, visit.today)}"] if review else []
    return ", ".join(remarks)


def _record(entry: tuple[Report, str]) -> Html:
    row, what = entry
    is_miss = row.get("correct") is False or (row.get("verdict") == "wrong" and not row["retracted"])
    colour = "attention" if is_miss else "recalled" if row.get("correct") else row.get("kind", "introduced")
    by = f" · {grader_of(row['grader'])}" if row["grader"] else ""
    is_told = what != "recalled"  # the review beside it has the same words
    return tag(
        "li",
        tag("p.marks", parts.mark(what, colour), tag("span.quiet", parts.day_of(row["day"]) + by)),
        tag("div.prose.quiet", markup.with_maths(shorten(row["question"], 200)))
        if row["question"] and is_told
        else None,
        tag("div.prose", f"“{shorten(row['words'], 600)}”") if row["words"] and is_told else None,
        tag("p.record", row["record_id"]),
    )
