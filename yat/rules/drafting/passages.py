"""Cuts a chapter into passages short enough to read in one go."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, takewhile
from typing import NamedTuple

from yat.extract.document import Block, Page
from yat.extract.roles import is_apparatus, split_number
from yat.extract.textbook.titles import topic_of
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.definitions import unbulleted
from yat.text.formulas.readable import readable
from yat.text.formulas.spans import split_outside_formulas
from yat.text.patterns import regex
from yat.text.tokens import content_terms, ends_sentence, sentences

PASSAGE_CHARS = 750  # with its question, this fits a terminal of 80 by 24
EXAMPLE_PARTS = ("example", "example_step", "example_result")
_OPENING_WORDS = 10
_OPTION = regex(r"\(?[a-hA-H][.)] ")
_STATES_NOTHING = regex(r"\?\W*$|^(?:Visit|View|Watch|Browse|Explore|Read)\b|\b(?:[Ll]et['’]s|website|we will)\b")
_NO_TOPIC = regex(r"(?:step|part|solution|strategy|discussion|example|exercise|answer)s?\b[ \d.:]*", re.IGNORECASE)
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

    @cached_property
    def sentences(self) -> list[tuple[int, str, frozenset[str]]]:
        """The statements that may be quoted, each with its page and its content words."""
        return [
            (page.number, " ".join(sentence.split()), terms)
            for page, block in self.pieces
            for sentence in (sentences(unbulleted(block.text)) if block.is_quotable else ())
            if len(sentence) <= PASSAGE_CHARS and not _STATES_NOTHING.search(sentence)
            if len(terms := frozenset(content_terms(sentence))) > 2 and not _OPTION.match(block.text)
        ]

    @cached_property
    def _text(self) -> str:
        return " ".join(" ".join(block.text for _, block in self.pieces).split())

    @cached_property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.paragraphs())

    @property
    def is_example(self) -> bool:
        return any(block.purpose in EXAMPLE_PARTS for _, block in self.pieces)

    def has(self, words: str) -> bool:
        """Whether these words, which were taken from a passage, are in this one."""
        return " ".join(words.split()) in self._text

    def before(self, prompt: str) -> "Passage":
        """The passage up to the listing that the question asks about, since that listing would show the answer."""
        last_line = prompt.splitlines()[-1]
        shown = takewhile(lambda piece: piece.block.kind != "code" or last_line not in piece.block.text, self.pieces)
        return Passage(self.section, tuple(shown))

    def paragraphs(self) -> list[Block]:
        return [block for _, block in self.placed()]

    def placed(self) -> list[tuple[int, Block]]:
        """The blocks with their pages' numbers. A paragraph that runs over a page break is made whole again."""
        blocks: list[tuple[int, Block]] = []
        for previous, piece in zip([None, *self.pieces], self.pieces, strict=False):
            if previous and _runs_on(previous, piece) and previous.block.reliable and piece.block.reliable:
                page, first = blocks.pop()
                blocks.append((page, replace(first, text=f"{first.text} {piece.block.text}")))
            else:
                blocks.append((piece.page.number, piece.block))
        return blocks


def is_topic(title: str) -> bool:
    """Whether a heading names something to learn, as "Summary" and "Step 4" do not."""
    return not topic_of(title) and not _NO_TOPIC.fullmatch(split_number(title)[1])


def opening_of(text: str) -> str:
    """Enough of its first words to find it by."""
    return " ".join(split_outside_formulas(text)[:_OPENING_WORDS])


def passages_of(chapter: Chapter, pages: Sequence[Page]) -> Iterator[Passage]:
    """The chapter's teaching text, without its contents, index, licence, exercises, answers or references."""
    pieces = [
        PageBlock(page, block)
        for page in pages
        if page.role == "body"
        for block in page.blocks
        if block.teaches and block.purpose != "objective"
    ]
    for section, in_section in groupby(pieces, key=lambda piece: piece.block.section):
        title = chapter.source.sections[section].title if section >= 0 else ""
        if section not in chapter.sections or is_apparatus(title):
            continue
        current: list[PageBlock] = []
        for run in _groups(_readable(list(in_section), title if chapter.source.note else None)):
            was_example = current and current[-1].block.purpose in EXAMPLE_PARTS
            if (current and was_example != (run[0].block.purpose in EXAMPLE_PARTS)) or (
                current and _size(current) + _size(run) > PASSAGE_CHARS
            ):
                yield Passage(title, tuple(current))
                current = []
            current += run
        if current:
            yield Passage(title, tuple(current))


def _readable(pieces: list[PageBlock], title_in_note: str | None) -> Iterator[PageBlock]:
    """Leaves out headings, footnotes and numbered figures and tables, which come along wherever the text names them.

    A note keeps the headings inside a section, such as a callout's, since one may be the term that is defined.
    """
    previous: PageBlock | None = None
    for kind, group in groupby(pieces, key=lambda piece: piece.block.kind):
        run = list(group)
        if kind == "note":  # short lines that a sentence leads to
            led_to = previous and previous.page is run[0].page and not previous.block.text.endswith((".", "?", "!"))
            at_foot = run[-1].block is run[-1].page.blocks[-1] and run[0].block.text[0].isdigit()
            if led_to and not at_foot and sum(piece.block.text.count("\n") + 1 for piece in run) <= _CODE_LINES:
                yield from run
        elif kind in ("figure", "table", "caption"):
            yield from (
                piece for piece in run if not piece.block.label and (kind == "table" or piece.block.has_picture)
            )
        elif kind == "list" and previous and previous.block.text.endswith("?") and _OPTION.match(run[0].block.text):
            continue  # a choice's options, most of which are false
        elif kind != "heading" or run[0].block.purpose in EXAMPLE_PARTS:  # whose titles say what each part is
            yield from (small for piece in run for small in _shortened(piece))
        elif title_in_note is not None:
            yield from (piece for piece in run if piece.block.text != title_in_note)
        previous = run[-1] if run[-1].block.is_text or kind == "equation" else None


def _shortened(piece: PageBlock) -> Iterator[PageBlock]:
    page, block = piece
    if block.kind == "code":
        lines = block.text.split("\n")
        yield PageBlock(page, replace(block, text="\n".join(lines[:_CODE_LINES] + ["…"] * (len(lines) > _CODE_LINES))))
    elif _length(block) <= PASSAGE_CHARS or not block.is_text or not block.reliable:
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
        is_titled = run and run[-1].block.kind == "heading"
        belongs = run and (piece.block.kind not in ("prose", "list", "heading") or run[-1].block.text.endswith(":"))
        if run and not is_titled and not _runs_on(run[-1], piece) and not (belongs and _size(run) < PASSAGE_CHARS):
            yield run
            run = []
        run.append(piece)
    if run:
        yield run


def _runs_on(first: PageBlock, second: PageBlock) -> bool:
    both_prose = first.block.is_text and second.block.kind == "prose"
    return both_prose and first.page is not second.page and not ends_sentence(first.block.text)


def _length(block: Block) -> int:
    return len(readable(block.text))


def _size(pieces: list[PageBlock]) -> int:
    return sum(
        _length(block) if block.is_text else _CHARS_PER_CODE_LINE * (block.text.count("\n") + 1) for _, block in pieces
    )
