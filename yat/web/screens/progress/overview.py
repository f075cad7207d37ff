"""Progress at a glance: where the learner stands, and their weak topics."""

from starlette.responses import Response

from yat.rules.mastery.counts import point_counts
from yat.study.exam.weak_report import weak_rows
from yat.study.mastery import chapters, reports
from yat.tutor.views.exam import topic_name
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
        from_anki=len(study.mastery.carried_over),
        forecast=reports.readiness(study),
        weak=[row | {"name": topic_name(row["topic"], is_telling)} for row in weak_rows(study)],
        mistakes=len(study.progress.practice.mistakes),
        chapters=[row | {"title": name_of(row["title"])} for row in chapters.chapter_rows(study) if row["points"]],
        cover=looks.over_points(visit, ()),
    )
