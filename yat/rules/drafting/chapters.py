"""Divides a source into its real chapters, and finds the chapter that a number or a title names."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from yat.extract.document import Page, Section, location, parse_location
from yat.extract.notes.labels import is_label
from yat.extract.roles import is_apparatus, is_part, split_number
from yat.extract.textbook.titles import is_answers, is_exercises, is_glossary, topic_of
from yat.records.kinds import Citation
from yat.rules.drafting.notes.note import Note
from yat.text.tokens import search_terms

Name = tuple[str, ...] | str

_PAGES_WITHOUT_HEADINGS = 20  # to a chapter, in a source that has none
_parsed = lru_cache(maxsize=8192)(parse_location)  # one location is held against every chapter


@dataclass(frozen=True)
class SourceOutline:
    stem: str
    sha256: str
    title: str
    paged: bool
    page_count: int
    sections: Sequence[Section] = field(compare=False, repr=False)  # which may be read only when they are needed
    bare_pages: Collection[int] = field(default=(), compare=False)  # those that hold a heading at most
    is_deck: bool = False  # of slides, each of which has a title and is no chapter
    note: Note | None = field(default=None, compare=False)

    def location(self, page: int) -> str:
        return location(self.stem, self.paged, page)

    def citation(self, page: Page, section: str) -> Citation:
        where = self.location(page.number)
        return Citation(stem=self.stem, sha256=self.sha256, location=where, page_label=page.label, section=section)


@dataclass(frozen=True)
class Chapter:
    source: SourceOutline
    title: str
    number: str
    sections: range  # places in source.sections
    pages: range

    def holds(self, where: str) -> bool:
        stem, _, page = _parsed(where)
        return stem == self.source.stem and page in self.pages


def chapters_of(source: SourceOutline) -> list[Chapter]:
    sections = source.sections
    if source.is_deck and len({section.level for section in sections}) < 2:
        return _by_page_count(source, source.page_count, range(-1, len(sections)))
    level = _chapter_level(sections)
    if _is_one_topic(source, level):
        return [Chapter(source, source.title, "", range(-1, len(sections)), range(1, source.page_count + 1))]
    parts = _numbered_through(sections, level)
    inside_parts = {index for inner in parts.values() for index in inner}
    starts = [index for index, section in enumerate(sections) if section.level <= level or index in inside_parts]
    chapters: list[Chapter] = []
    within_apparatus = 0  # the level of an enclosing preface or licence
    for start, end in zip(starts, [*starts[1:], len(sections)], strict=False):
        section = sections[start]
        if not within_apparatus or section.level <= within_apparatus:
            within_apparatus = section.level if _is_no_teaching(section.title) else 0
        is_title_page = section.level < level and (source.paged or section.page in source.bare_pages)
        if within_apparatus or start in parts or is_part(section.title) or is_title_page:
            continue
        last_page = sections[end].page if end < len(sections) else source.page_count
        if is_exercises(section.title):  # they are of the chapter that they follow
            if chapters and (last := chapters[-1]).sections.stop == start:
                pages = range(last.pages.start, last_page + 1)
                chapters[-1] = replace(last, sections=range(last.sections.start, end), pages=pages)
            continue
        title = split_number(section.title)[1] or section.title
        title = f"{source.title}: {title}" if source.note and _is_bare_label(section.title) else title
        inner = {other.number.partition(".")[0] for other in sections[start + 1 : end] if "." in other.number}
        number = section.number or (inner.pop() if len(inner) == 1 else "")  # sections 0.1 and 0.2 are of chapter 0
        chapters.append(Chapter(source, title, number, range(start, end), range(section.page, last_page + 1)))
    if not chapters and sections and sections[0].page == 1 and is_answers(sections[0].title):
        return []
    # Text ahead of the first heading is a title page in a book, but in notes it may be most of what there is.
    first_heading = sections[0].page if chapters else source.page_count + 1
    has_text = any(page not in source.bare_pages for page in range(1, first_heading))
    may_be_most = first_heading > source.page_count / 3 or (source.note and source.note.in_folder)
    if not chapters or (has_text and may_be_most):
        chapters = _by_page_count(source, first_heading - 1, range(-1, 0 if chapters else len(sections))) + chapters
    return chapters


def _is_one_topic(source: SourceOutline, level: int) -> bool:
    """A short note, whose headings are no chapters. One that is added by itself may as well be a small book."""
    note, sections = source.note, source.sections
    if not note or not note.is_short or (sections and is_answers(sections[0].title)):
        return False
    is_numbered = any("." in one.number or not one.title.startswith(one.number) for one in sections)
    has_labels = any(_is_bare_label(section.title) for section in sections if section.level == level)
    return not is_numbered and (note.in_folder or has_labels)


def _is_bare_label(title: str) -> bool:
    """It would not tell the chapter from those of other notes. A book may well open with an "Introduction"."""
    return is_label(title) and not re.search(r"(?i)\d|intro|conclusion", title) and not topic_of(title)


def _numbered_through(sections: Sequence[Section], level: int) -> dict[int, list[int]]:
    """Parts that are not called so, each with its chapters: those count on from one part into the next."""
    inner: dict[int, list[int]] = {}
    for index, section in enumerate(sections):
        if section.level <= level:
            inner[index] = []
        elif inner and section.level == level + 1:
            inner[next(reversed(inner))].append(index)
    printed = {part: [sections[index].number for index in some] for part, some in inner.items()}
    counted = {part: [int(number) for number in some if number.isdecimal()] for part, some in printed.items()}
    parts = {
        part: some
        for part, some in inner.items()
        if not sections[part].number.isdecimal() and len(counted[part]) > max(1, len(some) / 2)
    }
    numbers = [number for part in parts for number in counted[part]]
    return parts if len(parts) > 1 and numbers == sorted(set(numbers)) else {}


def _is_no_teaching(title: str) -> bool:
    return is_apparatus(title) or is_answers(title)


def _chapter_level(sections: Sequence[Section]) -> int:
    levels = sorted({section.level for section in sections})
    for level in levels:
        titles = [section.title for section in sections if section.level == level]
        real = [title for title in titles if not _is_no_teaching(title) and not is_glossary(title)]
        if len(real) >= 2 and sum(map(is_part, real)) < 2:
            return level
    return levels[0] if levels else 0


def _by_page_count(source: SourceOutline, last_page: int, sections: range) -> list[Chapter]:
    chapters = []
    for first in range(1, last_page + 1, _PAGES_WITHOUT_HEADINGS):
        pages = range(first, min(last_page + 1, first + _PAGES_WITHOUT_HEADINGS))
        span = f", {'pages' if source.paged else 'parts'} {first}–{pages[-1]}"
        title = source.title + span * (last_page > _PAGES_WITHOUT_HEADINGS)
        chapters.append(Chapter(source, title, "", sections, pages))
    return chapters


def names_of(chapter: Chapter) -> tuple[Name, Name]:
    """The two names by which a unit can stand for this chapter: its title's terms, and its number."""
    return _terms(chapter.title), chapter.number


