"""Gathers the running text of markup into blocks, as the elements around it open and close."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

from yat.extract.assembly import ParsedBlock
from yat.extract.blocks import LIST_INDENT, text_block
from yat.extract.document import Block, Look, PageRole, Purpose
from yat.extract.html.lists import TYPED_MARK
from yat.extract.maths.marks import unmarked
from yat.text.cleaning import clean, one_line
from yat.text.tokens import UNSPACED, ends_sentence

_SPACE = re.compile(r"[ \t\r\n\f]+")
_WRAP_IN_UNSPACED = re.compile(rf"(?<=[{UNSPACED}，。])\r?\n[ \t]*(?=[{UNSPACED}])")
_LINKS_IN_CONTENTS = 5


class TextStyle(NamedTuple):
    """How a run of text is set, by the elements that enclose it."""

    kind: Literal["prose", "heading", "code", "caption", "note", "cell", "term"] = "prose"
    level: int = 0
    role: PageRole = "body"
    monospace: bool = False
    bold: bool = False
    symbols: bool = False  # in the Symbol font
    inner_link: bool = False  # to another place in the same work
    furniture: bool = False  # the site's, and not the author's
    dollars: bool = False  # LaTeX is typed between single dollar signs
    lists: int = 0  # that it is in
    frames: tuple[int, ...] = ()
    fold: int = 0
    is_fold_title: bool = False


class BlockBuilder:
    def __init__(self) -> None:
        self.marker = ""  # of the list item that is about to start
        self.anchors: list[str] = []
        self.images: list[str] = []  # that stand for a formula in the block being written
        self.page = ""  # the printed one that the text has reached
        self._pages: dict[str, None] = {}  # that the block being written is on
        self._runs: list[tuple[str, TextStyle]] = []
        self._counted: list[str] = []  # the same text, as it counts for `ParsedBlock.size`
        self._stress_starts: list[int] = []
        self._terms: list[str] = []
        self._pictures: list[Block] = []  # that wait for a block to follow
        self._pieces: list[ParsedBlock] = []
        self._links: set[int] = set()  # places in _pieces of the lines that are nothing but a link
        self._last: Literal["term", "line of code", "block"] = "block"

    def write(self, text: str, style: TextStyle) -> None:
        self.write_verbatim(text if style.kind == "code" else _SPACE.sub(" ", _WRAP_IN_UNSPACED.sub("", text)), style)

    def write_verbatim(self, text: str, style: TextStyle, counts_as: str | None = None) -> None:
        if text and (self._runs or style.kind == "code" or text.strip(" \n")):
            self._runs.append((text, style))
        if text.strip():
            self._pages[self.page] = None
        self._counted.append(unmarked(text) if counts_as is None else counts_as)

    def at_line_start(self) -> bool:
        return next((text.rstrip(" ").endswith("\n") for text, _ in reversed(self._runs) if text.strip(" ")), True)

    def in_mid_sentence(self) -> bool:
        return next((not ends_sentence(text) for text, _ in reversed(self._runs) if text.strip()), False)

    def open_stress(self) -> None:
        self._stress_starts.append(len(self._runs))

    def close_stress(self) -> None:
        if term := one_line("".join(text for text, _ in self._runs[self._stress_starts.pop() :])):
            self._terms.append(term)

    def take_text(self) -> tuple[str, str]:
        """What has been written since the last block, and what it counts as. It is then no part of any block."""
        text = one_line("".join(text for text, _ in self._runs)), one_line("".join(self._counted))
        self._counted = []
        self._runs, self._terms, self._stress_starts = [], [], [0] * len(self._stress_starts)
        return text

    def end_block(self) -> None:
        if any(text.strip() and not style.furniture for text, style in self._runs):
            self._runs = [run for run in self._runs if not run[1].furniture]
        text = "".join(text for text, _ in self._runs)
        if one_line(text):
            self._add_text(text, [style for text, style in self._runs if text.strip()])
        self.take_text()

    def add_number(self, style: TextStyle) -> None:
        """For an item that opens with a list of its own, whose first mark would take the place of its number."""
        if self.marker[:1].isdigit() and style.kind == "prose":
            self.add(text_block("list", self.marker.strip()), style, 0)

    def add_picture(self, figure: Block, style: TextStyle) -> None:
        if style.furniture:
            return
        figure.look = Look("", LIST_INDENT * style.lists, style.frames, style.fold)
        if self._runs or self.anchors or not self._pieces or if_furniture(self._pieces[-1].block):
            self._pictures.append(figure)
        else:
            self._pieces[-1] = self._pieces[-1]._replace(pictures=(*self._pieces[-1].pictures, figure))

    def add(self, block: Block, style: TextStyle, size: int | None) -> None:
        if block.text:
            block.look, block.images = (
                Look(block.look.lead, LIST_INDENT * style.lists, style.frames, style.fold, style.is_fold_title),
                tuple(self.images),
            )
            block.purpose = "furniture" if style.furniture else block.purpose
            level = style.level if block.kind == "heading" else 0
            pictures, self._pictures = ([], self._pictures) if style.furniture else (self._pictures, [])
            anchors, pages = tuple(self.anchors), tuple(self._pages)
            self._pieces.append(ParsedBlock(block, level, "", style.role, anchors, tuple(pictures), size, pages))
            self.marker, self.anchors, self.images, self._pages = "", [], [], {}

    def pieces(self) -> Iterator[ParsedBlock]:
        """A long run of links into the same work is a table of contents, whatever the markup calls it."""
        self.end_block()
        for are_links, group in groupby(enumerate(self._pieces), key=lambda item: item[0] in self._links):
            run = [piece for _, piece in group]
            for piece in run:
                is_contents = are_links and len(run) >= _LINKS_IN_CONTENTS and piece.role == "body"
                entry = Block("note", piece.block.text, purpose=if_furniture(piece.block))
                yield piece._replace(block=entry, role="contents") if is_contents else piece

    def _add_text(self, text: str, styles: list[TextStyle]) -> None:
        style = styles[0]
        follows, self._last = self._last if not self.anchors else "block", "block"
        line, size = one_line(text), len(one_line("".join(self._counted)))
        look = Look(one_line("".join(text for text, _ in takewhile(_is_bold_or_blank, self._runs))))
        if style.kind == "code":
            block = Block("code", listing(text))
        elif style.kind == "term":
            block, self._last = text_block("prose", line, [line.rstrip(":")], Look(line)), "term"
        elif style.kind != "prose":
            block = text_block("note" if style.kind == "cell" else style.kind, line, look=look)
        elif not self.marker and all(style.monospace for style in styles):
            block, self._last = Block("code", listing(text.replace("\n ", "\n").lstrip(" "))), "line of code"
            if follows == "line of code":
                self._pieces[-1].block.text += f"\n{block.text}"
                return
        elif follows == "term":
            self._define(text_block("prose", line, self._terms), size)
            return
        else:
            is_item = self.marker or (style.lists and TYPED_MARK.match(line))
            block = text_block("list" if is_item else "prose", self.marker + line, self._terms, look)
            size += len(self.marker)
        unlinked = "".join(text for text, style in self._runs if not style.inner_link)
        if block.is_text and any(style.inner_link for style in styles) and not re.search(r"[^\W\d]", unlinked):
            self._links.add(len(self._pieces))
        self.add(block, style, None if block.kind == "code" else size)

    def _define(self, meaning: Block, size: int) -> None:
        entry = self._pieces[-1].block
        text = entry.text + (" " if ends_sentence(entry.text) else ": ") + meaning.text
        is_read = entry.reliable and meaning.reliable
        whole = replace(entry, kind="prose", text=text, terms=entry.terms + meaning.terms, reliable=is_read)
        whole.purpose = if_furniture(entry) or "definition"
        whole.images, self.images = (*entry.images, *self.images), []
        size += self._pieces[-1].size + len(text) - len(entry.text) - len(meaning.text)
        self._pieces[-1] = self._pieces[-1]._replace(block=whole, own_size=size)


def if_furniture(block: Block) -> Purpose | None:
    """The one purpose that a block keeps when it turns out to be of another kind."""
    return block.purpose if block.purpose == "furniture" else None


def _is_bold_or_blank(run: tuple[str, TextStyle]) -> bool:
    return run[1].bold or not run[0].strip()


def listing(text: str) -> str:
    return "\n".join(line.rstrip() for line in clean(unmarked(text)).split("\n")).strip("\n")
