"""Plan: an exam's date, chapters and weekdays, and the calendar up to it."""

from datetime import date, timedelta

from starlette.responses import Response

from yat.errors import YatError
from yat.home.env.env_file import WEEKDAYS
from yat.rules.drafting.chapters import numbered
from yat.rules.exam.plan import LONGEST
from yat.rules.messages.exam_details import ExamDetails
from yat.study.exam import goal
from yat.study.mastery import next_point
from yat.tutor.views import exam
from yat.web.routes import Routes
from yat.web.visit import Visit

routes = Routes()


@routes.get("/subjects/{env}/plan")
def plan(visit: Visit) -> Response:
    study = visit.study
    report, is_telling, name_of = goal.report(study), study.title_check(), study.unit_namer()
    scope = {step.chapter for step in next_point.exam_scope(study)}
    is_ahead = bool(report["date"] and report["date"] > visit.today)
    return visit.page(
        "plan.html",
        report=report,
        is_ahead=is_ahead,
        has_exercises=bool(study.course.chapters or study.course.map.points or study.library.papers().covers),
        chapters=[(label, name_of(one.title), one in scope) for label, one in numbered(study.course.chapters) if label],
        weekdays=WEEKDAYS,
        earliest=visit.today + timedelta(1),
        latest=visit.today + LONGEST,
        days={row["day"]: row | {"span": exam.span_of(row["topics"], is_telling)} for row in report["days"]},
        weeks=_weeks(visit.today, report["date"]) if is_ahead else [],
        first_over=exam.topic_name(report["first_over"], is_telling) if is_ahead and not report["fits"] else "",
        scope=exam.chapters_in_words(report["chapters"]) if scope else "the whole subject",
    )


def _weeks(first: date, last: date) -> list[list[date]]:
    monday = first - timedelta(first.weekday())
    return [[monday + timedelta(start + day) for day in range(7)] for start in range(0, (last - monday).days + 1, 7)]


@routes.post("/subjects/{env}/plan")
def set_exam(visit: Visit) -> Response:
    try:
        day = date.fromisoformat(visit.given("date"))
    except ValueError:
        raise YatError("Choose the day of your exam.") from None
    if not (days := tuple(name for name in WEEKDAYS if name in visit.all_given("day"))):
        raise YatError("Choose at least one day of the week to study on.")
    before = goal.saved_goal(visit.study)
    goal.set_goal(visit.study, ExamDetails(day, ",".join(visit.all_given("chapter")), days))
    _follow(visit, has_moved=before["goal_chapters"] != goal.saved_goal(visit.study)["goal_chapters"])
    return visit.go(visit.here("plan"), "Your exam is set, and lessons follow this plan.")


@routes.post("/subjects/{env}/plan/clear")
def clear_exam(visit: Visit) -> Response:
    goal.clear_goal(visit.study)
    _follow(visit, has_moved=False)
    return visit.go(visit.here("plan"), "No exam is set any more.")


def _follow(visit: Visit, *, has_moved: bool) -> None:
    """An open lesson reads the new plan, and one that was on other chapters ends."""
    visit.site.end_lesson(visit.env.name) if has_moved else visit.site.set_lessons_aside()
