"""Reads Word documents, with every tracked change accepted."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import mammoth
from lxml import etree
from selectolax.lexbor import LexborHTMLParser

from yat.extract.assembly import assemble, by_section
from yat.extract.document import Document
from yat.extract.documents.archive import Element, damaged, open_archive
from yat.extract.documents.office import (
    MISSHAPEN,
    STYLES_DEEP,
    is_monospace,
    is_symbol_font,
    plain_run,
    purpose_of_style,
    replace_formulas,
    text_only,
)
from yat.extract.documents.word_numbering import WordNumbering
from yat.extract.html.blocks import html_blocks, with_bold_headings
from yat.extract.html.styling import styling_of
from yat.extract.html.tree import attribute, parse_html
from yat.extract.maths.marks import UNREADABLE
from yat.extract.maths.office_math import local_name, value_of
from yat.extract.maths.symbol_font import in_symbol_font
from yat.text.cleaning import one_line

_HTML = {
    "contents": "p[role='doc-toc']:fresh",
    "index": "p[role='doc-index']:fresh",
    "title": "p.annotation.title:fresh",
    "byline": "p.annotation:fresh",
    "caption": "p.caption:fresh",
    "term": "dt:fresh",
    "code": "pre:separator('\\n')",
} | {f"h{level}": f"h{level}:fresh" for level in range(1, 7)}
_STYLE_MAP = "\n".join(
    [
        *(f"p.yat-{purpose} => {html}" for purpose, html in _HTML.items()),
        *(f"r[style-name='{name}'] => em" for name in ("Emphasis", "Intense Emphasis", "Subtle Emphasis")),
        "strike => del",
    ]
)

_Styles = dict[str, Element]


def read_word(path: Path) -> Document:
    with open_archive(path) as archive:
        listed = archive.xml("word/styles.xml").iter("{*}style") if "word/styles.xml" in archive.names else ()
        styles = {_word_attribute(style, "styleId"): style for style in listed}
        lists = archive.xml("word/numbering.xml") if "word/numbering.xml" in archive.names else None
        copy = text_only(archive, partial(_prepare, styles, WordNumbering(lists)))
    try:
        converted = mammoth.convert_to_html(
            copy,
            style_map=_STYLE_MAP,
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(_named),
        )
    except MISSHAPEN as error:
        raise damaged(path) from error
    tree = parse_html(converted.value.encode())
    _place_notes(tree)
    pieces = html_blocks(tree.body, styling_of(tree, [{"unmarked": ["ol"]}]), image_at=str) if tree.body else []
    title = tree.css_first("p.title")
    name = one_line(title.text() if title else "")
    document = assemble(by_section(with_bold_headings(pieces)), paged=False, title=name)
    if any(message.message.endswith(("w:altChunk", "w:subDoc")) for message in converted.messages):
        document.warnings.append("another document is embedded in it, and was not read. Save it again from Word.")
    return document


def _named(image: mammoth.documents.Image) -> dict[str, str]:
    """A picture that is only linked lies outside the file, and is not opened."""
    try:
        with image.open() as file:
            return {"src": file.read().decode()}
    except (mammoth.docx.files.InvalidFileReferenceError, KeyError):
        return {}


def _prepare(styles: _Styles, numbering: WordNumbering, root: Element) -> None:
    """mammoth would drop formulas and show hidden text, and it knows a style only by its name."""
    namespace = etree.QName(root).namespace or ""
    if "wordprocessingml" not in namespace:
        return
    for tag in ("{*}oMathPara", "{*}oMath"):
        replace_formulas(root, tag, namespace)
    # mammoth skips these with all the text in them: a field's result, right-to-left text, and annotated characters.
    etree.strip_elements(root, *(f"{{{namespace}}}{tag}" for tag in ("rt", "rubyPr")))
    etree.strip_tags(root, *(f"{{{namespace}}}{tag}" for tag in ("fldSimple", "dir", "bdo", "ruby", "rubyBase")))
    for line_break in root.iter(f"{{{namespace}}}cr"):
        line_break.tag = f"{{{namespace}}}br"
    for run in root.iterfind(".//{*}r/{*}rPr/{*}vanish/../.."):
        if value_of(run.find("{*}rPr/{*}vanish")) not in ("0", "false"):
            etree.strip_elements(run, "{*}t")
    for run in root.iter(f"{{{namespace}}}r"):
        _spell_out(run, styles, namespace)
    for paragraph in list(root.iter(f"{{{namespace}}}p")):
        _write_number(paragraph, styles, numbering, namespace)
        if purpose := _purpose(paragraph, styles):
            etree.strip_elements(paragraph, "{*}pPr")
            properties = etree.SubElement(paragraph, etree.QName(namespace, "pPr"))
            etree.SubElement(properties, etree.QName(namespace, "pStyle")).set(f"{{{namespace}}}val", f"yat-{purpose}")
        if purpose == "code":
            etree.strip_elements(paragraph, "{*}rStyle", "{*}color")
        _join_runs(paragraph)


def _write_number(paragraph: Element, styles: _Styles, numbering: WordNumbering, namespace: str) -> None:
    """mammoth would count every list from 1, in digits, and drop the number of a heading."""
    holders = [paragraph, *_lineage(value_of(paragraph.find("{*}pPr/{*}pStyle")), styles)]
    list_id, depth = (
        next(filter(None, (value_of(holder.find(f"{{*}}pPr/{{*}}numPr/{{*}}{name}")) for holder in holders)), "0")
        for name in ("numId", "ilvl")
    )
    if (
        depth.isdecimal()
        and (mark := numbering.next_mark(list_id, int(depth[:2])))
        and ("".join(paragraph.itertext()).strip() or _has_inner_list(paragraph, int(depth[:2])))
    ):
        paragraph.insert(int(paragraph.find("{*}pPr") is not None), plain_run(f"{mark} ", namespace))


def _has_inner_list(paragraph: Element, depth: int) -> bool:
    """As question 2 has, if it starts with its part (a)."""
    following = next(paragraph.itersiblings("{*}p"), None)
    inner = value_of(following.find("{*}pPr/{*}numPr/{*}ilvl")) if following is not None else ""
    return bool(inner and inner.isdecimal() and int(inner[:2]) > depth)


def _spell_out(run: Element, styles: _Styles, namespace: str) -> None:
    """Gives the real characters for those in the Symbol font, and marks an equation of Word's older editor."""
    if is_symbol_font(_font([run, *_lineage(value_of(run.find("{*}rPr/{*}rStyle")), styles)])):
        for text in run.iterfind("{*}t"):
            text.text = in_symbol_font(text.text or "")
    if any(item.get("ProgID", "").startswith("Equation") for item in run.iterfind("{*}object/{*}OLEObject")):
        etree.strip_elements(run, "{*}object")
        etree.SubElement(run, etree.QName(namespace, "t")).text = UNREADABLE


