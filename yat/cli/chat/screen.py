"""Draws a lesson's events in the terminal."""

import re

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.constrain import Constrain
from rich.live import Live
from rich.markdown import Markdown
from rich.segment import Segment
from rich.spinner import Spinner
from rich.style import Style
from rich.table import Table
from rich.text import Text

from yat.cli.common import out, table
from yat.text.cleaning import clean
from yat.text.markdown import markdown_parser, tokens_to_show
from yat.tutor.turn.events import Event
from yat.tutor.turn.spinner_text import doing

_MAX_WIDTH = 96  # longer lines are hard to read
_COLOURS = {"block": "bold", "note": "dim", "source": "cyan", "correct": "green", "miss": "yellow"}
_PARTS = {"heading": "bold", "page": "dim cyan"}
_QUOTED = ("passage", "code")
_LISTED = re.compile(r"(  (?:[a-i]\)|\d\.) )(.+)")


class _Quoted:
    """A source's own words, marked by a bar."""

    def __init__(self, text: Text) -> None:
        self.text = text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in console.render_lines(self.text, options.update_width(options.max_width - 2), pad=False):
            yield from (Segment("│ ", Style(color="cyan")), *line, Segment.line())


def _markdown(text: str) -> Markdown:
    markdown = Markdown("", hyperlinks=False, code_theme="ansi_light")
    # With HTML on, rich would swallow `vector<int>`. Entities are decoded by the parser, so clean what it gives.
    markdown.parsed = tokens_to_show(markdown_parser(html=False).enable("strikethrough"), clean(text))
    for token in markdown.parsed:
        for child in token.children or ():
            child.content = clean(child.content)
    return markdown


def _render(event: Event) -> RenderableType:
    text, style = clean(event.content).rstrip(), event.metadata["style"]
    if style in _QUOTED:
        return _Quoted(Text(text, "magenta" if style == "code" else _PARTS.get(event.metadata.get("part", ""), "")))
    if style == "table":
        rows = event.metadata["rows"]
        return table(rows[1:], rows[0]) if event.metadata["ruled"] else table(rows)
    if style == "question":
        lead, *lines = text.split("\n")
        return Group(Text(lead, "dim"), *map(_question_line, lines))
    line = Text(text, _COLOURS.get(style, ""))
    if where := event.metadata.get("location"):
        line.highlight_words([f"({where})"], "dim")
    return line


def _question_line(line: str) -> RenderableType:
    """An option or an idea that wraps stays clear of its label."""
    item = _LISTED.fullmatch(line)
    if not item:
        return Text(line, "bold")
    grid = Table.grid()
    grid.add_column(width=len(item[1]))
    grid.add_column(overflow="fold")
    grid.add_row(Text(item[1]), Text(item[2]), style="bold")
    return grid


def draw(events: list[Event]) -> Group:
    parts: list[RenderableType] = []
    for before, event in zip([None, *events], events, strict=False):
        previous = before.metadata["style"] if before else None
        if previous in _QUOTED and event.metadata["style"] in _QUOTED:
            parts.append(_Quoted(Text(" ")))
        elif previous and previous != "source":
            parts.append("")
        parts.append(_render(event))
    return Group(*parts, "")


def width() -> int:
    return min(out.width, _MAX_WIDTH)


def _reply_width() -> int:
    """Leaves room for the ^C that a terminal echoes. If that wrapped, the live view could not be erased."""
    return min(out.width - 3, _MAX_WIDTH)


class Screen:
    """At a terminal, a passage and its question are held back: the keyboard shows the one, and then the other."""

    def __init__(self, *, interactive: bool) -> None:
        self._interactive = interactive
        self.passage: list[Event] = []
        self._waiting: list[Event] = []
        self._reply = ""
        self._live: Live | None = None

    def show(self, event: Event) -> None:
        style = event.metadata.get("style")
        if style == "markdown":
            self._reply += event.content
            self._update(_markdown(self._reply))
        elif event.type == "tool_call":
            self.settle()
            self.wait(doing(event))
        elif event.type == "thinking":
            self.settle()
            self.flush()
            self.wait(doing(event))
        elif event.type == "content":
            self.settle()
            if self._interactive and event.metadata.get("to_read"):
                self.flush()
                self.passage = [event]
            elif self.passage and not self._waiting and style in _QUOTED:
                self.passage.append(event)
            else:
                self._waiting.append(event)
        elif event.type in ("warning", "error"):
            self.settle()
            self.flush()
            out.print(Text(clean(event.content) + "\n", "red" if event.type == "error" else "yellow"), width=width())
        elif event.type == "done":
            self.settle()
            if not self.passage:
                self.flush()

    def flush(self, *, with_passage: bool = True) -> None:
        if events := self.passage * with_passage + self._waiting:
            out.print(draw(events), width=width())
        self.drop()

    def drop(self) -> None:
        self.passage, self._waiting = [], []

    def wait(self, what: str) -> None:
        self._update(Spinner("dots", Text(f"{what}… Ctrl-C stops it.", "dim")))

    def _update(self, view: RenderableType) -> None:
        if self._interactive:
            self._live = self._live or Live(console=out, transient=True, refresh_per_second=12)
            self._live.update(Constrain(view, _reply_width()))
            self._live.start()

    def settle(self) -> None:
        """Replaces the live view of a reply with the reply itself."""
        if self._live:
            self._live.stop()
            self._live = None
        if self._reply.strip():
            out.print(_markdown(self._reply), "", width=_reply_width())
        self._reply = ""
