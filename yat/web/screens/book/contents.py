"""The book's contents: its chapters, with the learner's progress in each, and where they left off."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from starlette.responses import Response

from yat.errors import YatError
from yat.extract.document import parse_location
from yat.extract.roles import split_number
from yat.rules.drafting.chapters import Chapter
from yat.study.mastery import chapters
from yat.web.display.paging import paged
from yat.web.routes import Routes
from yat.web.screens.book.bookmarks import bookmarks
from yat.web.visit import Visit

routes = Routes()


@routes.get("/subjects/{env}/book")
def contents(visit: Visit) -> Response:
    study = visit.study
    listed = paged(
        list(zip(chapters.chapter_rows(study), study.course.chapters, strict=True)), visit.number("page"), 50
    )
    name_of, is_telling = study.unit_namer(), study.title_check()
    exercises = defaultdict(set)
    for found in visit.rows("SELECT DISTINCT stem, location FROM exercises WHERE env = $env"):
        exercises[found["stem"]].add(parse_location(found["location"])[2])
    rows = [
        row
        | {"title": name_of(row["title"]), "book": chapter.source.title, "sections": _sections(chapter, is_telling)}
        | {"location": chapter.source.location(chapter.pages[0]), "name": row["chapter"] or row["title"]}
        | {"has_exercises": any(page in chapter.pages for page in exercises[chapter.source.stem])}
        for row, chapter in listed.items
    ]
    return visit.page("book/contents.html", rows=rows, paging=listed, resume=_resume(visit))


def _sections(chapter: Chapter, is_telling: Callable[[str], bool]) -> list[tuple[str, str, str]]:
    """The number, title and location of each that is just below the chapter."""
    inside = [chapter.source.sections[place] for place in chapter.sections[1:] if place >= 0]
    top = min((section.level for section in inside), default=0)
    return [
        (section.number, "Its title would give an answer away" if is_telling(title) else title, where)
        for section in inside
        if section.level == top
        for title, where in [(split_number(section.title)[1] or section.title, chapter.source.location(section.page))]
    ]


def _resume(visit: Visit) -> tuple[str, str] | None:
    """The location and the name of the page that was last open, or else of the place in a read-along."""
    read_along = (mark.spot.location for mark in visit.study.progress.read_along.bookmarks.values())
    for where in reversed([*read_along, *bookmarks(visit.home, visit.env.name).values()]):
        with suppress(YatError):
            visit.study.library.locate(where)
            return where, visit.study.place_name(where)
    return None


@routes.post("/subjects/{env}/chapters")
def omit(visit: Visit) -> Response:
    is_omitted = visit.given("omit") == "yes"
    visit.site.end_lesson(visit.env.name)
    chapter = chapters.omit(visit.study, visit.given("chapter"), omitted=is_omitted)
    return visit.go_back(f"“{chapter.title}” is {'left out of' if is_omitted else 'back in'} lessons and reviews.")
