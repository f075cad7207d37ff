"""Reads from the kept copy of a source what the warehouse lacks: an earlier version, or a skimmed book's pages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle

from yat.errors import YatError
from yat.extract.close_reading import read_closely
from yat.extract.document import Document, Exercise, Page
from yat.extract.readers import extract
from yat.home.paths import Home
from yat.records.kinds import SourceAdded
from yat.rules.drafting.course import CourseState
from yat.text.numerals import ranges_of
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.library import IndexedSource, Library


class KeptCopies:
    def __init__(self, home: Home, warehouse: Warehouse, env: str) -> None:
        self.home, self.warehouse, self.env = home, warehouse, env
        self._recorded = CourseState()  # loaded when a version is asked for that it lacks
        self._read: dict[str, Document] = {}
        self._close: dict[tuple[str, int], Page] = {}  # by the source's checksum and the page's number

    def earlier(self, stem: str, hash_start: str) -> tuple[IndexedSource, Document]:
        """It is read from its kept copy each time, since the warehouse holds only current versions."""
        if not (found := self._version(stem, hash_start)):
            self._recorded = load_sources(self.home, self.warehouse, [self.env])[self.env].course
            found = self._version(stem, hash_start)
        if not found:
            raise YatError(f"{stem} has no version {hash_start}. `yat sources versions {stem}` lists them.")
        copy = self.home.version(found.sha256, found.file)
        if found.sha256 not in self._read:
            try:
                self._read[found.sha256] = extract(copy, found.encoding, cache=self.home.transcript(found.sha256))
            except YatError as error:
                raise YatError(f"Could not read {copy}, which is that version of {stem}: {error}") from None
        document = self._read[found.sha256]
        size = len(document.pages)
        return IndexedSource(found.stem, found.file, found.sha256, document.title, document.paged, size, 0, 0), document

    def _version(self, stem: str, hash_start: str) -> SourceAdded | None:
        versions = self._recorded.versions(stem) or self._recorded.versions_named(stem)
        return next((version for version in versions if version.sha256.startswith(hash_start)), None)

    def close_pages(self, library: Library, source: IndexedSource, numbers: Sequence[int]) -> list[Page]:
        """A page is read once for as long as the library is open, so that it is the same each time."""
        unread = sorted({number for number in numbers if (source.sha256, number) not in self._close})
        if wanted := ranges_of(unread):
            self._read_closely(library, source, wanted)
        return [self._close[source.sha256, number] for number in numbers]

    def close_exercises(
        self, library: Library, source: IndexedSource, pages: range, skimmed: Sequence[Exercise]
    ) -> list[Exercise]:
        """They are read together with their answers' pages. An answer holds only if the skim found the same one."""
        keys = {
            (one.number, one.page, one.answer.places[0][0]) for one in skimmed if one.answer and not one.answer.stem
        }
        answer_pages = {page for one in skimmed if one.answer and not one.answer.stem for page, _ in one.answer.places}
        (excerpt,) = self._read_closely(library, source, ranges_of(sorted({*pages, *answer_pages})), together=True)
        return [
            one if one.answer and (one.number, one.page, one.answer.places[0][0]) in keys else replace(one, answer=None)
            for one in excerpt.exercises
            if one.page in pages
        ]

    def _read_closely(
        self, library: Library, source: IndexedSource, wanted: Sequence[range], *, together: bool = False
    ) -> list[Document]:
        copy, skimmed = self.home.version(source.sha256, source.file), partial(library.stored_pages, source.stem)
        try:
            sections = library.sections(source.stem)
            excerpts = read_closely(copy, wanted, sections, source.page_count, skimmed, together=together)
        except (YatError, OSError) as error:
            raise YatError(f"Could not read {copy}: {error} `yat run nightly` reads {source.stem} again.") from None
        for run, excerpt in zip(wanted, cycle(excerpts)):
            self._close |= {(source.sha256, page.number): page for page in excerpt.pages if page.number in run}
        return excerpts