def name_in(unit: str) -> Name:
    """The unit's name, in the form that `names_of` gives for a chapter."""
    number, title = split_number(unit + " ")
    return _terms(title) if title else number


@lru_cache(maxsize=8192)
def _terms(title: str) -> tuple[str, ...]:
    return tuple(search_terms(title))


def numbered(chapters: Sequence[Chapter]) -> list[tuple[str, Chapter]]:
    """What `/goto` calls each chapter: its printed number, where those tell the chapters apart."""
    printed = [chapter.number for chapter in chapters if chapter.number]
    if len(set(printed)) == len(printed) > len(chapters) / 2:
        return [(chapter.number, chapter) for chapter in chapters]
    return [(str(place), chapter) for place, chapter in enumerate(chapters, start=1)]


def find_chapter(wanted: str, chapters: Sequence[Chapter]) -> tuple[Chapter, int, int] | None:
    """The chapter, page and section meant by a chapter's or a section's number, or by words of its title."""
    number = re.sub(r"^(?:chapter|ch|section)\b\.?\s*", "", wanted.strip().casefold()).rstrip(".")
    places = [
        (label, chapter.title, chapter, chapter.pages[0], chapter.sections.start)
        for label, chapter in numbered(chapters)
    ]
    for chapter in chapters:
        inside = [(index, chapter.source.sections[index]) for index in chapter.sections[1:]]
        places += [(section.number, section.title, chapter, section.page, index) for index, section in inside]
    terms = set(search_terms(wanted))
    matches = [place for place in places if number and place[0].casefold() == number]
    if not matches and terms and not number.replace(".", "").isdecimal():
        matches = [place for place in places if terms <= set(search_terms(place[1]))]
        whole = [place for place in matches if terms == set(search_terms(place[1]))]
        matches = sorted(matches, key=lambda place: (place[1] != place[2].title, place not in whole))
    return matches[0][2:] if matches else None
