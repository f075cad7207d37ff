"""A read-along: the learner predicts, reads a stretch, answers on it, and says it in their own words."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import Literal

from yat.errors import YatError
from yat.home.point_map import Point
from yat.reading.document import Page, parse_location, seconds_of
from yat.reading.tokens import search_terms
from yat.records import kinds
from yat.records.kinds import Spot
from yat.rules import stretch_questions
from yat.rules.chapters import Chapter, find_chapter
from yat.rules.own_words import is_copied, says_something
from yat.rules.state import Asked, Bookmark
from yat.rules.stretches import Paragraph, Stretch, first_stretch, opening_of, paragraphs_of
from yat.study import grills, route
from yat.study.lesson import Lesson

_PAGE = re.compile(r"(?:page|p|slide|part)\.?\s*(\d+|[ivxl]+)|s(\d+)", re.IGNORECASE)
_LOCATION = re.compile(r".+:[ps]\d+", re.IGNORECASE)
_LIKELY_PAGES = 10


class ReadAlong:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson

    @property
    def mark(self) -> Bookmark:
        mark = self.lesson.progress.stretch_in_hand()
        assert mark
        return mark

    def begin(self, wanted: str) -> None:
        """`wanted` is a source, a place, both or neither. Each source goes on where this env left it."""
        lesson = self.lesson
        grills.need_none_open(lesson)
        lesson.course.refresh()
        stem, place = self._source_and_place(wanted.strip())
        mark = lesson.progress.bookmarks.get(stem)
        if place:
            stretch = self._at_place(stem, place)
        elif mark and not mark.finished:
            stretch = self._at_spot(mark.spot)
        else:
            stretch = first_stretch(self._from(stem, 1))
        if not stretch:
            raise YatError(f"{stem} has no text to read{' from there on' * bool(place or mark)}. /read {stem} start")
        self._open(stretch)

    def stretch(self) -> Stretch | None:
        """The one in hand. None if its source has lost the text from there on."""
        return self._at_spot(self.mark.spot)

    def predict(self, text: str) -> None:
        self.lesson.record(kinds.Predicted(text=text), [self.mark.record])

    def advance(self, to: Literal["answering", "retelling", "told"]) -> None:
        self.lesson.record(kinds.StretchAdvanced(to=to), [self.mark.record])

    def ask(self, stretch: Stretch) -> Asked | None:
        """None once the stretch has had its questions."""
        lesson, course, mark = self.lesson, self.lesson.course, self.mark
        course.draft([chapter for chapter in stretch.chapters if chapter in course.undrafted()])
        here = [lesson.board[point.id] for point in self._points_in(stretch)]
        pick = stretch_questions.short_question(stretch, here, lesson.board, mark, lesson.today)
        if not pick and not mark.has_explanation:
            if concept := stretch_questions.concept_for(stretch, [s.point for s in here], course.map.points):
                course.add_point(concept)
                here.append(lesson.board[concept.id])
            pick = stretch_questions.explanation(here, lesson.board, mark, lesson.today)
        if not pick:
            return None
        question = lesson.prepare(pick.status, pick.question) if pick.status else pick.question
        unit = course.step_of(pick.status.point).title if pick.status else stretch.start.chapter.title
        asked = kinds.QuestionAsked(question=question, chapter=unit, purpose=pick.purpose)
        return lesson.progress.asked[lesson.record(asked, [mark.record]).id]

    def retell(self, stretch: Stretch, text: str) -> Literal["kept", "copied", "thin"]:
        if is_copied(text, [*stretch.texts, *self.lesson.progress.heard]):
            return "copied"
        if not says_something(text, ""):
            return "thin"
        self.lesson.record(kinds.Retold(text=text), [self.mark.record])
        return "kept"

    def read_on(self, stretch: Stretch | None) -> Stretch | None:
        """Opens the next stretch. None at the end of the source."""
        following = stretch and stretch.following and self._at_spot(stretch.following.spot)
        if following:
            self._open(following)
        else:
            self.stop(finished=True)
        return following or None

    def stop(self, *, finished: bool = False) -> None:
        self.lesson.record(kinds.ReadingStopped(finished=finished), [self.mark.record])

    def _open(self, stretch: Stretch) -> None:
        self.lesson.record(kinds.StretchOpened(spot=stretch.start.spot, title=stretch.title, span=stretch.span))

    def _points_in(self, stretch: Stretch) -> list[Point]:
        steps = [step for step in self.lesson.course.steps if not step.chapter or step.chapter in stretch.chapters]
        return stretch_questions.points_in(stretch, [point for step in steps for point in step.points])

    def _chapters(self, stem: str) -> list[Chapter]:
        return [chapter for chapter in self.lesson.course.chapters if chapter.source.stem == stem]

    def _from(self, stem: str, page: int, block: int = 0) -> Iterator[Paragraph]:
        for chapter in self._chapters(stem):
            if chapter.pages.stop > page:
                pages = self.lesson.library.pages(stem, range(max(page, chapter.pages.start), chapter.pages.stop))
                yield from (p for p in paragraphs_of(chapter, pages) if (p.page.number, p.place) >= (page, block))

    def _at_spot(self, spot: Spot) -> Stretch | None:
        """By its opening words, which outlast a new edition. Failing those, from the top of the same page."""
        number = parse_location(spot.location)[2]
        with self.lesson.library.read():
            for page in self._likely_pages(spot, number):
                places = [n for n, block in enumerate(page.blocks) if opening_of(block) == spot.opening]
                if places:
                    nearest = min(places, key=lambda place: abs(place - spot.block))
                    return first_stretch(self._from(spot.stem, page.number, nearest))
            return first_stretch(self._from(spot.stem, number))

    def _likely_pages(self, spot: Spot, number: int) -> Iterator[Page]:
        library = self.lesson.library
        yield from library.pages(spot.stem, range(number, number + 1))
        hits = [parse_location(hit.location) for hit in library.lookup(spot.opening, _LIKELY_PAGES)]
        for other in sorted((page for stem, _, page in hits if stem == spot.stem), key=lambda page: abs(page - number)):
            yield from library.pages(spot.stem, range(other, other + 1))

    def _source_and_place(self, wanted: str) -> tuple[str, str]:
        lesson = self.lesson
        sources = lesson.library.sources()
        if not sources:
            raise YatError(f"This env has no source yet. Add one with `yat add FILE --env {lesson.env.name}`.")
        if _LOCATION.fullmatch(wanted):
            return lesson.library.locate(wanted)[0].stem, wanted
        first, _, rest = wanted.partition(" ")
        if named := [s.stem for s in sources if first.casefold() in (s.stem.casefold(), s.file.casefold())]:
            return named[0], rest.strip()
        terms = set(search_terms(wanted))
        titled = [s.stem for s in sources if terms and terms <= set(search_terms(f"{s.stem} {s.title}"))]
        if len(titled) == 1 and len(sources) > 1 and not wanted[0].isdigit():
            return titled[0], ""
        stems = {source.stem for source in sources}
        in_hand = next((stem for stem in reversed(lesson.progress.bookmarks) if stem in stems), None)
        step = None if in_hand else route.current_step(lesson)
        return in_hand or (step.chapter.source.stem if step and step.chapter else sources[0].stem), wanted

    def _at_place(self, stem: str, place: str) -> Stretch | None:
        library = self.lesson.library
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
            return first_stretch(
                self._from(stem, max((p for p, at in times.items() if (at or 0) <= wanted), default=1))
            )
        found = find_chapter(place, self._chapters(stem))
        if not found:
            raise YatError(f"No source is called {place!r}, nor is a chapter of {stem}. /sources and /goto list them.")
        _, page, section = found
        return first_stretch(dropwhile(lambda p: p.block.section < section, self._from(stem, page)))
