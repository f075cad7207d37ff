"""Joins the screens' routes into one app. Each request runs on a thread, and any failure becomes a message."""

from collections.abc import Awaitable, Callable

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from yat.errors import YatError, describe, wants_traceback
from yat.home.harness.prompts import use_harness_of
from yat.warehouse.checksum import despite_damage
from yat.web.display.static_files import static_route
from yat.web.routes import Handler
from yat.web.screens import jobs, library, looks, memory, notebook, operations, plan, today
from yat.web.screens.book import contents, page, pictures, search
from yat.web.screens.progress import history, mistakes, overview, point_map
from yat.web.screens.settings import erasure, general, model
from yat.web.screens.study import book_pane, lesson, question
from yat.web.site import ERASURE, Site
from yat.web.visit import Visit

_SCREENS = (
    *(
        today,
        lesson,
        book_pane,
        question,
        contents,
        page,
        pictures,
        search,
        plan,
        overview,
        mistakes,
        point_map,
        history,
    ),
    *(notebook, memory, library, general, model, erasure, operations, jobs, looks),
)
_MAX_FILES = 2000


def make_app(site: Site) -> Starlette:
    routes = [
        Route(path, _endpoint(site, handler), methods=[method])
        for screen in _SCREENS
        for method, path, handler in screen.routes
    ]
    return Starlette(routes=[static_route(), *routes, Route("/{_:path}", _endpoint(site, _no_such_page))])


def _no_such_page(_: Visit) -> Response:
    raise YatError("There is no such page.")


def _endpoint(site: Site, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        form = (
            await request.form(max_files=_MAX_FILES, max_fields=_MAX_FILES) if request.method == "POST" else FormData()
        )
        return await run_in_threadpool(_answer, site, handler, request, form)

    return respond


def _answer(site: Site, handler: Handler, request: Request, form: FormData) -> Response:
    def draw() -> Response:
        visit = Visit(site, request, form)
        with visit.held:
            return handler(visit)

    try:
        use_harness_of(site.home)
        if site.jobs.running(ERASURE) and not request.scope["path"].startswith("/jobs/"):
            raise YatError("yat is erasing something. Try again in a moment.")
        return draw() if request.method == "POST" else despite_damage(draw)
    except Exception as error:
        if wants_traceback(error):
            raise
        return Visit(site, request, form).failed(describe(error), 404 if isinstance(error, YatError) else 500)
