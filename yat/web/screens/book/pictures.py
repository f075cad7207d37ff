"""Serves what a page is drawn from: its print, its figures, and an EPUB's own markup and style sheets."""

from contextlib import suppress
from pathlib import Path

from markupsafe import Markup
from starlette.responses import FileResponse, HTMLResponse, Response

from yat.errors import YatError
from yat.sources.pictures import pictures_of
from yat.study.research.saved_files import DIAGRAMS
from yat.web.routes import Routes
from yat.web.screens.book.page import open_page
from yat.web.visit import Visit

routes = Routes()
# A book's files run nothing and fetch nothing, even when one is opened by itself.
_POLICY = (
    "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self'; form-action 'none'"
)
_FILE = {"Content-Security-Policy": f"{_POLICY}; sandbox"}
_FRAME = {"Content-Security-Policy": f"{_POLICY}; base-uri 'self'; frame-ancestors 'self'; sandbox allow-same-origin"}
_MISSING = "There is no such picture."


@routes.get("/subjects/{env}/book/{where}/print")
def printed(visit: Visit) -> Response:
    from yat.extract.pdf.printed_page import PICTURE_TYPE

    page = open_page(visit, visit.path("where"))
    copy = visit.home.version(page.source.sha256, page.source.file)
    return Response(visit.site.printer.picture(copy, page.page.number), media_type=PICTURE_TYPE)


@routes.get("/subjects/{env}/book/{where}/figures/{block:int}/{number:int}")
def figure(visit: Visit) -> Response:
    page, place, number = open_page(visit, visit.path("where")), int(visit.path("block")), int(visit.path("number"))
    placed = [(page.page.number, block) for block in page.page.blocks[place : place + 1]]
    files = [file for some in pictures_of(visit.home, visit.env.name, page.source, placed) for file in some]
    if number >= len(files):
        raise YatError(_MISSING)
    return FileResponse(files[number], headers=_FILE)


@routes.get("/subjects/{env}/book/{where}/layout")
def layout(visit: Visit) -> Response:
    from yat.extract.epub.layout import page_html

    page = open_page(visit, visit.path("where"), visit.given("cited"))
    copy, after = visit.home.version(page.source.sha256, page.source.file), page.turned(+1)
    following = page.library.locate(after)[1] if after else None
    own = page_html(
        copy,
        page.page,
        following,
        page.cited,
        lambda name: visit.here("book", page.location, "files", *name.split("/")),
    )
    body = Markup(own.body) if own else page.text
    root = visit.request.state.root
    return HTMLResponse(visit.part("book/layout.html", own=own, body=body, root=root, page=page), headers=_FRAME)


@routes.get("/subjects/{env}/book/{where}/files/{name:path}")
def member(visit: Visit) -> Response:
    from yat.extract.epub.layout import member_of

    source = open_page(visit, visit.path("where")).source
    content, kind = member_of(visit.home.version(source.sha256, source.file), visit.path("name"))
    return Response(content, media_type=kind, headers=_FILE)


@routes.get("/subjects/{env}/pictures/{stem}.pictures/{name}")
def shown_picture(visit: Visit) -> Response:
    folder = visit.home.pictures(visit.env.name, visit.path("stem"))
    return _file_in(visit.home.pictures(visit.env.name, "any").parent, folder / visit.path("name"))


@routes.get("/subjects/{env}/diagrams/{name}.svg")
def diagram(visit: Visit) -> Response:
    folder = visit.env.folder / DIAGRAMS
    return _file_in(folder, folder / f"{visit.path('name')}.svg")


def _file_in(folder: Path, path: Path) -> Response:
    with suppress(OSError):  # a name that is too long for the file system
        if path.resolve().is_relative_to(folder.resolve()) and path.is_file():
            return FileResponse(path, headers=_FILE)
    raise YatError(_MISSING)
