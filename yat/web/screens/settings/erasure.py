"""Erases a lesson, a source or a subject for good, after showing all that would go with it."""

from typing import cast, get_args

from starlette.responses import Response

from yat.errors import YatError
from yat.forget.target import TargetKind, envs_in, lessons_in, sources_in
from yat.home.env.env_file import load_envs
from yat.web.addresses import url
from yat.web.background import Job
from yat.web.display.paging import paged
from yat.web.routes import Routes
from yat.web.site import ERASURE, UPDATE
from yat.web.visit import Visit

routes = Routes()


@routes.get("/settings/erase")
def choices(visit: Visit) -> Response:
    from yat.forget.journal_lines import read_lines, records_in

    what, records = _what(visit), records_in(read_lines(visit.home))
    if what == "lesson":
        rows = [row | {"name": row["lesson"]} for row in lessons_in(records, None)[::-1]]
    elif what == "source":
        rows = [{"name": source.name, "env": source.env} for source in sources_in(visit.home, records, None)]
    else:
        rows = [{"name": name, "env": None} for name in envs_in(visit.home, records)]
    return visit.page(
        "settings/erase.html", what=what, titles=_titles(visit), paging=paged(rows, visit.number("page"), 25)
    )


@routes.get("/settings/erase/confirm")
def confirm(visit: Visit) -> Response:
    from yat.forget.plan import plan_forgetting
    from yat.forget.report import in_words, report_of

    plan = plan_forgetting(visit.home, _what(visit), visit.given("name"), visit.given("in") or None)
    report = report_of(visit.home, plan)
    return visit.page("settings/confirm_erasure.html", report=report, titles=_titles(visit), parts=in_words(report))


@routes.post("/settings/erase")
def erase_it(visit: Visit) -> Response:
    from yat.claude_code.saved_lesson import erase_screens_of
    from yat.forget.erase import erase, undisturbed
    from yat.forget.plan import plan_forgetting

    home, site, what, name = visit.home, visit.site, _what(visit), visit.given("name")
    if not visit.given("sure"):
        raise YatError("Nothing was erased. Tick the box first.")

    def work(job: Job) -> None:
        for update in site.jobs.running(UPDATE):
            update.finished.wait()
        site.close()
        with undisturbed(home):
            plan = plan_forgetting(home, what, name, visit.given("in") or None)
            erase_screens_of(home.root)
            job.warnings += erase(home, site.clock, plan, job.watch)
        site.jobs.keep_only(job)
        job.lines.append("It is erased.")

    return visit.go(url("jobs", site.jobs.start(ERASURE, "Erasing", work).id))


def _titles(visit: Visit) -> dict[str, str]:
    return {env.name: env.spec.title for env in load_envs(visit.home)[0]}


def _what(visit: Visit) -> TargetKind:
    if (what := visit.given("what")) not in get_args(TargetKind):
        raise YatError("Only a lesson, a source or a subject can be erased.")
    return cast(TargetKind, what)
