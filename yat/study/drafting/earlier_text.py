"""Reads the earlier version of a source that points were drafted from, so that it can be compared with the current."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from yat.errors import YatError
from yat.extract.document import Document, Page
from yat.home.env.point_map import Drafted, Point, PointMap, digest_of, fingerprint
from yat.records.kinds import SourceAdded
from yat.rules.drafting.chapter_points import draft_chapter
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.chapters import Chapter, chapters_of
from yat.rules.drafting.passages import Passage, passages_of
from yat.rules.drafting.text_finder import TextFinder
from yat.warehouse.library import Library
from yat.warehouse.load.outlines import outline_of


class EarlierText:
    """One version, read from its kept copy when it is first needed. It is empty if that copy is gone."""

    def __init__(self, library: Library, version: SourceAdded) -> None:
        self._library, self.version = library, version

    @cached_property
    def finder(self) -> TextFinder | None:
        return TextFinder((chapter, self._passages(chapter)) for chapter in self._chapters) if self._document else None

    def draft(self, title: str, known: Sequence[Point]) -> list[Point]:
        chapter = next((chapter for chapter in self._chapters if chapter.title == title), None)
        return draft_chapter(ChapterText.of(chapter, self._document), known) if chapter and self._document else []

    @cached_property
    def _document(self) -> Document | None:
        with suppress(YatError):
            return self._library.version(self.version.stem, self.version.sha256)
        return None

    @cached_property
    def _chapters(self) -> list[Chapter]:
        return chapters_of(outline_of(self.version, self._document)) if self._document else []

    def _pages(self, numbers: range) -> list[Page]:
        return self._document.pages[numbers.start - 1 : numbers.stop - 1] if self._document else []

    def _passages(self, chapter: Chapter) -> list[Passage]:
        return list(passages_of(chapter, self._pages(chapter.pages)))


def with_fingerprints(mark: Drafted, point_map: PointMap, versions: Sequence[EarlierText]) -> Drafted:
    """Completes a mark that has only a digest, as format 1 wrote them. `versions` are its source's, oldest first.

    If the chapter was edited, it is drafted again from each version to see where.
    """
    own = [point for point in point_map.points if (point.stem, point.unit) == (mark.source, mark.chapter)]

    def drafts() -> Iterator[tuple[str, Sequence[Point]]]:
        yield versions[0].version.sha256 if versions else "", own
        known = point_map.points[: point_map.points.index(own[0])] if own else point_map.points
        for earlier in reversed(versions):
            yield earlier.version.sha256, earlier.draft(mark.chapter, known)

    for sha256, points in drafts():  # noqa: B007 - with no match, the oldest version stands
        if digest_of(points) == mark.digest:
            break
    is_known = points is own or mark.by == "outline"
    fingerprints = {point.id: fingerprint(point) for point in points} if is_known else {}
    if mark.by == "outline" and digest_of(points) != mark.digest:
        # Which sentences a section is explained by depends on the release that drafted it.
        texts = [earlier.finder for earlier in versions if earlier.finder]
        for point in (point for point in own if point.kind == "concept" and point.id in fingerprints):
            if any(all(text.holding(idea.says) for idea in point.ideas) for text in texts):
                fingerprints[point.id] = fingerprint(point)
    return mark.model_copy(update={"version": sha256, "fingerprints": fingerprints})
