"""An env's chapters in study order, and the exercises in them."""

import re
from collections.abc import Iterator, Sequence

from yat.errors import YatError
from yat.home.envs import Env
from yat.home.point_map import load_points
from yat.reading.document import location, parse_location
from yat.reading.roles import is_glossary
from yat.rules.chapters import Chapter, chapters_of, current_unit, find_chapter, in_roadmap_order
from yat.rules.definitions import Entry
from yat.rules.progress import Progress
from yat.rules.questions import Exercise, exercises_in, glossary_in
from yat.warehouse.library import Indexed, Library

_PAGE = re.compile(r"(?:page|p)\.?\s*(\d+)", re.IGNORECASE)
_LOCATION = re.compile(r":[ps]\d+$")


class Course:
    def __init__(self, env: Env, library: Library, added_order: Sequence[str]) -> None:
        self.env = env
        self.library = library
        self.points = load_points(env)
        self._rank = {stem: place for place, stem in enumerate(added_order)}
        self._sources: list[Indexed] = []
        self._chapters: list[Chapter] = []
        self._exercises: dict[tuple[str, range, range], list[Exercise]] = {}

    def chapters(self) -> list[Chapter]:
        """In the order that the sources were added. A source published in mid-lesson shows up here."""
        with self.library.read():
            sources = sorted(self.library.sources(), key=lambda source: self._rank.get(source.stem, len(self._rank)))
            if sources != self._sources:
                self._chapters = [
                    chapter for source in sources for chapter in chapters_of(self.library.outline(source))
                ]
                self._sources, self._exercises = sources, {}
        return self._chapters

    def exercises(self, chapter: Chapter) -> list[Exercise]:
        key = chapter.source.stem, chapter.sections, chapter.pages
        if key not in self._exercises:
            pages = self.library.pages(chapter.source.stem, chapter.pages)
            self._exercises[key] = exercises_in(chapter, pages, self._glossary(chapter), self.points)
        return self._exercises[key]

    def upcoming(self, progress: Progress) -> tuple[Chapter, Exercise] | None:
        """The next question that is not behind the learner: from their place on, and then what they passed over."""
        with self.library.read():
            for chapter, first_page in self._route(progress):
                for exercise in self.exercises(chapter):
                    if exercise.page >= first_page and exercise.question.id not in progress.settled:
                        return chapter, exercise
        return None

    def unplaced_quotes(self) -> list[str]:
        """Of the questions in the map, the quotes that no passage holds."""
        written = [question for point in self.points for question in point.questions]
        chapters = self.chapters() if written else []
        placed = {exercise.question.prompt for chapter in chapters for exercise in self.exercises(chapter)}
        return [question.quote for question in written if question.ask not in placed]

    def current_chapter(self, progress: Progress) -> Chapter | None:
        return next((chapter for chapter, _ in self._route(progress)), None)

    def unit(self, chapter: Chapter | None) -> str:
        return current_unit(chapter, self._chapters, self.env.spec.units)

    def find(self, wanted: str, progress: Progress) -> tuple[Chapter, int]:
        """A chapter and a page in it, from a number, a title, a printed page or a location."""
        current = self.current_chapter(progress)
        if not self._chapters:
            raise YatError(f"This env has no source yet. Add one with `yat add FILE --env {self.env.name}`.")
        if not _PAGE.fullmatch(wanted) and not _LOCATION.search(wanted):
            if named := find_chapter(wanted, self._chapters):
                return named
            raise YatError(f"No chapter matches {wanted!r}. /goto by itself lists them.")
        here = current or self._chapters[0]
        source, found = self.library.locate(self.location_of(wanted, location(here.source.stem, here.source.paged, 1)))
        stem, page = source.stem, found.number
        for chapter in reversed(self._chapters):
            if chapter.source.stem == stem and page in chapter.pages:
                return chapter, page
        raise YatError(f"{wanted} is in no chapter. /goto by itself lists them.")

    def location_of(self, wanted: str, near: str | None) -> str:
        """A location as it is; a printed page number in the source of `near`; or, for nothing, `near` itself."""
        printed = _PAGE.fullmatch(f"p{wanted}" if wanted.isdecimal() else wanted)
        if wanted and not printed:
            return wanted
        if not near:
            raise YatError("Name a location, as in STEM:p14.")
        if not printed:
            return near
        stem, paged, _ = parse_location(near)
        if page := self.library.page_labelled(stem, printed[1]):
            return location(stem, paged, page)
        raise YatError(f"{stem} has no page numbered {printed[1]}.")

    def _route(self, progress: Progress) -> Iterator[tuple[Chapter, int]]:
        chapters = self.chapters()
        ordered = in_roadmap_order(chapters, self.env.spec.units)
        start = 0
        if place := progress.place:
            page = parse_location(place.location)[2]
            near = [c for c in chapters if c.source.stem == place.stem and page in c.pages]
            here = next((chapter for chapter in near if chapter.title == place.chapter), near[-1] if near else None)
            # A unit that was marked done is left, unless the learner went there on purpose.
            if here and (here in ordered or place.chosen):
                yield here, page
                start = ordered.index(here) + 1 if here in ordered else 0
        for chapter in ordered[start:] + ordered[:start]:
            yield chapter, 1

    def _glossary(self, chapter: Chapter) -> list[Entry]:
        """The next glossary in the source: the chapter's own, or the one at the back of the book."""
        source = chapter.source
        for index in range(max(0, chapter.sections.start), len(source.sections)):
            if is_glossary(source.sections[index].title):
                end = source.sections[index + 1].page if index + 1 < len(source.sections) else source.page_count
                return glossary_in(self.library.pages(source.stem, range(source.sections[index].page, end + 1)), index)
        return []
