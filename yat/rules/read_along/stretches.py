"""Cuts the next stretch of a read-along: a few minutes of text, which ends where the author pauses."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from yat.extract.document import Block, Page, seconds_of
from yat.extract.roles import is_apparatus
from yat.extract.textbook.titles import is_exercises
from yat.records.kinds import Spot
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.passages import Passage, passages_of
from yat.text.page_spans import is_page_span, joined_spans
from yat.text.tokens import content_terms, ends_sentence, sentences, shorten, words

# In bytes of UTF-8, by which a page of Chinese is about as long as a page of English.
LONGEST = 5000  # two pages, or five minutes of speech
_SHORTEST = 1500  # a shorter section takes the next one along
_SHORTEST_CHAPTER = 600
_OPENING_CHARS = 60
_CUE_CHARS, _CUE_TERMS = 140, 5


class Paragraph(NamedTuple):
    chapter: Chapter
    page: Page
    place: int  # among the page's blocks

    @property
    def block(self) -> Block:
        return self.page.blocks[self.place]

    @property
    def spot(self) -> Spot:
        source = self.chapter.source
        return Spot(
            stem=source.stem,
            sha256=source.sha256,
            location=source.location(self.page.number),
            page_label=self.page.label,
            block=self.place,
            opening=opening_of(self.block),
        )


@dataclass(frozen=True)
class Stretch:
    paragraphs: tuple[Paragraph, ...]
    following: Paragraph | None  # None at the end of the source

    @property
    def start(self) -> Paragraph:
        return self.paragraphs[0]

    @property
    def chapters(self) -> list[Chapter]:
        return [chapter for chapter, _ in groupby(paragraph.chapter for paragraph in self.paragraphs)]

    @property
    def titles(self) -> list[str]:
        sections = self.start.chapter.source.sections
        places = dict.fromkeys(p.block.section for p in self.paragraphs if p.block.kind != "heading")
        return list(dict.fromkeys(sections[place].title for place in places if place >= 0))

    @property
    def title(self) -> str:
        return next(iter(self.titles), self.start.chapter.source.title)

    @property
    def is_timed(self) -> bool:
        return seconds_of(self.start.page.label) is not None

    @property
    def span(self) -> str:
        first, last = self.start.page.label, self.paragraphs[-1].page.label
        if self.is_timed:
            end = self.following.page.label if self.following else "the end"
            return f"from {first}" if end == first else f"{first} to {end}"
        if is_page_span(first) or is_page_span(last):
            return joined_spans(first, last)
        unit = "p." if self.start.chapter.source.paged else "part" if first == last else "parts"
        return f"{unit} {first}" + f"–{last}" * (last != first)

    @property
    def cue(self) -> str:
        """Its first sentence of substance, where no heading says what is coming."""
        if any(paragraph.block.kind == "heading" for paragraph in self.paragraphs[:2]):
            return ""
        prose = (paragraph.block.text for paragraph in self.paragraphs if paragraph.block.is_quotable)
        telling = (line for text in prose for line in sentences(text) if len(content_terms(line)) >= _CUE_TERMS)
        return shorten(next(telling, ""), _CUE_CHARS)

    @property
    def texts(self) -> list[str]:
        return [paragraph.block.text for paragraph in self.paragraphs]

    def passages(self, chapter: Chapter) -> list[Passage]:
        own = (paragraph for paragraph in self.paragraphs if paragraph.chapter == chapter)
        pages = [list(some) for _, some in groupby(own, key=lambda paragraph: paragraph.page.number)]
        return list(passages_of(chapter, [replace(some[0].page, blocks=[p.block for p in some]) for some in pages]))


def opening_of(block: Block) -> str:
    return " ".join(block.text.split())[:_OPENING_CHARS]


def opens_with(block: Block, opening: str) -> bool:
    """By its letters, since another release may write the same bullet, table or formula in another way."""
    wanted, letters = "".join(words(opening)), "".join(words(block.text[: 6 * _OPENING_CHARS]))
    is_cut = len(opening) >= _OPENING_CHARS - 1
    return opening_of(block) == opening or (
        bool(wanted) and (letters.startswith(wanted) if is_cut else letters == wanted)
    )


def paragraphs_of(chapter: Chapter, pages: Sequence[Page]) -> Iterator[Paragraph]:
    """All of the teaching text, headings and tables too, but no contents, index, exercises or references."""
    titles = {place: chapter.source.sections[place].title if place >= 0 else "" for place in chapter.sections}
    taught = {place for place, title in titles.items() if not is_exercises(title) and not is_apparatus(title)}
    for page in pages:
        is_only_cards = {block.kind for block in page.blocks} == {"card", "heading"}
        if page.role == "body" and not is_only_cards:
            yield from (
                Paragraph(chapter, page, n)
                for n, block in enumerate(page.blocks)
                if block.section in taught and block.teaches
            )


def first_stretch(paragraphs: Iterable[Paragraph]) -> Stretch | None:
    """The stretch that these paragraphs open with. It reads only as far ahead as it must."""
    ahead, size = [], 0
    for paragraph in paragraphs:
        ahead.append(paragraph)
        size += _size([paragraph])
        if size > 4 * LONGEST and len(ahead) > 1:
            break
    if not ahead:
        return None
    end = _end_of_stretch(ahead)
    return Stretch(tuple(ahead[:end]), ahead[end] if end < len(ahead) else None)


def _end_of_stretch(ahead: list[Paragraph]) -> int:
    end = 0
    for _, group in groupby(ahead, key=lambda paragraph: paragraph.block.section):
        section, size = list(group), _size(ahead[:end])
        is_new_chapter = end and section[0].chapter != ahead[end - 1].chapter
        is_enough = size >= (_SHORTEST_CHAPTER if is_new_chapter else _SHORTEST)
        if is_enough and ahead[end - 1].block.kind != "heading":
            return end
        end += len(section)
        if (total := _size(ahead[:end])) > LONGEST:
            return _cut(ahead[:end], total / math.ceil(total / LONGEST))
    return end


def _cut(paragraphs: list[Paragraph], wanted: float) -> int:
    """The place to cut: nearest to the size wanted, and if possible between two self-contained paragraphs."""
    cuts, size = [], 0
    for place, (before, after) in enumerate(pairwise(paragraphs), start=1):
        size += _size([before])
        is_closed = before.block.kind not in ("prose", "list", "heading") or ends_sentence(before.block.text)
        is_clean = (
            is_closed and after.block.kind in ("prose", "list", "heading") and not before.block.text.endswith(":")
        )
        cuts.append((abs(size - wanted) + (0 if is_clean else LONGEST / 2), place))
    return min(cuts)[1] if cuts else 1


def _size(paragraphs: Sequence[Paragraph]) -> int:
    return sum(len(paragraph.block.text.encode()) for paragraph in paragraphs)