def _join_runs(paragraph: Element) -> None:
    """Editing and highlighting cut text into many like runs, and mammoth's time goes by their number."""
    open_run, open_look = None, None
    for child in list(paragraph):
        content = [part for part in child if local_name(part) != "rPr"]
        is_text = local_name(child) == "r" and all(local_name(part) in ("t", "br", "tab") for part in content)
        look = [(setting.tag, setting.items()) for setting in child.iterfind("{*}rPr/*")] if is_text else None
        if open_run is not None and is_text and look == open_look:
            for part in content:
                if len(open_run) and local_name(part) == local_name(open_run[-1]) == "t":
                    open_run[-1].text = (open_run[-1].text or "") + (part.text or "")
                else:
                    open_run.append(part)
            paragraph.remove(child)
        else:
            open_run, open_look = child, look


def _purpose(paragraph: Element, styles: _Styles) -> str:
    lineage = list(_lineage(value_of(paragraph.find("{*}pPr/{*}pStyle")), styles))
    for holder in [paragraph, *lineage]:
        if purpose := purpose_of_style(value_of(holder.find("{*}name"))):
            return purpose
        if level := value_of(holder.find("{*}pPr/{*}outlineLvl")):
            if re.fullmatch("[0-5]", level):
                return f"h{int(level) + 1}"
            break
    fonts = (_font([run, *lineage]) for run in paragraph.iterfind("{*}r") if (run.findtext("{*}t") or "").strip())
    monospace = [is_monospace(font) for font in fonts]
    # Where the whole document is set in a typewriter face, that face marks nothing.
    is_set_off = not is_monospace(_font(list(_lineage("Normal", styles))))
    return "code" if monospace and all(monospace) and is_set_off and not _is_in_row(paragraph) else ""


def _is_in_row(paragraph: Element) -> bool:
    cell = paragraph.getparent()
    return cell is not None and local_name(cell) == "tc" and len(cell.findall("../{*}tc")) > 1


def _lineage(style_id: str, styles: _Styles) -> Iterator[Element]:
    for _ in range(STYLES_DEEP):
        if style_id not in styles:
            return
        yield styles[style_id]
        style_id = value_of(styles[style_id].find("{*}basedOn"))


def _font(holders: list[Element]) -> str:
    fonts = (fonts for holder in holders for fonts in holder.iterfind("{*}rPr/{*}rFonts"))
    return next(filter(None, (_word_attribute(element, "ascii") for element in fonts)), "")


def _word_attribute(element: Element, name: str) -> str:
    return element.get(f"{{{etree.QName(element).namespace}}}{name}", "")


def _place_notes(tree: LexborHTMLParser) -> None:
    """mammoth lists all notes at the end, where they would count as part of the last section."""
    notes = {f"#{note.id}": note for note in tree.css("li[id^=footnote-], li[id^=endnote-]")}
    for mark in reversed(tree.css("sup > a[id*=note-ref-]")):
        block = mark
        while block.parent and block.parent.tag != "body":
            block = block.parent
        if note := notes.pop(attribute(mark, "href"), None):
            placed = tree.create_node("p")
            placed.attrs["class"] = "footnote"
            placed.insert_child(note.text().removesuffix("↑"))
            block.insert_after(placed)
            note.attrs["class"] = "moved"
    for note in tree.css("li.moved"):
        note.decompose()
