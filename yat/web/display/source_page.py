"""A cited page beside the chat or the search: a PDF's as it was printed, and any other as its text."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from yat.errors import YatError
from yat.extract.document import location, parse_location
from yat.extract.pdf.page_image import picture_of
from yat.home.paths import Home
from yat.sources.env_library import unread_scan
from yat.sources.places import place_name
from yat.sources.shown_page import ShownPage, show_page
from yat.tutor.turn.events import Event, EventStream
from yat.tutor.views.blocks import show_blocks
from yat.warehouse.library import Library
from yat.web.display import blocks, parts
from yat.web.display.markup import tag


@dataclass
class OpenedPage:
    shown: ShownPage
    name: str
    blocks: list[Event] = field(default_factory=list)
    picture: bytes | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def paragraphs(self) -> list[str]:
        return [block.text for block in self.shown.page.blocks]


def open_page(home: Home, library: Library, where: str) -> OpenedPage:
    shown = show_page(library, where)
    opened = OpenedPage(shown, place_name(library, shown.location, in_full=True))
    source = opened.shown.source
    if (copy := home.version(source.sha256, source.file)).suffix == ".pdf":
        try:
            opened.picture = picture_of(copy, opened.shown.page.number)
        except YatError as error:
            opened.notes.append(str(error))
    show_blocks(events := EventStream(""), home, library.env, source, shown.blocks, with_pictures=not opened.picture)
    opened.blocks = events.this_turn
    return opened


def draw(opened: OpenedPage, turn_to: Callable[[str], None], close: Callable[[], None]) -> None:
    shown, source = opened.shown, opened.shown.source
    stem, paged, number = parse_location(shown.location)
    with st.container(border=True, key="source_page"):
        parts.show(tag("p.source", tag("strong", opened.name)))
        with st.container(horizontal=True):
            for words, other in (("Previous", number - 1), ("Next", number + 1)):
                turn = parts.action(partial(turn_to, location(stem, paged, other)))
                st.button(words, on_click=turn, disabled=not 1 <= other <= source.page_count, size="small")
            st.button("Close", on_click=close, size="small")
        for note in opened.notes:
            parts.notice(note)
        if opened.picture:
            st.image(opened.picture, width="stretch", output_format="PNG", alt=f"Page {shown.page.label}, as printed")
        with st.expander("Its text") if opened.picture else st.container():
            parts.show(*map(blocks.block, opened.blocks))
            if not shown.page.blocks:
                parts.quiet(unread_scan() if shown.page.role == "scanned" else "There is no text here.")
