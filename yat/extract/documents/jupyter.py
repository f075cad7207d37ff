"""Reads Jupyter notebooks, with the outputs that were saved in them. Nothing is run."""

import re
from collections.abc import Iterator

from pydantic import BaseModel, JsonValue, ValidationError

from yat.errors import YatError
from yat.extract.assembly import ParsedBlock, assemble, by_section
from yat.extract.document import Block, Document
from yat.extract.html.block_builder import listing
from yat.extract.html.blocks import html_blocks
from yat.extract.html.styling import styling_of
from yat.extract.html.tree import parse_html
from yat.extract.notes.markdown import markdown_blocks
from yat.text.cleaning import clean
from yat.text.tokens import counted

_OUTPUT_LINES, _LINE_CHARS = 40, 300  # a training log or a dump of data teaches nothing
_EMBEDDED_DATA = re.compile(r"data:[\w/+.-]+;base64,[\w+/=]+")
_PLACEHOLDER = re.compile(r"<(?:Figure size|IPython\.)[^\n]*>")
_OPENING_TAG = re.compile(r"\s*<(?:h[1-6]|div|p|table|center|ul|ol|style|script)\b")

_Text = str | list[str]


class _Output(BaseModel):
    text: _Text = ""
    data: dict[str, JsonValue] = {}
    ename: str = ""
    evalue: str = ""


class _Cell(BaseModel):
    cell_type: str
    source: _Text = ""
    outputs: list[_Output] = []


class _Notebook(BaseModel):
    cells: list[_Cell]


def read_notebook(text: str) -> Document:
    try:
        cells = _Notebook.model_validate_json(text).cells
    except ValidationError:
        raise YatError("it is damaged, or is no notebook of format 4. Open it in Jupyter and save it again.") from None
    pieces = (piece for cell in cells for piece in _pieces(cell) if piece.block.text.strip())
    document = assemble(by_section(pieces), paged=False)
    outputs = (_output_text(output) for cell in cells for output in cell.outputs)
    if cut := sum(_shortened(text) != "\n".join(_lines_of(text)) for text in outputs):
        document.warnings.append(
            f"{counted(cut, 'long output')} of its cells had to be cut to {_OUTPUT_LINES} lines of {_LINE_CHARS} "
            "characters. Put what you want to study in a Markdown cell."
        )
    return document


def _pieces(cell: _Cell) -> Iterator[ParsedBlock]:
    source = clean(_EMBEDDED_DATA.sub("", "".join(cell.source)))
    if cell.cell_type != "markdown":
        yield ParsedBlock(Block("code" if cell.cell_type == "code" else "note", listing(source)))
        yield from (ParsedBlock(Block("code", _shortened(_output_text(output)))) for output in cell.outputs)
    elif _OPENING_TAG.match(source) and not re.search(r"^#+ ", source, re.MULTILINE):
        tree = parse_html(source.encode())
        yield from html_blocks(tree.body, styling_of(tree)) if tree.body else ()
    else:
        yield from markdown_blocks(source)


def _output_text(output: _Output) -> str:
    if output.ename:
        return f"{output.ename}: {output.evalue}"
    # Beside Markdown or LaTeX, the plain text only names the object that displayed it.
    shown = output.data.get("text/plain", "")
    if "<IPython." in str(shown):
        shown = output.data.get("text/markdown") or output.data.get("text/latex") or shown
    text = "".join(output.text) or ("".join(map(str, shown)) if isinstance(shown, list) else str(shown))
    is_picture = any(kind.startswith("image/") for kind in output.data) and "text/latex" not in output.data
    return "" if is_picture or _PLACEHOLDER.fullmatch(text) else _EMBEDDED_DATA.sub("", text)


def _lines_of(output: str) -> list[str]:
    # A progress bar writes over its own line.
    return listing("\n".join(line.rstrip("\r").rpartition("\r")[2] for line in output.split("\n"))).split("\n")


def _shortened(output: str) -> str:
    lines = _lines_of(output)
    kept = [line if len(line) <= _LINE_CHARS else f"{line[:_LINE_CHARS]}…" for line in lines[:_OUTPUT_LINES]]
    return "\n".join(kept + ["…"] * (len(lines) > _OUTPUT_LINES))
