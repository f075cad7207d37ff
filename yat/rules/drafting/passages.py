"""Cuts a chapter into passages short enough to read in one go."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, takewhile
from typing import NamedTuple

from yat.extract.document import Block, Page
from yat.extract.roles import is_apparatus, is_exercises
from yat.rules.drafting.chapters import Chapter
from yat.text.tokens import content_terms, ends_sentence, sentences

PASSAGE_CHARS = 750  # with its question, this fits a terminal of 80 by 24
_CODE_LINES = 12
_CHARS_PER_CODE_LINE = 60  # a line of code takes a row of the screen, however short


class PageBlock(NamedTuple):
    page: Page
    block: Block


@dataclass(frozen=True)
class Passage:
    section: str
    pieces: tuple[PageBlock, ...]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term for _, block in self.pieces for term in content_terms(block.text))

    def before(self, prompt: str) -> "Passage":
        """The passage up to the listing that the question asks about, since that listing would show the answer."""
        last_line = prompt.splitlines()[-1]
        shown = takewhile(lambda piece: piece.block.kind != "code" or last_line not in piece.block.text, self.pieces)
        return Passage(self.section, tuple(shown))

    def paragraphs(self) -> list[Block]:
        """The blocks, with a paragraph that runs over a page break made whole again."""
        blocks: list[Block] = []
        for previous, piece in zip([None, *self.pieces], self.pieces, strict=False):
            if previous and _runs_on(previous, piece):
                blocks[-1] = replace(blocks[-1], text=f"{blocks[-1].text} {piece.block.text}")
            else:
                blocks.append(piece.block)
        return blocks


def passages_of(chapter: Chapter, pages: Sequence[Page]) -> Iterator[Passage]:
    """The chapter's teaching text, without its contents, index, licence, exercises or references."""
    pieces = [PageBlock(page, block) for page in pages if page.role == "body" for block in page.blocks]
    for section, in_section in groupby(pieces, key=lambda piece: piece.block.section):
        title = chapter.source.sections[section].title if section >= 0 else ""
        if section not in chapter.sections or is_exercises(title) or is_apparatus(title):
            continue
        current: list[PageBlock] = []
        for run in _groups(_readable(list(in_section))):
            if current and _size(current) + _size(run) > PASSAGE_CHARS:
                yield Passage(title, tuple(current))
                current = []
            current += run
        if current:
            yield Passage(title, tuple(current))


def _readable(pieces: list[PageBlock]) -> Iterator[PageBlock]:
    """Leaves out headings, footnotes and the labels inside figures, but keeps a formula or list that prose leads to."""
    previous: PageBlock | None = None
    for kind, group in groupby(pieces, key=lambda piece: piece.block.kind):
        run = list(group)
        if kind == "other":
            led_to = previous and previous.page is run[0].page and not previous.block.text.endswith((".", "?", "!"))
            text = "\n".join(piece.block.text for piece in run)
            at_foot = run[-1].block is run[-1].page.blocks[-1] and text[0].isdigit()
            if led_to and not at_foot and text.count("\n") < _CODE_LINES and not re.search(r"^(Fig|Abb)", text, re.M):
                yield PageBlock(run[0].page, replace(run[0].block, text=text))
        elif kind != "heading":
            yield from (small for piece in run for small in _shortened(piece))
        previous = run[-1] if kind == "prose" else None


def _shortened(piece: PageBlock) -> Iterator[PageBlock]:
    page, block = piece
    if block.kind == "code":
        lines = block.text.split("\n")
        yield PageBlock(page, replace(block, text="\n".join(lines[:_CODE_LINES] + ["…"] * (len(lines) > _CODE_LINES))))
    elif len(block.text) <= PASSAGE_CHARS:
        yield piece
    else:
        text = ""
        for sentence in sentences(block.text):
            if text and len(text) + len(sentence) > PASSAGE_CHARS * 3 / 4:
                yield PageBlock(page, replace(block, text=text))
                text = ""
            text = f"{text} {sentence}".lstrip()
        yield PageBlock(page, replace(block, text=text))


def _groups(pieces: Iterator[PageBlock]) -> Iterator[list[PageBlock]]:
    """Groups what must stay together: a paragraph across a page break, and the code or list that it introduces."""
    run: list[PageBlock] = []
    for piece in pieces:
        belongs = run and (piece.block.kind != "prose" or run[-1].block.text.endswith(":"))
        if run and not _runs_on(run[-1], piece) and not (belongs and _size(run) < PASSAGE_CHARS):
            yield run
            run = []
        run.append(piece)
    if run:
        yield run


def _runs_on(first: PageBlock, second: PageBlock) -> bool:
    both_prose = first.block.kind == second.block.kind == "prose"
    return both_prose and first.page is not second.page and not ends_sentence(first.block.text)


def _size(pieces: list[PageBlock]) -> int:
    return sum(
        len(block.text) if block.kind == "prose" else _CHARS_PER_CODE_LINE * (block.text.count("\n") + 1)
        for _, block in pieces
    )
