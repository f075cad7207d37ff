"""Paragraphs, tables and boxes, as the readers of ODT, RTF and LaTeX find them. They become blocks by way of HTML."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from typing import Literal, NamedTuple

from yat.extract.assembly import assemble, by_section
from yat.extract.document import Document
from yat.extract.html.blocks import html_blocks, with_bold_headings
from yat.extract.html.styling import styling_of
from yat.extract.html.tree import parse_html
from yat.extract.maths.marks import written
from yat.text.cleaning import one_line

_PARAGRAPH_TAGS = {
    "contents": "p role=doc-toc",
    "index": "p role=doc-index",
    "title": "p class='annotation title'",
    "byline": "p class=annotation",
    "caption": "p class=caption",
    "term": "dt",
} | {f"h{level}": f"h{level}" for level in range(1, 7)}
_BOX_TAGS = {
    "frame": "<div>{}</div>",
    "item": "<ol><li>{}</li></ol>",  # its number is in its text
    "bullet": "<ul><li>{}</li></ul>",
    "note": "<div class=footnote>{}</div>",
    "contents": "<div role=doc-toc>{}</div>",
    "index": "<div role=doc-index>{}</div>",
}
_WIDEST_TABLE = 64  # cells; Word allows no more
_LONGEST_TERM = 80  # a longer paragraph that is all in italics is a quotation or a theorem


class Font(NamedTuple):
    label: bool = False  # in bold, as "Theorem 2" is, and yet no term
    bold: bool = False
    italic: bool = False
    raised: bool = False
    lowered: bool = False
    monospace: bool = False


_FONT_TAGS = ("span style=font-weight:bold", "b", "i", "sup", "sub", "code")  # in the order of its fields


class Run(NamedTuple):
    text: str  # with its formulas marked
    font: Font = Font()


class Picture(NamedTuple):
    name: str  # inside the source's file, if it is there
    alt: str = ""


@dataclass
class Paragraph:
    purpose: str = ""  # as `purpose_of_style` names them
    runs: list[Run | Picture] = field(default_factory=list)
    asides: list["Box"] = field(default_factory=list)  # its footnotes and text boxes, which follow it

    @property
    def words(self) -> list[Run]:
        return [run for run in self.runs if isinstance(run, Run) and run.text.strip()]


@dataclass
class Cell:
    parts: list["Part"] = field(default_factory=list)
    columns: int = 1
    rows: int = 1


@dataclass
class Table:
    rows: list[list[Cell]] = field(default_factory=list)
    caption: list["Part"] = field(default_factory=list)


@dataclass
class Box:
    kind: Literal["frame", "item", "bullet", "note", "contents", "index"]
    parts: list["Part"] = field(default_factory=list)


Part = Paragraph | Table | Box


def document_of(parts: Sequence[Part]) -> Document:
    # RTF writes a character past U+FFFF in two halves.
    tree = parse_html(_markup(parts).encode("utf-16", "surrogatepass").decode("utf-16", "ignore").encode())
    pieces = html_blocks(tree.body, styling_of(tree, [{"unmarked": ["ol"]}]), image_at=str) if tree.body else []
    title = tree.css_first("p.title")
    name = written(one_line(title.text() if title else ""))
    return assemble(by_section(with_bold_headings(pieces)), paged=False, title=name)


def _markup(parts: Sequence[Part], put_off: list[Box] | None = None) -> str:
    """In a table, asides are `put_off` until its end."""
    pieces: list[str] = []
    for part, is_code, was_code in _with_listings(parts, in_table=put_off is not None):
        asides = [] if put_off is None else put_off
        if isinstance(part, Box):
            pieces.append(_BOX_TAGS[part.kind].format(_markup(part.parts, put_off)))
        elif isinstance(part, Table):
            pieces.append(_table(part, asides))
        elif is_code:
            if was_code:
                pieces[-1] = pieces[-1].removesuffix("</pre>")
            lines = "".join(run.text for run in part.runs if isinstance(run, Run))
            pieces.append(f"{'' if was_code else '<pre>'}\n{_escaped(lines)}</pre>")
        else:
            pieces.append(_paragraph(part))
        asides += part.asides if isinstance(part, Paragraph) else []
        if asides and put_off is None:
            pieces[-1] += _markup(asides)
    return "".join(pieces)


def _with_listings(parts: Sequence[Part], *, in_table: bool) -> Iterator[tuple[Part, bool, bool]]:
    """Each part, whether it is a line of code, and whether it goes on from one."""
    was_code = False
    for part in parts:
        is_code = False
        if isinstance(part, Paragraph) and not part.asides and all(isinstance(run, Run) for run in part.runs):
            is_typed = all(run.font.monospace for run in part.words) and (bool(part.words) or was_code)
            is_code = part.purpose == "code" or (is_typed and not part.purpose and not in_table)
        yield part, is_code, was_code
        was_code = is_code


def _table(table: Table, put_off: list[Box]) -> str:
    if any(len(row) > _WIDEST_TABLE for row in table.rows):  # every other row would be padded to that width
        return _markup([*table.caption, *(part for row in table.rows for cell in row for part in cell.parts)], put_off)
    rows = (
        "".join(f"<td colspan={cell.columns} rowspan={cell.rows}>{_markup(cell.parts, put_off)}</td>" for cell in row)
        for row in table.rows
    )
    return f"{_markup(table.caption, put_off)}<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _paragraph(paragraph: Paragraph) -> str:
    words, runs = paragraph.words, paragraph.runs
    if paragraph.purpose in ("title", "byline"):  # in bold, it would be taken for a heading
        runs = [Run(run.text) if isinstance(run, Run) else run for run in runs]
    elif all(run.font.italic for run in words) and sum(len(run.text) for run in words) > _LONGEST_TERM:
        runs = [Run(run.text, run.font._replace(italic=False)) if isinstance(run, Run) else run for run in runs]
    return _tagged(_PARAGRAPH_TAGS.get(paragraph.purpose, "p"), _inline(runs))


def _inline(runs: Sequence[Run | Picture], setting: int = 0) -> str:
    """Like runs share a tag, so that a term stays whole however an editor has cut it up."""
    if setting == len(_FONT_TAGS) or not any(isinstance(run, Run) and any(run.font[setting:]) for run in runs):
        return "".join(map(_run, runs))
    is_set: Callable[[Run | Picture], bool] = lambda run: isinstance(run, Run) and run.font[setting]  # noqa: E731
    groups = ((is_on, _inline(list(group), setting + 1)) for is_on, group in groupby(runs, is_set))
    return "".join(_tagged(_FONT_TAGS[setting], markup) if is_on else markup for is_on, markup in groups)


def _run(run: Run | Picture) -> str:
    if isinstance(run, Picture):
        return f'<img src="{_escaped(run.name)}" alt="{_escaped(run.alt)}">'
    return _escaped(run.text).replace("\n", "<br>")


def _escaped(text: str) -> str:
    return escape(text.replace("\0", ""))


def _tagged(tag: str, markup: str) -> str:
    return f"<{tag}>{markup}</{tag.partition(' ')[0]}>"
