"""Assembles the blocks that a reader found, in any format but PDF, into a Document of pages and sections."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from yat.errors import YatError
from yat.extract.document import Block, Document, Page, PageRole, Section
from yat.extract.roles import split_number
from yat.text.formulas.readable import readable
from yat.text.formulas.spans import UNREAD
from yat.text.tables import rows_in
from yat.text.tokens import sentences

PART_CHARS = 2000  # about a printed page
LONGEST_PART = 3 * PART_CHARS
MAX_PARTS = 200_000


class ParsedBlock(NamedTuple):
    """A block as a reader found it, with what the markup says of its place in the document."""

    block: Block
    level: int = 0  # of the section that it opens
    title: str = ""  # of that section, where it is not the block's own text
    role: PageRole = "body"
    anchors: tuple[str, ...] = ()  # the link targets that lead here
    pictures: tuple[Block, ...] = ()  # that follow it. They have no text, and so never open a location.
    own_size: int | None = None
    pages: tuple[str, ...] = ()  # the printed ones that it is on. An empty name is the page that its file starts on.

    @property
    def size(self) -> int:
        """What it counts for when a long section is cut. Learners cite the parts by number, so this must not change."""
        if self.own_size is not None:
            return self.own_size
        if self.block.kind == "table":
            return len("\n".join(" | ".join(row) for row in rows_in(readable(self.block.text))))
        return len(self.block.text if self.block.kind == "code" else readable(self.block.text))


def assemble(
    parts: Sequence[Sequence[ParsedBlock]], *, paged: bool, labels: Sequence[str] = (), title: str = ""
) -> Document:
    check_part_count(len(parts))
    document = Document(paged, [], title=title)
    for number, pieces in enumerate(parts, start=1):
        for piece in pieces:
            if piece.level:
                heading = piece.title or piece.block.text
                document.sections.append(Section(heading, piece.level, number, split_number(heading)[0]))
            for block in (piece.block, *piece.pictures):
                block.section = len(document.sections) - 1
        label = labels[number - 1] if labels else str(number)
        blocks = [block for piece in pieces for block in (piece.block, *piece.pictures)]
        document.pages.append(Page(number, label, blocks, _main_role(pieces)))
    levels = [section.level for section in document.sections]
    if not title and levels.count(1) == 1 and levels[0] == 1:
        document.title = document.sections[0].title
    return document


def check_part_count(count: int) -> None:
    if count > MAX_PARTS:
        raise YatError(f"it is over the limit of {MAX_PARTS:,} pages or sections. Split it.")


def by_section(pieces: Iterable[ParsedBlock]) -> list[list[ParsedBlock]]:
    """Groups the blocks into parts, one for each section or several for a long one. Contents and index stand alone."""
    sections: list[list[ParsedBlock]] = []
    for piece in pieces:
        last = sections[-1][-1] if sections else None
        if not last or piece.level or (piece.role != last.role and last.block.kind != "heading"):
            sections.append([])
        sections[-1].append(piece)
    return [part for section in sections for part in evenly_cut(section, LONGEST_PART)]


def evenly_cut(pieces: list[ParsedBlock], longest: int) -> list[list[ParsedBlock]]:
    """Cuts what is too long for one location, if possible not between a paragraph and the listing it leads to."""
    total = sum(piece.size for piece in pieces)
    if total <= longest:
        return [pieces]
    share = total / round(total / (2 * PART_CHARS))
    parts: list[list[ParsedBlock]] = [[]]
    size = 0
    for piece in chain.from_iterable(map(_short_pieces, pieces)):
        is_good_place = size >= share and (piece.block.is_text or piece.block.kind == "equation")
        if is_good_place or size + piece.size > LONGEST_PART:
            parts.append([])
            size = 0
        parts[-1].append(piece)
        size += piece.size
    return [part for part in parts if part]


def cut_prose(text: str) -> Iterator[str]:
    """A paragraph longer than a part, as in a transcript, is cut between sentences, or else between words."""
    if len(text) <= PART_CHARS:
        yield text
        return
    held = ""
    for sentence in sentences(text):
        for bit in re.findall(rf".{{1,{PART_CHARS}}}(?:\s+|$)|.{{{PART_CHARS}}}", sentence, re.DOTALL):
            if held and len(held) + len(bit) >= PART_CHARS:
                yield held
                held = ""
            held = f"{held} {bit.strip()}".lstrip()
    yield held


def _short_pieces(piece: ParsedBlock) -> Iterator[ParsedBlock]:
    block = piece.block
    if piece.size <= 2 * PART_CHARS or block.kind == "equation":
        yield piece
        return
    whole_lines = rf"(.{{1,{2 * PART_CHARS}}})(?:\n|$)|(.{{{2 * PART_CHARS}}})"
    lines = [match[1] or match[2] for match in re.finditer(whole_lines, block.text, re.DOTALL)]
    if block.kind == "table":
        heading = "".join(block.text.splitlines(keepends=True)[:2])
        lines[1:] = [heading + rows for rows in lines[1:]]
    first, *rest = (
        replace(
            block,
            text=text,
            terms=tuple(term for term in block.terms if term in text),
            reliable=block.reliable or UNREAD not in text,
        )
        for text in (cut_prose(block.text) if block.is_text else lines)
    )
    yield piece._replace(block=first, own_size=None)
    yield from (ParsedBlock(replace(part, look=part.look._replace(lead="")), role=piece.role) for part in rest)


def _main_role(pieces: Sequence[ParsedBlock]) -> PageRole:
    sizes: Counter[PageRole] = Counter()
    for piece in pieces:
        sizes[piece.role] += len(piece.block.text)
    return max(sizes, key=sizes.__getitem__, default="body")
