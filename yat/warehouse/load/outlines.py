"""Stores a source's chapters, and reads them back. Sections are read only if needed."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, overload

from yat.errors import YatError
from yat.extract.document import Document, Section
from yat.records.kinds import SourceAdded
from yat.rules.drafting.chapters import Chapter, SourceOutline, chapters_of
from yat.rules.drafting.notes.note import Note, note_of

Rows = Callable[[str, Sequence[object]], list[tuple[Any, ...]]]

_SECTIONS = """SELECT sections.title, level, page, number FROM sources LEFT JOIN sections USING (env, stem)
               WHERE env = ? AND stem = ? AND sha256 = ? ORDER BY seq"""
_CHAPTERS = """SELECT stem, sha256, title, paged, page_count, chapters
               FROM sources JOIN internal.chapters USING (env, stem) WHERE env = ? AND stem = coalesce(?, stem)"""


class _StoredSections(Sequence[Section]):
    def __init__(self, rows: Rows, env: str, stem: str, sha256: str) -> None:
        self._rows, self._env, self._stem, self._sha256 = rows, env, stem, sha256

    @cached_property
    def _all(self) -> list[Section]:
        if not (rows := self._rows(_SECTIONS, [self._env, self._stem, self._sha256])):
            raise YatError(f"The source {self._stem} was replaced or removed just now. /next goes on.")
        return [Section(*row) for row in rows if row[0] is not None]

    def __len__(self) -> int:
        return len(self._all)

    @overload
    def __getitem__(self, place: int) -> Section: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Section]: ...
    def __getitem__(self, place: int | slice) -> Section | Sequence[Section]:
        return self._all[place]


def chapters_as_stored(source: SourceAdded, document: Document) -> str:
    """As JSON. A note's come with what else is known of it."""
    chapters = chapters_of(outline := outline_of(source, document))
    rows = [(c.title, c.number, c.sections.start, c.sections.stop, c.pages.start, c.pages.stop) for c in chapters]
    return json.dumps({"rows": rows, "note": outline.note} if outline.note else rows)


def chapters_from_json(text: str) -> tuple[list[list[Any]], Note | None]:
    """From `chapters_as_stored`."""
    stored = json.loads(text)
    return (stored["rows"], Note(*stored["note"])) if isinstance(stored, dict) else (stored, None)


def outline_of(source: SourceAdded, document: Document) -> SourceOutline:
    pages = document.pages
    bare = {s.page for s in document.sections if not document.paged and pages[s.page - 1].text == s.title}
    bare |= {page.number for page in pages if not (document.paged or page.blocks)}  # a site's furniture stood there
    is_deck, title = source.file.lower().endswith(".pptx"), document.title or source.name or source.stem
    note = note_of(source, document)
    return SourceOutline(
        source.stem, source.sha256, title, document.paged, len(pages), document.sections, bare, is_deck, note
    )


def stored_chapters(rows: Rows, env: str, only: str | None = None) -> dict[str, list[Chapter]]:
    """By stem, for every source or for `only` one."""
    found = {}
    for stem, sha256, name, paged, page_count, chapters in rows(_CHAPTERS, [env, only]):
        (places, note), sections = chapters_from_json(chapters), _StoredSections(rows, env, stem, sha256)
        outline = SourceOutline(stem, sha256, name, paged, page_count, sections, note=note)
        found[stem] = [
            Chapter(outline, title, number, range(first, end), range(first_page, end_page))
            for title, number, first, end, first_page, end_page in places
        ]
    return found
