"""Finds the stretch that a learner means: by a source, a chapter, a page or a time, or where they left off."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from yat.errors import YatError
from yat.extract.document import Page, parse_location, seconds_of
from yat.home.env.point_map import Point
from yat.records.kinds import Spot
from yat.rules.drafting.chapters import Chapter, find_chapter
from yat.rules.read_along import stretch_questions
from yat.rules.read_along.bookmarks import Bookmark
from yat.rules.read_along.stretches import Paragraph, Stretch, first_stretch, opens_with, paragraphs_of
from yat.study.mastery import next_point
from yat.study.study import Study
from yat.text.patterns import regex
from yat.text.tokens import search_terms

_PAGE = regex(r"(?:page|p|slide|part)\.?\s*(\d{1,9}|[ivxl]+)|s(\d{1,9})", re.IGNORECASE)
_LOCATION = regex(r".+:[ps]\d+", re.IGNORECASE)
_LIKELY_PAGES = 10


class StretchFinder:
    def __init__(self, study: Study) -> None:
        self.study = study

    def find(self, wanted: str) -> Stretch:
        """`wanted` is a source, a place, both or neither. Each source goes on where this env left it."""
        self.study.course.refresh()
        stem, place = self._source_and_place(wanted.strip())
        mark = self.study.progress.read_along.bookmarks.get(stem)
        if place:
            stretch = self._at_place(stem, place)
        else:
            resumed = self.at(mark.spot) if mark and not mark.finished else None
            stretch = resumed or first_stretch(self._from(stem, 1))
        if not stretch:
            raise YatError(f"{stem} has no teaching text{' from there on' * bool(place)}. /page shows any page.")
        return stretch

    def at(self, spot: Spot) -> Stretch | None:
        """The stretch that starts at a spot, found by its opening words, or else from the top of the same page."""
        number = parse_location(spot.location)[2]
        with self.study.library.read():
            for page in self._likely_pages(spot, number):
                places = [n for n, block in enumerate(page.blocks) if opens_with(block, spot.opening)]
                if places:
                    nearest = min(places, key=lambda place: abs(place - spot.block))
                    return first_stretch(self._from(spot.stem, page.number, nearest))
            return first_stretch(self._from(spot.stem, number))

    def points_in(self, stretch: Stretch) -> list[Point]:
        """The points that the stretch teaches. Its chapters are drafted first, if they have not been."""
        course = self.study.course
        course.draft([chapter for chapter in stretch.chapters if chapter in course.undrafted()])
        steps = [step for step in course.steps if not step.chapter or step.chapter in stretch.chapters]
        return stretch_questions.points_in(stretch, [point for step in steps for point in step.points])

    def ahead(self) -> Iterator[Stretch]:
        """The stretches from where the learner last read, if they have not finished."""
        mark = next(reversed(self.study.progress.read_along.bookmarks.values()), None)
        stretch = self.at(mark.spot) if mark and not mark.finished else None
        while stretch:
            yield stretch
            stretch = self.at(stretch.following.spot) if stretch.following else None

    def place_of(self, mark: Bookmark) -> Spot:
        """The bookmark's spot in the source's current version."""
        spot, number = mark.spot, parse_location(mark.spot.location)[2]
        pages = self.study.library.pages(spot.stem, range(number, number + 1))
        blocks = [block for page in pages for block in page.blocks]
        moved = None if any(opens_with(block, spot.opening) for block in blocks) else self.at(spot)
        return moved.start.spot if moved else mark.spot

    def _chapters(self, stem: str) -> list[Chapter]:
        return [chapter for chapter in self.study.course.chapters if chapter.source.stem == stem]

    def _from(self, stem: str, page: int, block: int = 0) -> Iterator[Paragraph]:
        for chapter in self._chapters(stem):
            if chapter.pages.stop > page:
                pages = self.study.library.pages(stem, range(max(page, chapter.pages.start), chapter.pages.stop))
                yield from (p for p in paragraphs_of(chapter, pages) if (p.page.number, p.place) >= (page, block))

    def _likely_pages(self, spot: Spot, number: int) -> Iterator[Page]:
        library = self.study.library
        yield from library.pages(spot.stem, range(number, number + 1))
        hits = [parse_location(hit.location) for hit in library.lookup(spot.opening, _LIKELY_PAGES)]
        for other in sorted((page for stem, _, page in hits if stem == spot.stem), key=lambda page: abs(page - number)):
            yield from library.pages(spot.stem, range(other, other + 1))

    def _source_and_place(self, wanted: str) -> tuple[str, str]:
        study = self.study
        sources = study.library.sources()
        if not sources:
            raise YatError(study.env.no_source_yet)
        if _LOCATION.fullmatch(wanted):
            return study.library.locate(wanted)[0].stem, wanted
        first, _, rest = wanted.partition(" ")
        if named := [s.stem for s in sources if first.casefold() in (s.stem.casefold(), s.file.casefold())]:
            return named[0], rest.strip()
        parts = wanted.split()
        for size in range(len(parts), 0, -1) if wanted[:1].isalpha() else ():
            terms, place = set(search_terms(" ".join(parts[:size]))), " ".join(parts[size:])
            titled = [s.stem for s in sources if terms and terms <= set(search_terms(f"{s.stem} {s.title}"))]
            is_place = _PAGE.fullmatch(place) or place[:1].isdigit() or place.casefold() == "start"
            if len(titled) == 1 and (is_place or (not place and len(sources) > 1)):
                return titled[0], place
        stems = {source.stem for source in sources}
        in_hand = next((stem for stem in reversed(study.progress.read_along.bookmarks) if stem in stems), None)
        step = None if in_hand else next_point.current_step(study)
        return in_hand or (step.chapter.source.stem if step and step.chapter else sources[0].stem), wanted

    def _at_place(self, stem: str, place: str) -> Stretch | None:
        library = self.study.library
        if place.casefold() in ("start", "beginning"):
            return first_stretch(self._from(stem, 1))
        if _LOCATION.fullmatch(place):
            return first_stretch(self._from(stem, library.locate(place)[1].number))
        if printed := _PAGE.fullmatch(place):
            page = int(printed[2]) if printed[2] else library.page_labelled(stem, printed[1].lower())
            if not page:
                raise YatError(f"{stem} has no page numbered {printed[1]}.")
            return first_stretch(self._from(stem, page))
        if (wanted := seconds_of(place)) is not None:
            times = {page: seconds_of(label) for page, label in library.labels(stem).items()}
            if None in times.values():
                raise YatError(f"{stem} is no recording, so it has no {place}. Name a page or a chapter.")
            page = max((page for page, at in times.items() if (at or 0) <= wanted), default=1)
            return first_stretch(self._from(stem, page))
        found = find_chapter(place, self._chapters(stem))
        if not found:
            raise YatError(
                f"No source of {self.study.env.name} is called {place!r}, nor is a chapter of {stem}. "
                "`yat sources` lists the sources, and /goto in the chat the chapters."
            )
        _, page, section = found
        return first_stretch(dropwhile(lambda p: p.block.section < section, self._from(stem, page)))
