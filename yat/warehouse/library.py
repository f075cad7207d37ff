"""Reads one env's sources: their outlines, their pages, and keyword lookup in them."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from yat.errors import YatError
from yat.extract.document import Document, Exercise, Page, Section, location, parse_location, split_version
from yat.extract.textbook.titles import is_glossary
from yat.rules.cards.points import CardPoints, PlacedCard
from yat.rules.drafting.book_vocabulary import CUES, NamingBlock
from yat.rules.drafting.chapters import Chapter
from yat.text.page_spans import is_page_span, spans_page
from yat.warehouse.connection import Connection
from yat.warehouse.load import blocks, cards, exercises, papers
from yat.warehouse.load.outlines import stored_chapters
from yat.warehouse.search.hit import Hit

if TYPE_CHECKING:
    from yat.warehouse.search.index import SearchIndex

MAX_QUERY_CHARS = 2000
_NAMED_STEMS = 12
_KEPT_RESULTS = 64  # a turn asks for the same few pages many times


class IndexedSource(NamedTuple):
    stem: str
    file: str
    sha256: str
    title: str
    paged: bool
    page_count: int
    size: int
    modified_ns: int
    text_checksum: str = ""  # of what was read, which a new format, encoding or release changes as an edit does
    skimmed: bool = False
    fetched: date | None = None  # of the copy of a web page


_SOURCES = f"""SELECT {", ".join(IndexedSource._fields)} FROM sources JOIN internal.source_files USING (env, stem)
               WHERE env = ?"""


class Copies(Protocol):
    """The kept copies of the env's sources, which have what the warehouse does not."""

    def earlier(self, stem: str, hash_start: str) -> tuple[IndexedSource, Document]:
        """A version that has been replaced or removed."""

    def close_pages(self, library: "Library", source: IndexedSource, numbers: Sequence[int]) -> list[Page]:
        """Pages of a source that the warehouse has only skimmed."""

    def close_exercises(
        self, library: "Library", source: IndexedSource, pages: range, skimmed: Sequence[Exercise]
    ) -> list[Exercise]:
        """The exercises on those pages of it. The `skimmed` ones tell where their answers are."""


