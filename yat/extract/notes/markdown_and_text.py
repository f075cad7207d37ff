"""Reads Markdown and plain text: into pages at form feeds, else sections at headings, else parts of one size."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from yat.errors import NothingToRead
from yat.extract.assembly import PART_CHARS, ParsedBlock, assemble, check_part_count, cut_prose
from yat.extract.blocks import text_block
from yat.extract.document import Block, Document
from yat.extract.notes.cards import is_deck
from yat.extract.notes.comments import has_comments, uncommented
from yat.extract.notes.front_matter import split_front_matter
from yat.extract.notes.labels import is_definition_label
from yat.extract.notes.markdown import lines_in, markdown_blocks
from yat.extract.roles import is_part, split_number
from yat.text.cleaning import clean
from yat.text.tokens import ends_sentence

_UNDERLINED = re.compile(r"([^\n]{1,80})\n(?:(={3,})|-{3,})[ \t]*(?:\n|$)")
_DRAWING = re.compile(r"^(?:%%\n)?#+ (?:Excalidraw Data|Text Elements|Drawing)$", re.MULTILINE)
_UNFILLED_TITLE = re.compile(
    r"\A(?:---\n(?:.*\n){0,50}?---\n)?(?:[^`\n]*+\n){0,10}?# (?:\{\{title\}\}|<%.*%>) *$", re.M
)
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s")


def read_text(text: str, *, markdown: bool) -> Document:
    check_part_count(max(text.count("\f"), text.count("\n#")))  # before the slow work of parsing
    text = "\f".join(map(clean, re.sub(r"\r\n?", "\n", text).split("\f")))
    return _note(text) if markdown else _document(text, _plain)


def _note(typed: str) -> Document:
    front_matter, text = split_front_matter(typed)
    if front_matter.is_drawing:
        text = _DRAWING.split(text, maxsplit=1)[0]
    is_cut_short = False
    if has_comments(text):
        may_have_code = "\n    " in text or "\t" in text or "$$" in text or text.startswith("    ")
        text, is_cut_short = uncommented(text, lines_in(text, "code_block", "math_block") if may_have_code else ())
    document = _document(text, partial(markdown_blocks, in_deck=is_deck(typed)))
    blocks = [block for page in document.pages for block in page.blocks]
    if all(block.kind == "heading" or (block.kind == "figure" and not block.alt) for block in blocks):
        raise NothingToRead("it is empty: there is nothing to study in it.")
    if _UNFILLED_TITLE.search(typed):  # it is a template
        for block in blocks:
            block.kind, block.purpose, block.card = "prose" if block.kind == "card" else block.kind, "furniture", None
    if not document.title or is_definition_label(document.title):
        document.title = front_matter.title
    document.aliases, document.is_note = front_matter.aliases, True
    if is_cut_short:
        document.warnings.append("a comment opens with %% and is never closed, so all the text after it was left out.")
    return document


def _document(text: str, parse: Callable[[str], Iterable[ParsedBlock]]) -> Document:
    sheets = text.split("\f")
    if len(sheets) > 1 and not sheets[-1].strip():
        sheets.pop()  # a form feed ends a page, so the last one opens none
    parsed = [[piece for piece in parse(sheet) if piece.block.text.strip()] for sheet in sheets]
    paged = "\f" in text
    return assemble(parsed if paged else _unpaged(parsed[0]), paged=paged)


def _unpaged(pieces: list[ParsedBlock]) -> list[list[ParsedBlock]]:
    """A section stays whole however long it is, because learners' records cite these numbers."""
    has_headings = any(piece.level for piece in pieces)
    parts: list[list[ParsedBlock]] = []
    size = 0
    for piece in pieces if has_headings else chain.from_iterable(map(_cut, pieces)):
        is_full = not has_headings and size + piece.size > PART_CHARS and piece.block.purpose != "answer"
        is_banner = len(parts) == 1 and len(parts[0]) == 1 and parts[0][0].block.text == "[Figure]"
        if not parts or (piece.level and not is_banner) or is_full:
            parts.append([])
            size = 0
        parts[-1].append(piece)
        size += piece.size
    return parts


def _cut(piece: ParsedBlock) -> list[ParsedBlock]:
    block = piece.block
    if not block.is_text or piece.size <= PART_CHARS:
        return [piece]
    return [ParsedBlock(replace(block, text=text)) for text in cut_prose(block.text)]


def _plain(text: str) -> Iterator[ParsedBlock]:
    for chunk in re.split(r"\n\s*\n", text):
        chunk = chunk.strip("\n").rstrip()
        if underlined := _UNDERLINED.match(chunk):
            yield ParsedBlock(text_block("heading", underlined[1].strip()), 1 if underlined[2] else 2)
            chunk = chunk[underlined.end() :]
        lines = [line.rstrip() for line in chunk.split("\n")]
        if level := _heading_level(lines[0].strip(), alone=len(lines) == 1):
            yield ParsedBlock(text_block("heading", lines.pop(0).strip().lstrip("# ")), level)
        if len(lines) > 1 and all(line.startswith(("    ", "\t")) for line in lines):
            yield ParsedBlock(Block("code", "\n".join(lines)))
        elif lines:
            yield from (
                ParsedBlock(text_block("list" if _BULLET.match(text) else "prose", text)) for text in _paragraphs(lines)
            )


def _heading_level(line: str, *, alone: bool) -> int:
    if hashes := re.match(r"#{1,6}(?= \w)", line):
        return hashes.end() if alone else 0
    if not line or len(line) > 80 or line.endswith((",", ";", ":")) or ". ." in line or "..." in line:
        return 0
    number, rest = split_number(line)
    if (number and not line.startswith(number)) or is_part(line):  # "Chapter 3"
        return 1 if not rest[:1].islower() and (alone or not rest.endswith(".")) else 0
    if not alone or line.endswith((".", "!", '"', "”")):
        return 0
    if number:
        return number.count(".") + 1 if rest[:1].isupper() else 0
    return 1 if line.isupper() and re.fullmatch(r"[^\W\d][\w ,'’&?-]{3,}", line) else 0


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """Joins wrapped lines. A line that stops short of the margin, or was never wrapped, ends its paragraph."""
    margin = max(60, *map(len, lines))
    pieces: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        broken_word = re.search(r"[^\W\d]-$", line[-2:]) and following.strip()[:1].islower()
        pieces.append(line.strip() + ("" if broken_word else " "))
        had_room = len(line) + 1 + len(following.strip().partition(" ")[0]) < 0.8 * margin
        is_entry = re.match(r"[^.:]{1,40}: ", following) and following[0] != " "
        next_starts = not following or _BULLET.match(following) or (had_room and is_entry)
        if next_starts or (ends_sentence(line) and (had_room or is_entry or margin > 160)):
            yield "".join(pieces).strip()
            pieces = []
