"""Reads PowerPoint decks. Each slide, with its notes, is a page."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.exc import PythonPptxError
from pptx.shapes.autoshape import Shape
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture
from pptx.slide import Slide
from pptx.text.text import TextFrame, _Paragraph

from yat.extract.assembly import ParsedBlock, assemble
from yat.extract.blocks import BULLET, figure_block, table_block, text_block
from yat.extract.document import Block, Document
from yat.extract.documents.archive import Element, damaged, open_archive, parse_xml
from yat.extract.documents.office import MISSHAPEN, is_monospace, is_symbol_font, replace_formulas, text_only
from yat.extract.documents.slide_order import in_reading_order
from yat.extract.html.block_builder import listing
from yat.extract.maths.marks import script
from yat.extract.maths.symbol_font import in_symbol_font
from yat.text.cleaning import one_line
from yat.text.tokens import ends_sentence, words

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
_FORMULA = "{http://schemas.microsoft.com/office/drawing/2010/main}m"
_DIAGRAM_DATA = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}dm"
_MARGINS = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.SLIDE_NUMBER)
_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE)
_AGENDA = re.compile(r"agenda|outline|(table of )?contents|inhalt|gliederung|sommaire|目录", re.IGNORECASE)
_LABEL_WORDS = 4  # a free text box with no more than this labels a drawing
_TITLE_CHARS = 80
_SMALLEST_FIGURE = 1_400_000  # EMU, or 4 cm; a logo is smaller


def read_slides(path: Path) -> Document:
    with open_archive(path) as archive:
        copy = text_only(archive, _prepare)
    try:
        slides = list(Presentation(copy).slides)
        contents = [_slide_blocks(slide) for slide in slides]
        dividers = [slide.slide_layout.element.get("type") == "secHead" for slide in slides]
    except (*MISSHAPEN, PythonPptxError) as error:
        raise damaged(path) from error
    pages: list[list[ParsedBlock]] = []
    current, level = "", 1
    for blocks, is_divider in zip(contents, dividers, strict=True):
        title = blocks[0].text if blocks and blocks[0].kind == "heading" else ""
        pages.append([ParsedBlock(block, role="contents" if _AGENDA.fullmatch(title) else "body") for block in blocks])
        if title and title != current:  # slides in a row with one title are one section
            pages[-1][0] = pages[-1][0]._replace(level=1 if is_divider else level)
            current = title
        level = 2 if is_divider else level
    return assemble(pages, paged=True, title=pages[0][0].block.text if pages and pages[0] and pages[0][0].level else "")


def _prepare(root: Element) -> None:
    """python-pptx passes over a shape that holds a formula, with all its text, and it would make 103 of 10³."""
    for settings in root.iter(f"{{{_DRAWING}}}rPr"):
        for text in settings.iterfind("../{*}t"):
            if any(is_symbol_font(font.get("typeface")) for font in settings.iterfind("{*}latin")):
                text.text = in_symbol_font(text.text or "")
            if shift := re.match("-?[1-9]", settings.get("baseline", "")):
                text.text = script(text.text or "", raised=shift[0][0] != "-")
    for alternatives in root.findall(".//{*}AlternateContent"):
        if alternatives.find(f".//{_FORMULA}") is not None:
            for shape in alternatives.findall("{*}Choice/*"):
                alternatives.addprevious(shape)
    replace_formulas(root, _FORMULA, _DRAWING)


def _slide_blocks(slide: Slide) -> list[Block]:
    title_shape = next((shape for shape in slide.shapes if _placeholder(shape) in _TITLES), None)
    title = one_line(title_shape.text_frame.text) if isinstance(title_shape, Shape) else ""
    blocks = list(_blocks(shape for shape in slide.shapes if not title or shape != title_shape))
    if not title and len(blocks) == 1 and blocks[0].kind in ("prose", "note") and _reads_as_title(blocks[0].text):
        title = blocks.pop().text
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    blocks += [*_figures(slide), *(_text_blocks(notes, bullet="") if notes else ())]
    return [text_block("heading", title), *blocks] if title else blocks


def _figures(slide: Slide) -> Iterator[Block]:
    for shape in slide.shapes:
        is_large = isinstance(shape, Picture) and min(shape.width or 0, shape.height or 0) >= _SMALLEST_FIGURE
        if (
            is_large
            and (link := shape.element.xpath("string(*/a:blip/@r:embed)"))
            and not slide.part.rels[link].is_external
        ):
            alt = shape.element.xpath("string(*/p:cNvPr/@descr)")
            yield figure_block(one_line(alt), [slide.part.related_part(link).partname.membername])


def _placeholder(shape: BaseShape) -> PP_PLACEHOLDER | None:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _reads_as_title(text: str) -> bool:
    return len(text) <= _TITLE_CHARS and not ends_sentence(text) and not re.search(r"[\n/$]", text)


def _blocks(shapes: Iterable[BaseShape]) -> Iterator[Block]:
    wordy = [shape for shape in shapes if isinstance(shape, GraphicFrame) or shape.element.find(".//{*}t") is not None]
    for shape in in_reading_order(wordy):
        kind = _placeholder(shape)
        if kind in _MARGINS or shape.element.find("*/{*}cNvPr[@hidden='1']") is not None:
            continue
        if isinstance(shape, GroupShape):
            yield from _blocks(shape.shapes)
        elif isinstance(shape, GraphicFrame):
            yield from (block for block in _frame_blocks(shape) if block.text.strip("|\n "))
        elif isinstance(shape, Shape):
            is_list = kind in (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)
            for block in _text_blocks(shape.text_frame, bullet=BULLET if is_list else ""):
                yield Block("note", block.text) if not is_list and _is_label(block) else block


def _is_label(block: Block) -> bool:
    is_loose = block.kind == "prose" and not ends_sentence(block.text)
    return is_loose and (len(words(block.text)) <= _LABEL_WORDS or block.text.startswith(("http", "{", "[")))


def _frame_blocks(frame: GraphicFrame) -> Iterator[Block]:
    if frame.has_table:
        yield table_block((one_line(cell.text) for cell in row.cells) for row in frame.table.rows)
    elif frame.has_chart:
        yield text_block("note", "\n".join(_drawn_lines(frame.chart.element)))
    for diagram in frame.element.iterfind(".//{*}relIds"):  # SmartArt
        data = parse_xml(frame.part.related_part(diagram.get(_DIAGRAM_DATA, "")).blob)
        yield from (text_block("list", BULLET + line) for line in _drawn_lines(data))


def _drawn_lines(root: Element) -> Iterator[str]:
    for paragraph in root.iter(f"{{{_DRAWING}}}p"):
        if line := one_line("".join(text.text or "" for text in paragraph.iter(f"{{{_DRAWING}}}t"))):
            yield line


def _text_blocks(frame: TextFrame, bullet: str) -> Iterator[Block]:
    in_code = is_session = frame.text.lstrip().startswith(">>>")
    marked: list[tuple[bool, _Paragraph]] = []
    for paragraph in frame.paragraphs:
        if runs := [run for run in paragraph.runs if run.text.strip()]:  # an empty line goes with the one above
            in_code = is_session or all(is_monospace(run.font.name) or not re.search(r"\w", run.text) for run in runs)
            in_code = in_code and (is_session or any(is_monospace(run.font.name) for run in runs))
        marked.append((in_code, paragraph))
    for is_code, group in groupby(marked, key=lambda item: item[0]):
        paragraphs = [paragraph for _, paragraph in group]
        if not is_code:
            yield from (block for paragraph in paragraphs for block in _prose(paragraph, bullet))
        elif code := listing("\n".join("    " * line.level + line.text.replace("\v", "\n") for line in paragraphs)):
            yield Block("code", code)


def _prose(paragraph: _Paragraph, bullet: str) -> Iterator[Block]:
    stresses = groupby(paragraph.runs, key=lambda run: bool(run.font.bold or run.font.italic))
    terms = [one_line("".join(run.text for run in runs)) for is_stressed, runs in stresses if is_stressed]
    if paragraph._p.find("{*}pPr/{*}buNone") is not None:
        bullet = ""
    elif paragraph._p.find("{*}pPr/{*}buChar") is not None:
        bullet = BULLET
    # A line break ahead of a capital starts a new statement. Any other only wraps the line.
    for text in filter(None, map(one_line, re.split(r"\v\s*(?=[A-Z])", paragraph.text))):
        own = [term for term in terms if term and term != text and term in text]
        yield text_block("list" if bullet else "prose", bullet + text, own)
        bullet = ""
