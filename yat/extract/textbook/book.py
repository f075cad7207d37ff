"""A document's blocks in reading order, each with what stands over it: its chapter, its section and its titles."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from yat.extract.document import Block, Document, Place, Section
from yat.extract.roles import is_apparatus, is_part, split_number
from yat.extract.textbook.titles import Topic, exercise_label, topic_of

PART = re.compile(r"\(?(?:[a-hA-H]|[ivx]{1,4})[.)](?:\s|$)")  # of an exercise, or one of its options
_COUNTED = re.compile(
    r"(?:week|module|topic|session|section|§|(?:\w+ )?sheet|assignment|tutorial|homework|problem set)"
    r" ?(\d{1,3}(?:\.\d{1,3})?)\b",
    re.IGNORECASE,
)
_TITLE_CHARS = 110
_GOES_ON = re.compile(r"[a-zäöü(\[$]|- |Hint\b|Note\b")


@dataclass(frozen=True)
class Heading:
    """What a section is, by its own title and those over it."""

    chapter: str = ""  # its printed number, or else its title
    section: str = ""  # the printed number, such as "3.2"
    topic: Topic | None = None
    topic_title: str = ""


@dataclass(slots=True)
class Entry:
    block: Block
    place: Place
    under: Heading
    opens_section: bool
    is_title: bool  # a heading, or a short line that is all in bold
    heads_a_set: bool = False

    @property
    def text(self) -> str:
        return self.block.text


class Book:
    def __init__(self, document: Document) -> None:
        self.document = document
        headings = [*_headings(document.sections), Heading()]  # the last is for what comes before any section
        self.entries: list[Entry] = []
        last = -1
        for page in (page for page in document.pages if page.role == "body"):
            for place, block in enumerate(page.blocks):
                if block.kind == "card":  # a numbered one is no exercise
                    continue
                opens, last = block.section != last, block.section
                self.entries.append(Entry(block, (page.number, place), headings[last], opens, is_title(block)))
        for place, entry in enumerate(self.entries):
            entry.heads_a_set = entry.is_title and self._heads_a_set(place)

    @cached_property
    def chapter_titles(self) -> dict[str, str]:
        """What `Heading.chapter` is, by the chapter's title in lower case."""
        sections = self.document.sections
        named = {}
        for section, heading in zip(sections, _headings(sections), strict=True):
            if heading.chapter in (_number_of(section), section.title) and heading.topic != "answers":
                named[split_number(section.title)[1].casefold()] = heading.chapter
        return named

    @cached_property
    def titles_of_parts(self) -> set[str]:
        """Those of sets of exercises, such as "Part A: True or False"."""
        titles = (entry.text for entry in self.entries if entry.is_title and entry.text[:5].lower() == "part ")
        return {title for title in titles if topic_of(title) == "exercises"}

    @cached_property
    def _section_numbers(self) -> set[str]:
        return {section.number for section in self.document.sections}

    def _heads_a_set(self, place: int) -> bool:
        """A title such as "Exercise 3.2" or "3.2" names a set, and no one exercise, if numbered ones follow it."""
        title, later = self.entries[place], self.entries[place + 1 : place + 3]
        labels = (exercise_label(entry.text, entry.block.look.lead) for entry in later if not entry.opens_section)
        is_place = title.block.kind == "heading" and "." in title.text and title.text in self._section_numbers
        is_named = is_place or topic_of(title.text) == "exercises"
        return is_named and any(label and not label.name and "." not in label.number for label in labels)

    def end_of_frame(self, start: int, limit: int) -> int | None:
        """The end of the largest box that the block opens, of those that end by `limit`."""
        entries = self.entries
        outside = entries[start - 1].block.look.frames if start else ()
        for frame in (frame for frame in entries[start].block.look.frames if frame not in outside):
            end = start + 1
            while end < len(entries) and end <= limit and frame in entries[end].block.look.frames:
                end += 1
            if end <= limit:
                return end
        return None

    @cached_property
    def _section_ends(self) -> list[int]:
        return [*(place for place, entry in enumerate(self.entries) if entry.opens_section), len(self.entries)]

    def end_of_section(self, start: int) -> int:
        return self._section_ends[bisect_right(self._section_ends, start)]

    def end_of_thought(self, start: int, limit: int) -> int:
        """Where nothing else shows an end: past the blocks that finish this one's sentence, or hang under it."""
        first = self.entries[start].block
        end = start + 1
        while end < limit and not self.entries[end].is_title:
            before, block = self.entries[end - 1], self.entries[end].block
            is_open = before.is_title or (
                before.block.kind in ("prose", "list") and before.text[-1] not in '.?!)”"$∎□■'
            )
            is_hanging = block.kind not in ("prose", "list", "note") or block.look.indent > first.look.indent + 1
            is_alike = first.look.lead == first.text and block.look.lead == block.text  # all of it is set in bold
            if not (is_open or is_hanging or is_alike or PART.match(block.text) or _GOES_ON.match(block.text)):
                break
            end += 1
        return end


def is_title(block: Block) -> bool:
    if block.kind == "heading":
        return True
    is_bold = block.kind in ("prose", "note") and block.look.lead == block.text and len(block.text) <= _TITLE_CHARS
    return is_bold and block.text[-1] not in ".," and any(map(str.isalpha, block.text))


def _headings(sections: list[Section]) -> Iterator[Heading]:
    above: list[tuple[int, Heading]] = []
    numbers = [_number_of(section) for section in sections]
    has_numbers = sum(map(str.isdigit, numbers)) > 1
    is_one_work = len(sections) > 1 and all(section.level > sections[0].level for section in sections[1:])
    last, seen = Heading(), set[str]()
    for place, (section, own) in enumerate(zip(sections, numbers, strict=True)):
        while above and above[-1][0] >= section.level:
            above.pop()
        outer, topic = above[-1][1] if above else Heading(), topic_of(section.title)
        # Where all headings look alike, their words must tell what stands under what.
        is_repeated = topic == "exercises" and section.title in seen and any(map(str.isdigit, section.title))
        if last.topic == "answers" and (is_repeated or (not above and (own in seen or topic == "exercises"))):
            outer = replace(last, chapter="", section="")
        elif outer == Heading() and not own and topic in ("exercises", "glossary", "summary", "objectives"):
            outer = Heading(last.chapter)
        chapter, number = outer.chapter, outer.section
        if "." in own and own.count(".") < 3:
            chapter, number = own.partition(".")[0], number or own
        elif own and not is_part(section.title) and not chapter[:1].isdigit():
            chapter = own
        elif not (chapter or has_numbers or topic or is_part(section.title) or (is_one_work and not place)):
            chapter = section.title
        if not topic and not chapter[:1].isdigit() and is_apparatus(section.title):
            topic = "apparatus"
        if outer.topic in ("answers", "exercises", "apparatus") and topic in (None, "exercises"):
            topic = outer.topic
        title = split_number(section.title)[1] if topic and topic_of(section.title) == topic else outer.topic_title
        last = Heading(chapter, number, topic, title)
        above.append((section.level, last))
        seen |= {own, section.title} - {""}
        yield last


def _number_of(section: Section) -> str:
    found = None if section.number else _COUNTED.match(section.title)
    return found[1] if found else section.number
