"""An env's course: its chapters, its map of points and its roadmap, kept current as their files change."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from yat.errors import YatError
from yat.extract.document import SHORT_HASH, location, parse_location, split_version
from yat.extract.quotes import MAX_PHRASE_CHARS, find_phrase
from yat.home.env.env_file import Env
from yat.home.env.point_map import (
    Drafted,
    Point,
    PointMap,
    append_drafts,
    append_points,
    load_map,
    map_path,
)
from yat.records.kinds import Citation
from yat.rules.cards.embeds import waiting_in_words
from yat.rules.cards.points import CardPoints, with_cards
from yat.rules.drafting.book_vocabulary import namings_of_map
from yat.rules.drafting.chapter_points import RULES_VERSION, draft_chapter
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.chapters import Chapter, find_chapter
from yat.rules.drafting.course import CoursePlace
from yat.rules.drafting.notes.links import NoteLinks
from yat.rules.drafting.passages import Passage
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.rules.mastery.roadmap import RoadmapStep, steps_of
from yat.study.grading.book_namings import BookNamings
from yat.text.patterns import regex
from yat.warehouse.library import IndexedSource, Library

_PAGE = regex(r"(?:page|p)\.?\s*(\d+)", re.IGNORECASE)
_LOCATION = regex(r":[ps]\d+$")


class Course:
    def __init__(self, env: Env, library: Library, added_order: Sequence[str]) -> None:
        self.env = env
        self.library = library
        self._rank = {stem: place for place, stem in enumerate(added_order)}
        self._sources: dict[str, IndexedSource] = {}
        self._chapters: list[Chapter] = []
        self._links: NoteLinks | None = None
        self._texts: dict[tuple[str, range, range], ChapterText] = {}
        self._steps: list[RoadmapStep] | None = None
        self._edited = self._last_edit()
        self.written = load_map(env)  # as map.toml has it, without the sources' flashcards
        self._map: PointMap | None = None
        self._cards: CardPoints | None = None
        self._outdated = frozenset[str]()
        self.book_namings = BookNamings(library)
        self._vocabulary: tuple[PointMap, Vocabulary] | None = None

    def refresh(self) -> None:
        """Takes in a source that was published, or a map that was edited, in mid-lesson."""
        with self.library.read():
            sources = sorted(self.library.sources(), key=lambda source: self._rank.get(source.stem, len(self._rank)))
            if sources != list(self._sources.values()):
                by_stem = self.library.chapters()
                self._chapters = [chapter for source in sources for chapter in by_stem[source.stem]]
                self._sources = {source.stem: source for source in sources}
                self._texts, self._steps, self._map, self._cards = {}, None, None, None
                self.book_namings, self._vocabulary, self._links = BookNamings(self.library), None, None
        if (edited := self._last_edit()) != self._edited:
            self._take_map(load_map(self.env), edited)

    def _take_map(self, written: PointMap, edited: tuple[int, int] | None) -> None:
        self.written, self._edited, self._map, self._steps = written, edited, None, None

    @property
    def map(self) -> PointMap:
        if self._map is None:
            self._map = with_cards(self.written, self.cards)
        return self._map

    @property
    def cards(self) -> CardPoints:
        if self._cards is None:
            self._cards = self.library.card_points(self._outdated)
        return self._cards

    def cards_waiting(self) -> list[str]:
        return waiting_in_words(self.cards.waiting)

    def leave_out(self, outdated: frozenset[str]) -> None:
        """Takes in which cards are copies with an answer that has been corrected."""
        if outdated != self._outdated:
            self._outdated, self._map, self._steps, self._cards = outdated, None, None, None

    def follow_env(self, env: Env) -> None:
        """Takes in a change to its units."""
        self.env, self._steps = env, None

    def _last_edit(self) -> tuple[int, int] | None:
        path = map_path(self.env)
        return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None

    @property
    def chapters(self) -> list[Chapter]:
        """In the order that the sources were added."""
        if not self._sources:
            self.refresh()
        return self._chapters

    @property
    def links(self) -> NoteLinks:
        chapters = self.chapters
        self._links = self._links or NoteLinks(chapters)
        return self._links

    @property
    def steps(self) -> list[RoadmapStep]:
        chapters = self.links.in_order
        if self._steps is None:
            self._steps = steps_of(self.env.spec.units, chapters, self.map)
        return self._steps

    @property
    def vocabulary(self) -> Vocabulary:
        """The terms of its books and of its map."""
        if not self._vocabulary or self._vocabulary[0] is not self.map:
            # It does not refer to the course, whose warehouse would then stay open until a garbage collection.
            of_books, points = self.book_namings, self.map.without_cards
            self._vocabulary = self.map, Vocabulary(lambda: [*of_books.read(), *namings_of_map(points)])
        return self._vocabulary[1]

    def step_of(self, point: Point) -> RoadmapStep:
        return next(step for step in self.steps if any(other.id == point.id for other in step.points))

    def is_current(self, citation: Citation) -> bool:
        if not self._sources:
            self.refresh()
        return citation.stem in self._sources and self._sources[citation.stem].sha256 == citation.sha256

    def passages(self, chapter: Chapter) -> list[Passage]:
        return self.text_of(chapter).passages

    def undrafted(self) -> list[Chapter]:
        return [step.chapter for step in self.steps if step.chapter and not step.drafted]

    def draft(self, chapters: Sequence[Chapter]) -> None:
        """Appends the points of these chapters to the map, from the outline, after those of the notes they build on."""
        due = {*self.yet_to_draft_for([chapter.source.stem for chapter in chapters]), *chapters}

        def drafts(current: PointMap) -> list[tuple[Drafted, list[Point]]]:
            steps = steps_of((), self.chapters, current)
            wanted = [step.chapter for step in steps if step.chapter and step.chapter in due and not step.drafted]
            marks = {(chapter.source.stem, chapter.title) for chapter in wanted}
            stems, made = {"", *self._sources}, []
            # A term that only a removed source has had is drafted again.
            known = [p if p.stem in stems else p.model_copy(update={"lost": True}) for p in current.points]
            # Chapters of one title share a mark, so they are drafted together.
            for chapter in self.links.in_order:
                if (chapter.source.stem, chapter.title) in marks:
                    new = self.from_outline(chapter, known)
                    made.append((self.mark(chapter, "outline"), new))
                    known += new
            return made

        if due:
            with self.library.read():
                self._take_map(append_drafts(self.env, drafts), self._last_edit())

    def yet_to_draft_for(self, stems: Sequence[str]) -> list[Chapter]:
        """Of the notes that these build on. One that has been drafted, under any title, follows its source instead."""
        marked = {mark.source for mark in self.written.drafted}
        return [chapter for chapter in self.links.built_on(stems) if chapter.source.stem not in marked]

    def add_points(self, *points: Point) -> None:
        self._take_map(append_points(self.env, points), self._last_edit())

    def draft_around(self, title: str) -> None:
        """Drafts the chapter that a title names, so that its points can be asked for before the lessons reach it."""
        if (found := find_chapter(title, self.chapters)) and found[0] in self.undrafted():
            self.draft([found[0]])

    def mark(self, chapter: Chapter, by: str) -> Drafted:
        source = self._sources[chapter.source.stem]
        version = {"version": source.sha256[:SHORT_HASH], "text_checksum": source.text_checksum}
        return Drafted(source=source.stem, chapter=chapter.title, by=by, rules=RULES_VERSION).model_copy(update=version)

    def mark_of(self, chapter: Chapter) -> Drafted | None:
        wanted = chapter.source.stem, chapter.title
        return next((mark for mark in self.map.drafted if (mark.source, mark.chapter) == wanted), None)

    def from_outline(self, chapter: Chapter, known: Sequence[Point]) -> list[Point]:
        text = self.text_of(chapter)
        return self.links.with_prerequisites(draft_chapter(text, known), text, known)

    def text_of(self, chapter: Chapter) -> ChapterText:
        library, stem = self.library, chapter.source.stem
        if (key := (stem, chapter.sections, chapter.pages)) not in self._texts:
            self._texts[key] = ChapterText(
                chapter,
                partial(library.pages, stem),
                partial(library.exercises_in, chapter),
                lambda: (label for label, _ in library.labelled_pages(stem)),
            )
        return self._texts[key]

    def find(self, wanted: str, here: Chapter | None) -> tuple[Chapter, int, str]:
        """A chapter, a page in it and any section's title, from a number, a title, a printed page or a location."""
        if not self.chapters:
            raise YatError(self.env.no_source_yet)
        if not self.is_page(wanted):
            if named := find_chapter(wanted, self.chapters):
                chapter, page, section = named
                return chapter, page, chapter.source.sections[section].title if section > chapter.sections.start else ""
            raise YatError(f"No chapter matches {wanted!r}. /chapters lists them.")
        here = here or self.chapters[0]
        source, found = self.library.locate(self.location_of(wanted, here.source.location(1)))
        for chapter in reversed(self.chapters):
            if chapter.source.stem == source.stem and found.number in chapter.pages:
                return chapter, found.number, ""
        raise YatError(f"{wanted} is in no chapter. /chapters lists them.")

    @staticmethod
    def is_page(wanted: str) -> bool:
        """Whether it is a printed page or a location, and not a chapter or a section."""
        return bool(_PAGE.fullmatch(wanted) or _LOCATION.search(wanted))

    def is_before(self, point: Point, place: CoursePlace) -> bool:
        """Whether a point of the chapter that the learner went to comes before the page or heading that they chose."""
        page, chosen = parse_location(point.location or place.location)[2], parse_location(place.location)[2]
        if page != chosen or not place.section or not point.location or point.is_card:
            return page < chosen
        titles = [*(section.title for section in self.library.sections(place.stem)), ""]
        blocks = [block for found in self.library.pages(place.stem, range(page, page + 1)) for block in found.blocks]
        earlier = list(takewhile(lambda block: titles[block.section] != place.section, blocks))
        words = point.anchor[:MAX_PHRASE_CHARS]
        return len(earlier) < len(blocks) and any(find_phrase(block.text, words) for block in earlier)

    def location_of(self, wanted: str, near: str | None) -> str:
        """A location as it is, or a printed page number in the source of `near`."""
        printed = _PAGE.fullmatch(wanted)
        if not printed:
            return wanted
        if not near:
            raise YatError("Name a location, as in NAME:p14.")
        stem, paged, _ = parse_location(near)
        stem = split_version(stem)[0]
        if page := self.library.page_labelled(stem, printed[1]):
            return location(stem, paged, page)
        raise YatError(f"{stem} has no page numbered {printed[1]}.")
