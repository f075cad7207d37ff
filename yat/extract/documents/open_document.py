"""Reads OpenDocument text (.odt), with every tracked change accepted. Its libraries give the XML, and no more."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from yat.errors import YatError
from yat.extract.document import Document
from yat.extract.documents.archive import Archive, Element, damaged, open_archive
from yat.extract.documents.open_document_styles import Counts, Setting, Styles, attribute, number
from yat.extract.documents.rich_text import Box, Cell, Paragraph, Part, Picture, Run, Table, document_of
from yat.extract.html.tree import parse_html
from yat.extract.maths.marks import UNREADABLE, formula
from yat.extract.maths.mathml import mathml_latex
from yat.extract.maths.office_math import local_name
from yat.extract.maths.symbol_font import in_symbol_font

# A tracked deletion's text stands in "tracked-changes", and a comment is an "annotation".
_UNREAD = {"tracked-changes", "annotation", "forms", "number", "ruby-text", "script", "hidden-text", "title", "desc"}
_MEANS_CONTENTS = {"table-of-content", "illustration-index", "table-index"}
_SPACES = re.compile(r"[ \t\r\n]+")
_MOST_SPACES, _DEEPEST_HEADING = 100, 6


def read_open_document(path: Path) -> Document:
    with open_archive(path) as archive:
        manifest = "META-INF/manifest.xml"
        if manifest in archive.names and archive.xml(manifest).find(".//{*}encryption-data") is not None:
            raise YatError("it is protected by a password. Save a copy without one, and add that.")
        content = archive.xml("content.xml")
        if (body := content.find("{*}body/{*}text")) is None:
            raise damaged(path)
        reader = _Reader(archive, Styles(archive.xml("styles.xml") if "styles.xml" in archive.names else None, content))
        document = document_of(reader.parts(body))
    if reader.has_objects:
        document.warnings.append("a chart or another document is embedded in it, and was not read. Add it as a PDF.")
    return document


class _Reader:
    def __init__(self, archive: Archive, styles: Styles) -> None:
        self._archive, self._styles = archive, styles
        self._headings = Counts(styles.outline)
        self._lists: dict[str, Counts] = {}  # that a later one may go on from, by id and by style
        self._objects: set[str] = set()
        self.has_objects = False

    def parts(self, holder: Element, counts: Counts | None = None, depth: int = 0) -> list[Part]:
        """`counts` and `depth` are of the list that the holder is an item of."""
        parts: list[Part] = []
        for element in holder:
            name = local_name(element)
            if name in _UNREAD or attribute(element, "display") == "none":
                continue
            if name in ("p", "h"):
                parts.append(self._paragraph(element))
            elif name == "list":
                parts += self._items(element, counts, depth + 1)
            elif name == "table":
                parts.append(Table([self._cells(row) for row in _rows(element)]))
            elif name == "frame":
                parts.append(paragraph := Paragraph())
                self._frame(element, paragraph, Setting())
            elif name in _MEANS_CONTENTS or name == "alphabetical-index":
                parts.append(Box("contents" if name in _MEANS_CONTENTS else "index", self.parts(element)))
            else:
                parts += self.parts(element, counts, depth)
        return parts

    def _paragraph(self, element: Element) -> Paragraph:
        style = attribute(element, "style-name")
        paragraph = Paragraph(self._styles.purpose(style))
        self._write(element, paragraph, self._styles.setting("paragraph", style, Setting()))
        if local_name(element) == "h":
            level = max(1, number(element, "outline-level", 1))
            paragraph.purpose = "title" if paragraph.purpose == "title" else f"h{min(level, _DEEPEST_HEADING)}"
            is_listed = next(element.iterancestors("{*}list"), None) is not None
            if not is_listed and attribute(element, "is-list-header") != "true":
                _put_mark(self._headings.next_mark(level, element), paragraph)
        return paragraph

    def _items(self, element: Element, outer: Counts | None, depth: int) -> Iterator[Box]:
        counts = outer or self._counts_of(element)
        for item in element:
            opens_with_text = item.find("{*}*") is not None and local_name(item[0]) != "list"
            is_marked = local_name(item) == "list-item" and opens_with_text
            mark = counts.next_mark(depth, item) if is_marked else ""
            parts = self.parts(item, counts, depth)
            if parts and isinstance(parts[0], Paragraph):
                _put_mark(mark, parts[0])
                is_marked = is_marked and not parts[0].purpose
            yield Box("frame" if opens_with_text and not is_marked else "item" if mark else "bullet", parts)

    def _counts_of(self, element: Element) -> Counts:
        style = attribute(element, "style-name") or self._styles.list_of(element.find(".//{*}p"))
        goes_on = attribute(element, "continue-numbering") == "true"
        earlier = attribute(element, "continue-list") or (f"style {style}" if goes_on else "")
        counts = Counts(self._styles.lists.get(style), self._lists.get(earlier))
        self._lists[f"style {style}"] = self._lists[attribute(element, "id") or "no id"] = counts
        return counts

    def _cells(self, row: Element) -> list[Cell]:
        cells: list[Cell] = []
        for cell in row.iterfind("{*}table-cell"):
            columns = max(number(cell, "number-columns-spanned", 1), number(cell, "number-columns-repeated", 1))
            cells.append(Cell(self.parts(cell), columns, number(cell, "number-rows-spanned", 1)))
        return cells

    def _write(self, element: Element, paragraph: Paragraph, setting: Setting) -> None:
        def write(text: str) -> None:
            if text and not setting.hidden and not setting.struck:
                paragraph.runs.append(Run(in_symbol_font(text) if setting.symbols else text, setting.font))

        write(_SPACES.sub(" ", element.text or ""))
        for child in element:
            match name := local_name(child):
                case "s":
                    write(" " * min(number(child, "c", 1), _MOST_SPACES))
                case "tab" | "line-break":
                    write("\t" if name == "tab" else "\n")
                case "note":
                    paragraph.asides += [Box("note", self.parts(body)) for body in child.iterfind("{*}note-body")]
                case "frame":
                    self._frame(child, paragraph, setting)
                case "p" | "list":  # the text of a shape
                    held = self._items(child, None, 1) if name == "list" else [self._paragraph(child)]
                    paragraph.asides.append(Box("frame", list(held)))
                case _ if name not in _UNREAD:
                    self._write(child, paragraph, self._styles.setting("text", attribute(child, "style-name"), setting))
            write(_SPACES.sub(" ", child.tail or ""))

    def _frame(self, frame: Element, paragraph: Paragraph, setting: Setting) -> None:
        """Its first child is what it shows. Any later one is a picture of that."""
        shown = next((child for child in frame if local_name(child) not in _UNREAD), None)
        if shown is None or setting.hidden:
            return
        name = posixpath.normpath(unquote(attribute(shown, "href")))
        if local_name(shown) == "image":
            alt = frame.findtext("{*}desc") or frame.findtext("{*}title") or ""
            picture = Picture(name if name in self._archive.names else "", alt)
            if attribute(frame, "anchor-type") in ("as-char", "") or not paragraph.runs:
                paragraph.runs.append(picture)
            else:  # it floats, and so is no word of the sentence that holds its anchor
                paragraph.asides.append(Box("frame", [Paragraph(runs=[picture])]))
        elif not local_name(shown).startswith("object"):
            paragraph.asides.append(Box("frame", self.parts(shown)))
        elif (math := self._math(shown, name)) is not None:
            node = parse_html(_without_prefixes(math), xhtml=True).css_first("math")
            source = mathml_latex(node) if node else None
            holder = frame.getparent()
            is_alone = holder is not None and len(holder) == 1 and not f"{holder.text or ''}{frame.tail or ''}".strip()
            is_apart = is_alone and next(frame.iterancestors("{*}table", "{*}span"), None) is None
            paragraph.runs.append(Run(UNREADABLE if source is None else formula(source, display=is_apart)))
        elif attribute(frame, "anchor-type") == "as-char" and local_name(shown) == "object-ole":
            paragraph.runs.append(Run(UNREADABLE))  # in a line of text, it is most likely MathType's
        else:
            self.has_objects = True

    def _math(self, shown: Element, folder: str) -> Element | None:
        member = f"{folder}/content.xml"
        if member not in self._archive.names or member in self._objects:  # each is read once, to bound the cost
            return shown.find("{*}math")
        self._objects.add(member)
        return next(self._archive.xml(member).iter("{*}math"), None)


def _put_mark(mark: str, paragraph: Paragraph) -> None:
    if mark and paragraph.words:
        paragraph.runs.insert(0, Run(f"{mark} "))


def _rows(holder: Element) -> Iterator[Element]:
    for child in holder:
        yield from [child] if local_name(child) == "table-row" else _rows(child)


def _without_prefixes(math: Element) -> bytes:
    for element in math.iter(etree.Element):
        element.tag = local_name(element)
        for name, value in element.items():
            element.set(name.rpartition("}")[2], value)
    etree.cleanup_namespaces(math)
    return etree.tostring(math, encoding="utf-8", with_tail=False)
