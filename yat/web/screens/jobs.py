"""The page of work that goes on in the background, and the update that keeps the charts current."""

from starlette.responses import Response

from yat.errors import YatError
from yat.home.settings import load_settings
from yat.web import streams
from yat.web.background import Job
from yat.web.routes import Routes
from yat.web.site import UPDATE, Notice
from yat.web.visit import Visit

routes = Routes()


@routes.get("/jobs/{job}")
def job_page(visit: Visit) -> Response:
    job = _job(visit)
    visit.site.last_subject = job.env or visit.site.last_subject
    return visit.page("job.html", job=job, has_model=load_settings(visit.home).provider != "none")


@routes.get("/jobs/{job}/events")
def job_events(visit: Visit) -> Response:
    job = _job(visit)
    return streams.until_done(lambda: visit.part("job_progress.html", job=job), lambda: job.is_running)


def _job(visit: Visit) -> Job:
    if not (job := visit.site.jobs.find(visit.path("job"))):
        raise YatError("That work ended before yat was last started. The Library and Operations show what came of it.")
    return job


def keep_up_to_date(visit: Visit) -> Job | None:
    """Returns the update that is under way, if the charts are behind. One that failed is not tried again unasked."""
    latest = visit.site.jobs.latest(UPDATE)
    if latest and latest.is_running:
        return latest
    if not visit.learner.state.unpublished:
        return None
    if latest and latest.problems:
        visit.notices += map(Notice, latest.problems)
        return None
    return visit.site.update()


@routes.post("/update")
def update(visit: Visit) -> Response:
    visit.site.update()
    return visit.go_back()
