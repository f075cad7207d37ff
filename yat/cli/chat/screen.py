"""Draws a lesson's events in the terminal."""

from collections.abc import Iterator
from pathlib import Path

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.constrain import Constrain
from rich.live import Live
from rich.segment import Segment
from rich.spinner import Spinner
from rich.style import Style
from rich.table import Table
from rich.text import Text

from yat.cli.chat.pictures import InlinePicture, protocol
from yat.cli.common import out, table
from yat.text.cleaning import clean
from yat.text.formulas.readable import readable, readable_lines
from yat.text.patterns import regex
from yat.text.tables import caption_in
from yat.tutor.turn.events import Event
from yat.tutor.turn.spinner_text import doing

_MAX_WIDTH = 96  # longer lines are hard to read
_COLOURS = {"block": "bold", "note": "dim", "source": "cyan", "correct": "green", "miss": "yellow"}
_PARTS = {"heading": "bold", "page": "dim cyan", "figure": "italic", "code": "magenta"}
_QUOTED = ("passage", "code")
_LISTED = regex(r"(  (?:[a-i]\)|\d\.) )(.+)")


class _Quoted:
    """A source's own words, marked by a bar."""

    def __init__(self, text: RenderableType) -> None:
        self.text = text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in console.render_lines(self.text, options.update_width(options.max_width - 2), pad=False):
            yield from (Segment("│ ", Style(color="cyan")), *line, Segment.line())


class _Unwrapped:
    """A file's name, which a line break would spoil for copying."""

    def __init__(self, text: Text) -> None:
        self.text = text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from self.text.render(console, end="\n")


def _markdown(text: str) -> RenderableType:
    from yat.cli.chat.replies import laid_out  # only a model writes Markdown, and its parser is eighty modules

    return laid_out(text)


def _words(event: Event) -> str:
    is_code = event.metadata["style"] == "code" or event.metadata.get("verbatim")
    return clean(event.content if is_code else readable_lines(event.content)).rstrip()


def _block(event: Event) -> RenderableType:
    """One of a source's."""
    words = _words(event)
    if rows := [[readable(cell) for cell in row] for row in event.metadata.get("rows", ())]:
        return Group(*map(Text, filter(None, [caption_in(words)])), table(rows[1:], rows[0]))
    return Text(words, _PARTS.get("code" if event.metadata["style"] == "code" else event.metadata.get("part", ""), ""))


def _pictures(event: Event, *, inline: bool, folded: bool = False) -> Iterator[RenderableType]:
    for file in map(Path, event.metadata.get("pictures", ())):
        if inline and can_draw_pictures():
            yield InlinePicture(file)
        what = "Picture" if event.metadata["part"] == "figure" else "As printed"
        link = Style(dim=True, link=file.absolute().as_uri())
        name = Text.assemble((f"{what}: ", "dim"), (clean(str(file)), link), overflow="fold")
        yield name if folded else _Unwrapped(name)


def can_draw_pictures() -> bool:
    return out.is_terminal and bool(protocol())


def print_blocks(events: list[Event]) -> None:
    """A page by itself, with no bar beside it."""
    for place, event in enumerate(events):
        block = _block(event)
        out.line(bool(place))
        out.print(block, soft_wrap=isinstance(block, Text) and not out.is_terminal)
        out.print(Group(*_pictures(event, inline=True)), end="", crop=False)


def _render(event: Event) -> RenderableType:
    text, style = _words(event), event.metadata["style"]
    if style in _QUOTED:
        return _Quoted(_block(event))
    if style == "table":
        rows = [[readable(cell) for cell in row] for row in event.metadata["rows"]]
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


def draw(events: list[Event], *, inline: bool = False, folded: bool = False) -> Group:
    """With `inline`, pictures are drawn where the terminal can. `folded` breaks a long file name into lines."""
    parts: list[RenderableType] = []
    for before, event in zip([None, *events], events, strict=False):
        previous = before.metadata["style"] if before else None
        if previous in _QUOTED and event.metadata["style"] in _QUOTED:
            parts.append(_Quoted(Text(" ")))
        elif previous and previous != "source":
            parts.append("")
        parts += [_render(event)] * bool(event.content.strip() or not event.metadata.get("pictures"))
        parts += [*_pictures(event, inline=inline, folded=folded)]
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
        self.verdict: list[Event] = []  # just before it, which a passage on a screen of its own would hide
        self.has_more_to_read = False  # before the passage, than that verdict
        self._waiting: list[Event] = []
        self._turn_text = 0  # the paragraphs that this turn has brought
        self._reply = ""
        self._live: Live | None = None

    def show(self, event: Event) -> None:
        style = event.metadata.get("style")
        if style == "markdown":
            self._reply += event.content
            self._turn_text += 1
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
                self.verdict = [one for one in self._waiting if one.metadata.get("style") in ("correct", "miss")][-1:]
                self.has_more_to_read = event.turn > 0 and self._turn_text > len(self.verdict)
                self.flush()
                self.passage = [event]
            elif self.passage and not self._waiting and style in _QUOTED:
                self.passage.append(event)
            else:
                self._waiting.append(event)
                self._turn_text += style != "block"  # a heading, which the passage's own repeats
        elif event.type in ("warning", "error"):
            self.settle()
            self.flush()
            out.print(Text(clean(event.content) + "\n", "red" if event.type == "error" else "yellow"), width=width())
        elif event.type == "done":
            self.settle()
            self._turn_text = 0
            if not self.passage:
                self.flush()

    def flush(self, *, with_passage: bool = True) -> None:
        if events := self.passage * with_passage + self._waiting:
            out.print(draw(events, inline=True), width=width(), crop=False)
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
