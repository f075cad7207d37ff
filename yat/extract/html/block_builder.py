"""Gathers the running text of markup into blocks, as the elements around it open and close."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from yat.extract.assembly import ParsedBlock
from yat.extract.document import Block, Role
from yat.text.cleaning import clean, one_line
from yat.text.tokens import UNSPACED, ends_sentence

_SPACE = re.compile(r"[ \t\r\n\f]+")
_WRAP_IN_UNSPACED = re.compile(rf"(?<=[{UNSPACED}，。])\r?\n[ \t]*(?=[{UNSPACED}])")
_LINKS_IN_CONTENTS = 5


class TextStyle(NamedTuple):
    """How a run of text is set, by the elements that enclose it."""

    kind: Literal["prose", "heading", "code", "other", "table", "term"] = "prose"
    level: int = 0
    role: Role = "body"
    monospace: bool = False
    inner_link: bool = False  # to another place in the same work


class BlockBuilder:
    def __init__(self) -> None:
        self.bullet = ""
        self.anchors: list[str] = []
        self._runs: list[tuple[str, TextStyle]] = []
        self._stress_starts: list[int] = []
        self._terms: list[str] = []
        self._pieces: list[ParsedBlock] = []
        self._links: set[int] = set()  # places in _pieces of the lines that are nothing but a link
        self._last: Literal["term", "line of code", "block"] = "block"

    def write(self, text: str, style: TextStyle) -> None:
        self.write_verbatim(text if style.kind == "code" else _SPACE.sub(" ", _WRAP_IN_UNSPACED.sub("", text)), style)

    def write_verbatim(self, text: str, style: TextStyle) -> None:
        if text and (self._runs or style.kind == "code" or text.strip(" \n")):
            self._runs.append((text, style))

    def at_line_start(self) -> bool:
        return next((text.rstrip(" ").endswith("\n") for text, _ in reversed(self._runs) if text.strip(" ")), True)

    def open_stress(self) -> None:
        self._stress_starts.append(len(self._runs))

    def close_stress(self) -> None:
        if term := one_line("".join(text for text, _ in self._runs[self._stress_starts.pop() :])):
            self._terms.append(term)

    def end_block(self) -> None:
        text = "".join(text for text, _ in self._runs)
        styles = [style for text, style in self._runs if text.strip()]
        if one_line(text):
            self._add(text, styles)
        self._runs, self._terms, self._stress_starts = [], [], [0] * len(self._stress_starts)

    def pieces(self) -> Iterator[ParsedBlock]:
        """A long run of links into the same work is a table of contents, whatever the markup calls it."""
        self.end_block()
        for are_links, group in groupby(enumerate(self._pieces), key=lambda item: item[0] in self._links):
            run = [piece for _, piece in group]
            for piece in run:
                is_contents = are_links and len(run) >= _LINKS_IN_CONTENTS and piece.role == "body"
                yield piece._replace(block=Block("other", piece.block.text), role="contents") if is_contents else piece

    def _add(self, text: str, styles: list[TextStyle]) -> None:
        kind, level, role, *_ = styles[0]
        follows, self._last = self._last if not self.anchors else "block", "block"
        line, terms = one_line(text), tuple(self._terms)
        if kind == "code":
            block = Block("code", listing(text))
        elif kind == "table":
            block = Block("other", "\n".join(row for row in map(one_line, text.split("\n")) if row.strip("| ")))
        elif kind == "term":
            block, self._last = Block("prose", line, (line.rstrip(":"),)), "term"
        elif kind != "prose":
            block = Block(kind, line)
        elif not self.bullet and all(style.monospace for style in styles):
            block, self._last = Block("code", listing(text.replace("\n ", "\n").lstrip(" "))), "line of code"
            if follows == "line of code":
                self._pieces[-1].block.text += f"\n{block.text}"
                return
        elif follows == "term":
            entry = self._pieces[-1].block
            entry.text += f" {line}" if ends_sentence(entry.text) else f": {line}"
            entry.terms += terms
            return
        else:
            block = Block("prose", self.bullet + line, terms)
        unlinked = "".join(text for text, style in self._runs if not style.inner_link)
        is_link = any(style.inner_link for style in styles) and not re.search(r"[^\W\d]", unlinked)
        if block.kind == "prose" and is_link:
            self._links.add(len(self._pieces))
        if block.text:
            self._pieces.append(ParsedBlock(block, level, role=role, anchors=tuple(self.anchors)))
            self.bullet, self.anchors = "", []


def listing(text: str) -> str:
    return "\n".join(line.rstrip() for line in clean(text).split("\n")).strip("\n")
