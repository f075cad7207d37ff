"""One page of a book, as printed and as text, for reading freely or beside a lesson."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from markupsafe import Markup
from starlette.responses import PlainTextResponse, Response

from yat.errors import YatError
from yat.extract.document import Exercise, Page, location, parse_location
from yat.home.settings import load_settings
from yat.sources.env_library import open_library, unread_scan
from yat.sources.places import find_place, place_name
from yat.study.mastery import question_edits
from yat.tutor.turn.events import EventStream
from yat.tutor.views.blocks import show_blocks
from yat.warehouse.library import IndexedSource, Library
from yat.web.display import blocks, markup
from yat.web.routes import Routes
from yat.web.screens import looks
from yat.web.screens.book import bookmarks
from yat.web.visit import Visit

if TYPE_CHECKING:
    from yat.extract.pdf.printed_page import PrintedPage

routes = Routes()


@dataclass
class BookPage:
    visit: Visit
    library: Library
    location: str
    source: IndexedSource
    page: Page
    citing: str  # which of the lesson's citations is marked
    notes: list[str] = field(default_factory=list)

    @property
    def paragraphs(self) -> list[str]:
        return [block.text for block in self.page.blocks]

    @cached_property
    def name(self) -> str:
        return place_name(self.library, self.location)

    @property
    def short_name(self) -> str:
        """The page's number first, and no title of the book, since a toolbar may cut it short."""
        printed = f"p. {self.page.label}" * self.source.paged
        rest = self.name.removeprefix(f"{self.source.title}, ").removesuffix(printed).rstrip(", ")
        return " · ".join(filter(None, [printed, rest]))

    @property
    def format(self) -> str:
        return self.source.file.lower().rpartition(".")[2]

    def turned(self, step: int) -> str | None:
        name, paged, number = parse_location(self.location)
        return location(name, paged, number + step) if 1 <= number + step <= self.source.page_count else None

    @cached_property
    def cited(self) -> list[str]:
        screen = self.visit.site.screen_of(self.library.env) if self.citing else None
        found = [piece for piece in map(str.strip, self.visit.given("mark").split("…")) if piece]
        return screen.cited_by(self.citing) if screen else found

    @property
    def frame(self) -> str:
        return self.visit.here("book", self.location, "layout", cited=self.citing, mark=self.visit.given("mark"))

    @cached_property
    def printed(self) -> "PrintedPage | None":
        if self.format != "pdf":
            return None
        try:
            copy = self.visit.home.version(self.source.sha256, self.source.file)
            return self.visit.site.printer.layout(copy, self.page.number, self.cited)
        except YatError as error:
            self.notes.append(str(error))
            return None

    @cached_property
    def text(self) -> Markup:
        placed, events = [(self.page.number, block) for block in self.page.blocks], EventStream("")
        show_blocks(events, self.visit.home, self.library.env, self.source, placed, with_pictures=False)
        drawn = []
        for place, (block, event) in enumerate(zip(self.page.blocks, events.this_turn, strict=True)):
            count = bool(block.box or block.kind == "figure") if self.format == "pdf" else len(block.images)
            pictures = [self.visit.here("book", self.location, "figures", place, n) for n in range(count)]
            drawn.append(blocks.block(event, pictures, self.cited))
        empty = unread_scan() if self.page.role == "scanned" else "There is no text here."
        return markup.join(drawn) or markup.tag("p.quiet", markup.sentence(empty))

    @property
    def is_in_a_chapter(self) -> bool:
        return any(self.page.number in chapter.pages for chapter in self.library.chapters_of(self.source.stem))

    @cached_property
    def exercises(self) -> list[Exercise]:
        if "@" in self.location or not any(block.purpose == "exercise" for block in self.page.blocks):
            return []
        chapters = (one for one in self.library.chapters_of(self.source.stem) if self.page.number in one.pages)
        every = (exercise for chapter in chapters for exercise in self.library.exercises_in(chapter))
        return list({one.number: one for one in every if one.page == self.page.number and one.number}.values())

    @cached_property
    def has_model(self) -> bool:
        return load_settings(self.visit.home).provider != "none"


def open_page(visit: Visit, where: str, citing: str = "") -> BookPage:
    library = open_library(visit.home, visit.warehouse, visit.env.name)[0]
    return BookPage(visit, library, where, *library.locate(where), citing)


@routes.get("/subjects/{env}/book/{where}")
def read(visit: Visit) -> Response:
    page = open_page(visit, visit.path("where"))
    cover = looks.over_text(visit, page.paragraphs)
    if not cover and "@" not in page.location:
        bookmarks.mark(visit.home, visit.env.name, page.location)
    return visit.page("book/page.html", page=page, cover=cover)


@routes.post("/subjects/{env}/turn")
def turn_to(visit: Visit) -> Response:
    library, wanted = open_library(visit.home, visit.warehouse, visit.env.name)[0], visit.given("place")
    with suppress(YatError):
        return visit.go(visit.here("book", find_place(library, wanted, visit.given("near") or None)))
    raise YatError(
        f"There is no page or section “{wanted}”. Give a page (45), a section (3.2) or a figure (Figure 3.4)."
    )


@routes.post("/subjects/{env}/cards")
def make_card(visit: Visit) -> Response:
    where = open_page(visit, visit.given("at")).location
    question_edits.write(visit.study, visit.given("question"), visit.given("answer"), "" if "@" in where else where)
    told = "The card is made. Your first lesson after today asks it."
    return PlainTextResponse(told) if visit.wants_part else visit.go_back(told)
