"""Progress at a glance: where the learner stands, their weak topics, and the mistake book."""

from starlette.responses import Response

from yat.errors import YatError
from yat.rules.mastery.counts import point_counts
from yat.rules.mastery.practice import Mistake
from yat.study.exam.weak_report import weak_rows
from yat.study.grading import answers
from yat.study.mastery import chapters, reports
from yat.tutor.views.exam import topic_name
from yat.web.display.paging import paged
from yat.web.routes import Routes
from yat.web.screens import looks
from yat.web.visit import Visit

routes = Routes()


@routes.get("/subjects/{env}/progress")
def overview(visit: Visit) -> Response:
    study = visit.study
    is_telling, name_of = study.title_check(), study.unit_namer()
    return visit.page(
        "progress/overview.html",
        counts=point_counts(study.mastery.all()),
        forecast=reports.readiness(study),
        weak=[row | {"name": topic_name(row["topic"], is_telling)} for row in weak_rows(study)],
        mistakes=len(study.progress.practice.mistakes),
        chapters=[row | {"title": name_of(row["title"])} for row in chapters.chapter_rows(study) if row["points"]],
        cover=looks.over_points(visit, ()),
    )


@routes.get("/subjects/{env}/progress/mistakes")
def mistakes(visit: Visit) -> Response:
    study, practice, is_closed = visit.study, visit.study.progress.practice, bool(visit.given("closed"))
    listed = paged(range(len(practice.closed if is_closed else practice.mistakes))[::-1], visit.number("page"), 20)
    every = list(practice.mistakes.values())
    found = [
        Mistake.model_validate_json(practice.closed[place]) if is_closed else every[place] for place in listed.items
    ]
    rows = [reports.mistake_row(study, mistake) | {"origin": study.origin(mistake.question)} for mistake in found]
    coming = looks.coming(visit)
    return visit.page(
        "progress/mistakes.html",
        rows=[
            row | {"cover": looks.over_points(visit, [row["point"]]) if row["point"] in coming else None}
            for row in rows
        ],
        coming=coming,
        is_closed=is_closed,
        sizes=(len(practice.mistakes), len(practice.closed)),
        paging=listed,
        cover=looks.over_points(visit, ()),
    )


@routes.post("/subjects/{env}/progress/mistakes")
def correct(visit: Visit) -> Response:
    open_ones = visit.study.progress.practice.mistakes.values()
    if not (mistake := next((one for one in open_ones if visit.given("mistake") in one.records), None)):
        raise YatError("That mistake is no longer open.")
    if not visit.given("text"):
        raise YatError("Write what you will remember.")
    answers.correct(visit.study, mistake, visit.given("text"))
    return visit.go_back("Saved in your mistake book.")
