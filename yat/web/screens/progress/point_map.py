"""The map: every point by chapter as it stood on any day, what builds on what, and the answers behind a point."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from functools import cache

from starlette.responses import Response

from yat.rules.mastery.counts import point_counts, review_days, unsuspended
from yat.rules.mastery.hidden_keys import HIDDEN, hidden_terms
from yat.rules.mastery.mastery_map import PointStatus
from yat.study.mastery import reports
from yat.text.formulas.readable import readable
from yat.tutor.views.reports import story
from yat.web.display import graphs
from yat.web.routes import Routes
from yat.web.screens import jobs, looks
from yat.web.visit import Visit

routes = Routes()
_STATES_ON = "SELECT point, state FROM point_states WHERE env = $env AND since <= $day AND coalesce(until > $day, true)"
_IN_A_GROUP = 60  # points, past which a unit is drawn in parts


@routes.get("/subjects/{env}/progress/map")
def point_map(visit: Visit) -> Response:
    study, statuses = visit.study, visit.study.mastery.all()
    if not statuses:
        return visit.page("progress/map.html", groups=[])
    spans = visit.rows("SELECT min(day) AS first FROM mastery_events WHERE env = $env")
    first = min(next((span["first"] for span in spans), None) or visit.today, visit.today)
    span = (visit.today - first).days
    day = first + timedelta(min(span, visit.number("day", span)))
    states, hidden, groups = _states_on(visit, day), hidden_terms(study.mastery, visit.today), _groups(statuses)
    begun = [one for one in statuses if states[one.point.id] != "new" and one.point.id not in hidden] or statuses[:1]
    number = visit.number("point", -1)  # a term's id would be its key
    picked = statuses[number] if 0 <= number < len(statuses) else begun[-1]
    group = next(group for group in groups if any(status is picked for status in group))
    own = {status.point.id for status in group}
    edges = [(name, status.point.id) for status in group for name in status.requires if name in own]
    titles = {s.point.id: HIDDEN if s.point.id in hidden else readable(s.point.title) for s in group}
    name_of = cache(study.unit_namer())
    return visit.page(
        "progress/map.html",
        groups=[(name_of(one[0].point.unit) or "Your own points", one, one is group) for one in groups],
        numbers={status.point.id: number for number, status in enumerate(statuses)},
        states=states,
        counts=Counter(states[status.point.id] for status in unsuspended(statuses)),
        suspended=point_counts(statuses).suspended,
        graph=graphs.laid_out(titles, edges),
        titles=titles,
        picked=picked,
        is_hidden=picked.point.id in hidden,
        first=first,
        day=day,
        span=span,
        update=jobs.keep_up_to_date(visit) if day < visit.today else None,
        **_evidence(visit, picked, day),
    )


def _groups(statuses: list[PointStatus]) -> list[list[PointStatus]]:
    units = defaultdict(list)
    for status in statuses:
        units[status.point.unit].append(status)
    return [unit[start : start + _IN_A_GROUP] for unit in units.values() for start in range(0, len(unit), _IN_A_GROUP)]


def _states_on(visit: Visit, day: date) -> dict[str, str]:
    """The present is read as Today reads it. Only an earlier day comes from the warehouse."""
    statuses = visit.study.mastery.all()
    if day >= visit.today:
        return {status.point.id: status.standing.state for status in statuses}
    then = {row["point"]: row["state"] for row in visit.rows(_STATES_ON, day=day)}
    return {status.point.id: then.get(status.point.id, "new") for status in statuses}


def _evidence(visit: Visit, status: PointStatus, day: date) -> dict[str, object]:
    study, name = visit.study, status.point.id
    report = reports.why(study, status)
    return {
        "story": [(row, what) for row, what in story(report) if row["day"] <= day][::-1],
        "waits_for": len(report["waits_for"]),
        "review": review_days(study.mastery, visit.today, study.env.spec.reviews_per_day).get(name),
        "origin": study.place_name(status.point.location) if status.point.location else "",
        "is_coming": name in looks.coming(visit),
        "cover": looks.over_points(visit, [name]),
    }


@routes.post("/subjects/{env}/progress/map")
def suspend(visit: Visit) -> Response:
    is_suspended = visit.given("suspend") == "yes"
    visit.study.suspend(visit.study.point(visit.given("named")), suspended=is_suspended)
    return visit.go_back("That point is no longer asked." if is_suspended else "That point is asked again.")
