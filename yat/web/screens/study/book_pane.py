"""The book beside the conversation. It stays covered while the learner is to answer from memory."""

from starlette.responses import HTMLResponse, Response

from yat.web.routes import Routes
from yat.web.screens import looks
from yat.web.screens.book.page import open_page
from yat.web.visit import Visit

routes = Routes()


@routes.get("/subjects/{env}/study/book")
def pane(visit: Visit) -> Response:
    """`at` is a place that the learner has turned to. With none, it is the lesson's own."""
    screen, wanted = visit.site.screen_of(visit.env.name), visit.given("at")
    place = screen.latest.place if screen else None
    where = wanted or (place.location if place else "")
    page, cover = None, None
    if screen and where and (wanted or screen.latest.is_book_open) and not screen.controls.closed_book:
        page = open_page(visit, where, visit.given("cited") if wanted else "now")
        cover = looks.over_text(visit, page.paragraphs)
    return HTMLResponse(visit.part("study/pane.html", screen=screen, where=where, page=page, cover=cover))
