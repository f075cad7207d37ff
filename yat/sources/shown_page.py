"""Opens the page, the section or the figure that a learner names."""

from dataclasses import dataclass, replace

from yat.extract.document import Page, location, pinned
from yat.rules.drafting.chapters import find_chapter
from yat.sources.places import figure_named, find_place
from yat.sources.references import Placed, with_referenced
from yat.text.tables import rows_in
from yat.warehouse.library import IndexedSource, Library


@dataclass(frozen=True)
class ShownPage:
    location: str
    page: Page
    source: IndexedSource
    blocks: list[Placed]  # the page's, and the figures and tables on other pages that its exercises need
    rest: str = ""  # the location where the section that was asked for goes on

    @property
    def tables(self) -> list[list[list[str]]]:
        return [rows_in(block.text) for block in self.page.blocks if block.kind == "table"]


def show_page(library: Library, wanted: str, near: str | None = None) -> ShownPage:
    """`wanted` and `near` are as for `find_place`. A section is shown from its heading on, and a figure by itself."""
    with library.read():
        where = find_place(library, wanted, near)
        source, page = library.locate(where)
        if "@" in where:
            found = pinned(location(source.stem, source.paged, page.number), source.sha256)
            return ShownPage(found, page, source, [(page.number, block) for block in page.blocks])
        name = wanted.strip().removeprefix(source.stem).strip(", ")
        section = (
            None
            if where == wanted.strip() or name.isdecimal()
            else find_chapter(name, library.chapters_of(source.stem))
        )
        if figure := figure_named(library, source, name):
            return ShownPage(where, replace(page, blocks=[block for _, block in figure]), source, figure)
        if section and section[1] == page.number:
            page = replace(page, blocks=[block for block in page.blocks if block.section >= section[2]])
        blocks = [(page.number, block) for block in page.blocks]
        exercises = [placed for placed in blocks if placed[1].purpose == "exercise" or placed[1].label]
        blocks += with_referenced(library, source.stem, exercises)[len(exercises) :]
        rest = (
            location(source.stem, source.paged, page.number + 1)
            if section and _goes_on(library, source, section[2], page)
            else ""
        )
    return ShownPage(location(source.stem, source.paged, page.number), page, source, blocks, rest)


def _goes_on(library: Library, source: IndexedSource, section: int, page: Page) -> bool:
    sections = library.sections(source.stem)
    after = (later for later in sections[section + 1 :] if later.level <= sections[section].level)
    return page.number < next((later.page - (not source.paged) for later in after), source.page_count)