class Library:
    def __init__(
        self,
        env: str,
        read: Callable[[], AbstractContextManager[Connection | None]],
        copies: Copies | None = None,
    ) -> None:
        self._copies = copies
        self.env = env
        self.read = read
        self._index: SearchIndex | None = None
        self._edition: object = None  # of the warehouse that the index was loaded from
        self._kept: dict[tuple[object, ...], list[tuple[Any, ...]]] = {}
        self._kept_from: Connection | None = None
        self._exercises: tuple[object, list[exercises.SourceExercises]] = None, []  # and the rows that gave them
        self._papers: tuple[object, papers.Papers] = None, papers.stored_papers([])

    def _rows(self, query: str, parameters: Sequence[object]) -> list[tuple[Any, ...]]:
        """One connection sees one file, so the rows that it gave a moment ago still hold."""
        with self.read() as connection:
            if connection is not self._kept_from or len(self._kept) > _KEPT_RESULTS:
                self._kept, self._kept_from = {}, connection
            kept, key = self._kept, (query, *parameters)
            if key not in kept:
                kept[key] = connection.execute(query, parameters).fetchall() if connection else []
            return kept[key]

    def sources(self) -> list[IndexedSource]:
        return [IndexedSource(*row) for row in self._rows(f"{_SOURCES} ORDER BY stem", [self.env])]

    def chapters(self) -> dict[str, list[Chapter]]:
        return stored_chapters(self._rows, self.env)

    def chapters_of(self, stem: str) -> list[Chapter]:
        return stored_chapters(self._rows, self.env, stem).get(stem, [])

    def pages(self, stem: str, numbers: range) -> list[Page]:
        """A skimmed source's are read closely first, since a skim garbles formulas."""
        with self.read():
            if self._copies and (skim := self._skims().get(stem)):
                return self._copies.close_pages(self, skim, [n for n in numbers if 1 <= n <= skim.page_count])
            return self.stored_pages(stem, numbers)

    def stored_pages(self, stem: str, numbers: range) -> list[Page]:
        """For a page's label, role and sections, which a skim has right."""
        return list(blocks.stored_pages(self._rows(blocks.PAGES, [self.env, stem, numbers.start, numbers.stop - 1])))

    def _skims(self) -> dict[str, IndexedSource]:
        return {row[0]: IndexedSource(*row) for row in self._rows(f"{_SOURCES} AND skimmed", [self.env])}

    def labelled_pages(self, stem: str) -> list[tuple[str, int]]:
        """The label of each figure, table and example, with its page."""
        return self._rows(
            "SELECT label, page FROM blocks WHERE env = ? AND stem = ? AND label NOTNULL", [self.env, stem]
        )

    def naming_blocks(self) -> list[NamingBlock]:
        """The prose of all its sources that may define a term or give one another name."""
        with self.read():
            titles = self._rows("SELECT DISTINCT title FROM sections WHERE env = ?", [self.env])
            glossaries = tuple(title for (title,) in titles if is_glossary(title)) or ("",)
            return list(blocks.naming_blocks(self._rows(blocks.NAMING, [self.env, CUES, glossaries])))

    def card_versions(self) -> dict[str, str]:
        """The SHA-256 of each source that has flashcards, by stem."""
        return cards.card_versions(self._rows, self.env)

    def cards(self) -> list[PlacedCard]:
        with self.read():
            return cards.stored_cards(self._rows, self.env)

    def card_points(self, outdated: frozenset[str] = frozenset()) -> CardPoints:
        with self.read():
            return cards.stored_card_points(self._rows, self.env, outdated)

    def stored_exercises(self) -> list[exercises.SourceExercises]:
        return exercises.with_other_keys(exercises.stored_exercises(self._rows(exercises.FOUND, [self.env])))

    def papers(self) -> papers.Papers:
        if self._papers[0] != (rows := self._rows(papers.PAPERS, [self.env])):
            self._papers = rows, papers.stored_papers(rows)
        return self._papers[1]

    def exercises_in(self, chapter: Chapter) -> list[Exercise]:
        """Those on its pages. An answer that is in another source counts only once that has been read closely."""
        stem, skims = chapter.source.stem, self._skims()
        rows = self._rows(exercises.FOUND, [self.env])
        if self._exercises[0] is not rows:
            self._exercises = rows, self.stored_exercises()
        every = (one for source in self._exercises[1] if source.stem == stem for one in source.exercises)
        found = [one for one in every if one.page in chapter.pages]
        if found and self._copies and stem in skims:
            return self._copies.close_exercises(self, skims[stem], chapter.pages, found)
        return [replace(one, answer=None) if one.answer and one.answer.stem in skims else one for one in found]

    def sections(self, stem: str) -> list[Section]:
        query = "SELECT title, level, page, number FROM sections WHERE env = ? AND stem = ? ORDER BY seq"
        return [Section(*row) for row in self._rows(query, [self.env, stem])]

    def page_labelled(self, stem: str, label: str) -> int | None:
        """A page with no printed number is labelled with its physical one, and gives way to one that prints it."""
        query = """SELECT page FROM pages WHERE env = ? AND stem = ? AND page_label = ?
                   ORDER BY role != 'body', page::VARCHAR = page_label, page"""
        spans = "SELECT page, page_label FROM pages WHERE env = ? AND stem = ? AND page_label LIKE 'p%' ORDER BY page"
        if spanning := [(int(page), span) for page, span in self._rows(spans, [self.env, stem]) if is_page_span(span)]:
            return next((page for page, span in spanning if spans_page(span, label)), None)  # where that page starts
        return next((int(page) for (page,) in self._rows(query, [self.env, stem, label])), None)

    def labels(self, stem: str) -> dict[int, str]:
        return dict(self._rows("SELECT page, page_label FROM pages WHERE env = ? AND stem = ?", [self.env, stem]))

    def unread_scans(self) -> dict[str, int]:
        """By stem, the number of pages that wait for OCR."""
        query = "SELECT stem, count(*) FROM pages WHERE env = ? AND role = 'scanned' GROUP BY stem"
        return dict(self._rows(query, [self.env]))

    def source(self, stem: str) -> IndexedSource:
        sources = self.sources()
        if source := next((source for source in sources if source.stem.casefold() == stem.casefold()), None):
            return source
        known = ", ".join(source.stem for source in sources[:_NAMED_STEMS]) or "none yet; `yat add` adds one"
        more = ", and more that `yat sources` lists" * (len(sources) > _NAMED_STEMS)
        raise YatError(f"The subject {self.env} has no source {stem!r}. Its sources: {known}{more}.")

    def locate(self, where: str) -> tuple[IndexedSource, Page]:
        name, paged, number = parse_location(where)
        stem, version = split_version(name)
        with self.read():
            is_earlier = version and not any(s.stem == stem and s.sha256.startswith(version) for s in self.sources())
            source, old = (
                self._copies.earlier(stem, version) if is_earlier and self._copies else (self.source(stem), None)
            )
            if paged != source.paged or not 1 <= number <= source.page_count:
                first, last = (location(name, source.paged, end) for end in (1, source.page_count))
                raise YatError(f"There is no {where}. That source runs from {first} to {last}.")
            return source, old.pages[number - 1] if old else self.pages(source.stem, range(number, number + 1))[0]

    def version(self, stem: str, hash_start: str) -> Document:
        """Read anew from its kept copy."""
        if not self._copies:
            raise YatError(f"{stem} has no version {hash_start}.")
        return self._copies.earlier(stem, hash_start)[1]

    def lookup(self, query: str, limit: int) -> list[Hit]:
        if len(query) > MAX_QUERY_CHARS:
            raise YatError(f"That query is too long. The limit is {MAX_QUERY_CHARS} characters.")
        with self.read() as connection:
            return self._search_index(connection).find(query, limit, self._reread) if connection else []

    def _reread(self, wanted: list[tuple[str, int]]) -> dict[tuple[str, int], Page]:
        return {
            (stem, page.number): page
            for stem, skim in self._skims().items()
            if self._copies
            for page in self._copies.close_pages(self, skim, [number for other, number in wanted if other == stem])
        }

    def _search_index(self, connection: Connection) -> "SearchIndex":
        """Loaded at the first lookup, and again after a publish."""
        from yat.warehouse.search.index import SearchIndex  # a lesson opens without numpy

        edition = self._rows("SELECT edition FROM internal.build", [])
        if not self._index or edition != self._edition:
            self._index, self._edition = SearchIndex(connection, self.env), edition
        return self._index
