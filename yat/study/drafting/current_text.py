"""Finds the sources that now hold the text of points whose own sources changed: text may move between files."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from yat.extract.document import parse_location
from yat.extract.quotes import MAX_PHRASE_CHARS
from yat.home.env.point_map import Point
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.course import CourseState
from yat.rules.drafting.definitions import term_id
from yat.rules.drafting.text_finder import TextFinder
from yat.study.drafting.course import Course

_HITS = 3
_NAMESAKES = 5  # every note of a vault may have a "Summary"


class CurrentText:
    """`stems` are the sources that the map has to follow: the changed ones, and those that their text has gone to."""

    def __init__(
        self,
        course: Course,
        recorded: CourseState,
        changed: set[str],
        has_history: Callable[[Point], bool],
        *,
        seek_lost: bool,
    ) -> None:
        self._course, self._recorded, self._removed = course, recorded, recorded.removed_stems()
        self._terms: dict[Chapter, set[str]] = {}
        self.chapters = defaultdict[str, list[Chapter]](list)  # by stem
        for chapter in course.chapters:
            self.chapters[chapter.source.stem].append(chapter)
        self.stems = changed | self._building_on(changed)
        self._text, points = self._text_of_stems(), course.written.points
        displaced = [point for point in points if point.stem in self.stems and not self._is_in_place(point)]
        # An edit wins over a copy of the old sentence in another source.
        edited = {point.id: point.stem for point in displaced if self._is_still_defined(point)}
        own = {stem: self._finder(self.chapters[stem]) for stem in set(edited.values())}
        self._own_text = {name: own[stem] for name, stem in edited.items()}
        missing = {point.id for point in displaced if point.id not in edited and not self._text.holding(point.anchor)}
        sought = [p for p in points if p.id in missing or (seek_lost and (p.lost or p.stem in self._removed))]
        if elsewhere := [*self._found_elsewhere(sought, has_history), *self._defined_elsewhere(sought, has_history)]:
            self.stems |= {stem for point, chapter in elsewhere for stem in (point.stem, chapter.source.stem)}
            self._text = self._text_of_stems()

    def text_for(self, point: Point) -> TextFinder:
        """Where its sentence, or what that has become, is to be looked for."""
        return self._own_text.get(point.id, self._text)

    def is_followed(self, stem: str) -> bool:
        """Whether it is, or was until it was deleted, in a linked folder."""
        source = self._recorded.sources.get(stem)
        return self._recorded.is_linked(source) if source else stem in self._recorded.deleted

    def _building_on(self, changed: set[str]) -> set[str]:
        """The notes that require points of these. They are drafted anew too, so that they hold on to none that goes."""
        points = self._course.written.points
        going = {name for point in points if point.stem in changed for name in (point.id, *point.was)}
        stems = {point.stem for point in points if not going.isdisjoint(point.requires)}
        return {stem for stem in stems if self._course.links.is_note(stem)}

    def _text_of_stems(self) -> TextFinder:
        return self._finder(chapter for chapter in self._course.chapters if chapter.source.stem in self.stems)

    def _finder(self, chapters: Iterable[Chapter]) -> TextFinder:
        return TextFinder((chapter, self._course.passages(chapter)) for chapter in chapters)

    def _is_in_place(self, point: Point) -> bool:
        found = self._text.holding(point.anchor, point.location, point.unit)
        return found is not None and found.chapter.source.stem == point.stem

    def _is_still_defined(self, point: Point) -> bool:
        own = (chapter for chapter in self.chapters[point.stem] if chapter.title == point.unit)
        return any(self._defines(chapter, point) for chapter in own)

    def _defines(self, chapter: Chapter, point: Point) -> bool:
        if point.kind != "fact" or point.lost:
            return False
        if chapter not in self._terms:
            self._terms[chapter] = {term_id(one.title) for one in self._course.from_outline(chapter, ())}
        return term_id(point.title) in self._terms[chapter]

    def _found_elsewhere(
        self, points: Sequence[Point], has_history: Callable[[Point], bool]
    ) -> Iterator[tuple[Point, Chapter]]:
        """Only a removed source may have been rewritten in another file, as a new edition."""
        finders, by_title = dict[Chapter, TextFinder](), defaultdict[str, list[Chapter]](list)
        for chapter in self._course.chapters if points else ():
            by_title[chapter.title].append(chapter)
        for point in points if len({*self.chapters, *self._removed}) > 1 else ():
            near = self._chapters_with(point.anchor) if point.anchor and has_history(point) else []
            for chapter in (c for c in (*by_title[point.unit][:_NAMESAKES], *near) if c.source.stem != point.stem):
                text = finders[chapter] = finders.get(chapter) or self._finder([chapter])
                if text.holding(point.anchor) or (point.stem in self._removed and text.most_like(point.anchor)):
                    yield point, chapter
                    break

    def _defined_elsewhere(
        self, points: Sequence[Point], has_history: Callable[[Point], bool]
    ) -> Iterator[tuple[Point, Chapter]]:
        """Another note that defines a point's term takes it over, in whatever words."""
        drafted = {(mark.source, mark.chapter) for mark in self._course.written.drafted}
        for point in points:
            if point.kind == "fact" and point.stem in self.stems and self.is_followed(point.stem):
                for chapter in self._chapters_with(point.title):
                    is_wanted = (chapter.source.stem, chapter.title) in drafted or has_history(point)
                    if is_wanted and chapter.source.stem != point.stem and self._defines(chapter, point):
                        yield point, chapter
                        break

    def _chapters_with(self, text: str) -> list[Chapter]:
        hits = self._course.library.lookup(text[:MAX_PHRASE_CHARS], _HITS)
        return [c for hit in hits for c in self.chapters[parse_location(hit.location)[0]] if c.holds(hit.location)]
