"""Finds the passage that a question quotes, and cites it. It goes by the words, since a new edition may move pages."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from yat.extract.document import parse_location, pinned
from yat.extract.quotes import MAX_PHRASE_CHARS, find_phrase, quote
from yat.home.env.point_map import Point, fingerprint
from yat.records.kinds import Citation, Idea, Question
from yat.rules.drafting.chapters import Chapter, name_in, names_of
from yat.rules.drafting.passages import Passage
from yat.study.drafting.course import Course

_HITS = 5


class CitedPassage(NamedTuple):
    citation: Citation
    passage: Passage
    evidence: str


def find_passage(course: Course, words: str, near: str, unit: str = "") -> CitedPassage | None:
    if not words or len(words) > MAX_PHRASE_CHARS:
        return None
    with course.library.read():
        found = (_in_chapter(course, chapter, where, words) for chapter, where in _likely(course, words, near, unit))
        return next(filter(None, found), None)


def _likely(course: Course, words: str, near: str, unit: str) -> Iterator[tuple[Chapter, str | None]]:
    """The chapters to look in, each with a page or None for any. The search comes last: its index is slow to load."""
    if near:
        yield from ((chapter, near) for chapter in course.chapters if chapter.holds(near))
    elif unit:
        name = name_in(unit)
        yield from islice(((chapter, None) for chapter in course.chapters if name in names_of(chapter)), _HITS)
    for hit in course.library.lookup(words, _HITS):
        yield from ((chapter, hit.location) for chapter in course.chapters if chapter.holds(hit.location))


def _in_chapter(course: Course, chapter: Chapter, where: str | None, words: str) -> CitedPassage | None:
    number = parse_location(where)[2] if where else None
    for passage in course.passages(chapter):
        for page, block in passage.pieces:
            if number in (None, page.number) and block.reliable and (evidence := quote(block.text, words)):
                return CitedPassage(chapter.source.citation(page, passage.section), passage, evidence)
    return None


def with_citation(course: Course, point: Point, question: Question) -> Question:
    """The question with its citation and evidence filled in. If no source has its words, it has no citation."""
    if question.author:
        return question
    if point.is_card:
        return question.model_copy(update={"citation": _page_of_card(course, point)})
    words = question.evidence
    if not words and question.ideas:  # a point that is only a title
        hits = course.library.lookup(point.title[:MAX_PHRASE_CHARS], 1)
        words = " ".join(hits[0].snippet.rstrip("…").split()[:8]) if hits else ""
    found = find_passage(course, words, point.location, point.unit)
    evidence = found.evidence if found else ""
    ideas = tuple(Idea(about=idea.about, says=idea.says or evidence) for idea in question.ideas)
    return question.model_copy(update={"citation": found and found.citation, "evidence": evidence, "ideas": ideas})


def _page_of_card(course: Course, point: Point) -> Citation | None:
    stem, _, number = parse_location(point.location)
    with course.library.read():
        chapters, pages = course.library.chapters_of(stem), course.library.stored_pages(stem, range(number, number + 1))
    return chapters[0].source.citation(pages[0], point.unit) if chapters and pages else None


def passage_of(course: Course, question: Question) -> Passage | None:
    found = question.citation and find_passage(course, question.evidence, question.citation.location)
    return found.passage if found else None


def cited_now(course: Course, question: Question) -> Citation | None:
    """A citation that opens today: pinned to its version if that was replaced or removed, or moved with its words."""
    citation, words = question.citation, question.evidence[:MAX_PHRASE_CHARS]
    if not citation:
        return None
    if not course.is_current(citation):
        return citation.model_copy(update={"location": pinned(citation.location, citation.sha256)})
    number = parse_location(citation.location)[2]
    with course.library.read():
        pages = course.library.pages(citation.stem, range(number, number + 1))
        is_there = pages and course.library.source(citation.stem).paged == parse_location(citation.location)[1]
        if is_there and (not words or find_phrase(pages[0].text, words)):
            return citation
        hits = [hit for hit in course.library.lookup(words, _HITS) if parse_location(hit.location)[0] == citation.stem]
        # Words that a better reading has spelt anew are nowhere, and their place has not changed.
        hits = [hit for hit in hits if not is_there or find_phrase(course.library.locate(hit.location)[1].text, words)]
    moved = {"location": hits[0].location, "page_label": hits[0].page_label} if hits else {}
    return citation.model_copy(update=moved)


def unplaced_quotes(course: Course, removed: Collection[str]) -> list[str]:
    """The typed quotes of the map that are in no source. A point that is as yat drafted it follows its source."""
    drafted = {name: value for mark in course.written.drafted for name, value in mark.fingerprints.items()}
    quotes = {
        (words, point.location, point.unit): None
        for point in course.written.points
        if not point.lost and point.stem not in removed and drafted.get(point.id) != fingerprint(point)
        for words in (point.quote, *(question.quote for question in point.questions))
    }
    with course.library.read():
        return [words for words, *near in quotes if words and not find_passage(course, words, *near)]
