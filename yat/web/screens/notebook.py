"""The notebook: notes to keep or drop, those that are kept, and all of them as one file."""

from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from yat.errors import YatError
from yat.rules.mastery.hidden_keys import HIDDEN, hidden_terms
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.memory.cards import is_own_card
from yat.rules.memory.notes import Note
from yat.study.memory.notebook import Notebook
from yat.study.memory.notebook_book import compile_book
from yat.web.display.paging import paged
from yat.web.routes import Routes
from yat.web.screens import looks
from yat.web.visit import Row, Visit

routes = Routes()
_PENDING = 10  # in view


@routes.get("/subjects/{env}/notebook")
def notebook(visit: Visit) -> Response:
    study, book, wanted = visit.study, Notebook(visit.study), visit.given("q").casefold()
    named = dict.fromkeys(note.point for note in reversed(study.progress.notebook.kept))
    statuses = list({s.point.id: s for s in filter(None, map(study.mastery.find, named))}.values())
    if wanted:
        texts = {note.point: note.text for note in study.progress.notebook.kept}
        statuses = [
            s for s in statuses if wanted in " ".join([s.point.title, *(texts.get(n, "") for n in s.names)]).casefold()
        ]
    listed, pending = paged(statuses, visit.number("page"), 20), book.pending()
    coming, hidden = looks.coming(visit), hidden_terms(study.mastery, visit.today)

    def row(status: PointStatus, note: Note) -> Row:
        name = status.point.id
        cover = looks.over_points(visit, [name]) if name in coming else None
        title = HIDDEN if name in hidden else status.point.title
        return {"point": status.point, "title": title, "note": note, "is_coming": name in coming, "cover": cover}

    writable = [one.point for one in study.mastery.covered() if one.point.id not in hidden]
    return visit.page(
        "notebook.html",
        pending=[row(status, note) for status, note in pending[:_PENDING]],
        more_pending=max(0, len(pending) - _PENDING),
        kept=[row(status, note) for status in listed.items if (note := book.latest(status))],
        has_notes=bool(named),
        cards=[s for s in reversed(study.mastery.all()) if is_own_card(s.point) and not s.suspended],
        query=visit.given("q"),
        paging=listed,
        writable=writable[::-1],
        cover=looks.over_points(visit, ()),
    )


@routes.post("/subjects/{env}/notebook/settle")
def settle(visit: Visit) -> Response:
    keep = visit.given("keep") == "yes"
    Notebook(visit.study).settle(visit.study.point(visit.given("point")), keep=keep, seen=visit.given("note"))
    return visit.go_back("Kept in your notebook." if keep else "That note is dropped.")


@routes.post("/subjects/{env}/notebook/write")
def write(visit: Visit) -> Response:
    """With the `note` that was on screen it is a new version of that, and with none it is added to the point's page."""
    book, status, text = Notebook(visit.study), visit.study.point(visit.given("point")), visit.given("text")
    if not text:
        raise YatError("The note is empty, so nothing was saved.")
    if not (seen := visit.given("note")):
        book.add(status, text)
    elif book.need_latest(status).record != seen:
        raise YatError("That note has changed since you opened it. Your words are still in the box: save them again.")
    elif text != book.need_latest(status).text:
        book.revise(status, text)
    return visit.go_back("Saved in your notebook.")


@routes.get("/subjects/{env}/notebook.md")
def export(visit: Visit) -> Response:
    with TemporaryDirectory() as folder:
        compile_book(Notebook(visit.study), target := Path(folder, "notes.md"))
        headers = {"Content-Disposition": 'attachment; filename="notes.md"'}
        return Response(target.read_bytes(), media_type="text/markdown", headers=headers)
