"""Keeps the place at which a LaTeX file's text is being set: its open groups, its font and its paragraph."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from yat.extract.documents.rich_text import Box, Font, Paragraph, Part, Picture, Run, Table
from yat.extract.tex.macros import Expander
from yat.text.tokens import ends_sentence


@dataclass
class Task:
    """An exercise or an item that may have answers. They are put after all its parts, as a textbook has them."""

    box: Box
    listed: "Listed | None"  # that it is an item of
    answers: list[Part] = field(default_factory=list)


@dataclass(eq=False)
class Listed:
    """An open list."""

    name: str
    parts: list[Part]  # that its items go in
    counter: str = ""  # empty if it has no numbers
    label: list[str] = field(default_factory=list)
    mark: str = ""  # of its last item


@dataclass
class Scope:
    """What holds inside one environment."""

    parts: list[Part]
    purpose: str = ""
    lists: tuple[Listed, ...] = ()
    table: Table | None = None
    task: Task | None = None
    caption_of: str = "figure"


@dataclass
class _Group:
    name: str  # of an environment; empty for braces
    font: Font
    scope: Scope
    at_end: Callable[[], None] | None = None


class Flow:
    def __init__(self, source: Expander) -> None:
        self.parts: list[Part] = []
        self.font, self.scope = Font(), Scope(self.parts)
        self.paragraph: Paragraph | None = None
        self.awaits_text = False  # the paragraph is only a label so far, which a blank line does not part from its text
        self._source = source
        self._groups: list[_Group] = []

    def write(self, text: str, font: Font | None = None) -> None:
        if text.strip(" "):
            self.add(Run(text, font or self.font))
        elif self.paragraph:
            self.paragraph.runs.append(Run(text, self.font))

    def add(self, run: Run | Picture) -> None:
        self.current().runs.append(run)
        self.awaits_text = self.awaits_text and isinstance(run, Run) and run.font.label

    def current(self) -> Paragraph:
        if not self.paragraph:
            self.paragraph = Paragraph(self.scope.purpose)
            self.scope.parts.append(self.paragraph)
        return self.paragraph

    def end_paragraph(self) -> None:
        self.paragraph, self.awaits_text = None, False

    def in_mid_sentence(self) -> bool:
        runs = reversed(self.paragraph.runs[-8:] if self.paragraph and not self.awaits_text else [])
        return next((not ends_sentence(run.text) for run in runs if isinstance(run, Run) and run.text.strip()), False)

    def open(self, name: str = "", at_end: Callable[[], None] | None = None) -> None:
        self._source.open_group()
        self._groups.append(_Group(name, self.font, self.scope, at_end))
        if name:
            self.scope = replace(self.scope)

    def open_block(self, name: str, box: Box | None = None, purpose: str = "") -> None:
        """An environment whose text starts a paragraph, in a box of its own if one is given."""
        self.end_paragraph()
        self.open(name, self.end_paragraph)
        self.scope.purpose, self.scope.table = purpose, None
        if box:
            self.scope.parts.append(box)
            self.scope.parts = box.parts

    def open_aside(self, name: str, parts: list[Part]) -> None:
        """Its text goes elsewhere, and the paragraph goes on after it."""
        held = self.paragraph, self.awaits_text

        def go_on() -> None:
            self.paragraph, self.awaits_text = held

        self.end_paragraph()
        self.open(name, go_on)
        self.font, self.scope = Font(), Scope(parts)

    def close(self, name: str = "") -> None:
        """Also closes what was left open inside it. A brace closes no environment."""
        if not any(group.name == name for group in (self._groups if name else self._groups[-1:])):
            return
        while True:
            group = self._groups.pop()
            self._source.close_group()
            self.font = group.font
            if group.name:
                self.scope = group.scope
            if group.at_end:
                group.at_end()
            if group.name == name:
                return
