"""Reads an RTF document, with every tracked change accepted."""

import re
from pathlib import Path
from typing import NamedTuple

from yat.extract.document import Document
from yat.extract.documents.rich_text import Box, Font, Paragraph, Part, Picture, Run, document_of
from yat.extract.maths.marks import UNREADABLE
from yat.extract.maths.symbol_font import in_symbol_font
from yat.extract.rtf.groups import Group, Word, parse_rtf
from yat.extract.rtf.header import Header, Typeface
from yat.extract.rtf.objects import marked_formula, picture_alt, picture_name
from yat.extract.rtf.tables import TableRows

_UNREAD = re.compile(
    r"(?:font|color|file|rev)tbl|stylesheet|info|list(?:override)?table|(?:header|footer)[lrf]?|a?ftn(?:sepc?|cn)"
    r"|annotation|atn\w+|fldinst|nonshppict|nonesttables|xe|tc|pn|mmathPict|NeXTGraphic"
)
_WRAPPERS = ("shppict", "ud", "fldrslt", "do", "dptxbxtext")  # optional, and yet their content is the document's
_FONT_WORDS = {"b": "bold", "i": "italic", "super": "raised", "up": "raised", "sub": "lowered", "dn": "lowered"}
_HIDING_WORDS = ("v", "deleted", "strike", "striked")
_TABLE_WORDS = ("trowd", "clvmrg", "cellx", "cell", "row")
# Some programs type the marks of a list into its text.
_TYPED_MARK = re.compile(r"\t?([•◦▪·–-]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,4})[.)])\t")
_LIST_STEP, _DEEPEST_LIST = 360, 9  # twips of indent for each level, and levels


class _Characters(NamedTuple):
    typeface: Typeface
    font: Font = Font()
    hidden_by: frozenset[str] = frozenset()


class _Layout(NamedTuple):
    """A paragraph's settings. Those in force at its end count."""

    s: int = 0  # its style
    outlinelevel: int = -1
    intbl: int = 0
    ilvl: int = 0
    li: int = 0  # its left indent


def read_rtf(path: Path) -> Document:
    root, is_whole = parse_rtf(path.read_bytes())
    document = document_of(_Reader(Header(root)).parts_of(root))
    if not is_whole:
        document.warnings.append("it is cut short or damaged, so its end was not read. Save or download it again.")
    return document


class _Reader:
    """Reads one flow of text: the body, a footnote or a text box."""

    def __init__(self, header: Header) -> None:
        self._header = header
        self._parts: list[Part] = []
        self._paragraph, self._layout = Paragraph(), _Layout()
        self._mark: str | None = None  # of the list item that the paragraph opens
        self._items: list[Box] = []  # that are open, from the outside in
        self._table = TableRows()

    def parts_of(self, group: Group) -> list[Part]:
        self._read(group, _Characters(self._header.default), _Layout())
        self._end_paragraph(self._layout._replace(intbl=0))
        return self._parts

    def _read(self, group: Group, characters: _Characters, layout: _Layout) -> None:
        for item in group.items:
            if isinstance(item, Word):
                characters, layout = self._after(item, characters), self._laid_out(item, characters, layout)
            elif isinstance(item, Group):
                if inner := self._to_read(item, characters):
                    self._read(inner, characters, layout)
            elif not characters.hidden_by:
                typeface = characters.typeface
                text = item if isinstance(item, str) else item.decode(typeface.code_page, "replace")
                font = characters.font._replace(monospace=True) if typeface.monospace else characters.font
                self._paragraph.runs.append(Run(in_symbol_font(text) if typeface.symbols else text, font))
                self._layout = layout

    def _after(self, word: Word, characters: _Characters) -> _Characters:
        name, is_on = word.name, word.number != 0
        if name in _FONT_WORDS:
            return characters._replace(font=characters.font._replace(**{_FONT_WORDS[name]: is_on}))
        if name in _HIDING_WORDS:
            hidden_by = characters.hidden_by
            return characters._replace(hidden_by=hidden_by | {name} if is_on else hidden_by - {name})
        if name == "f":
            return characters._replace(typeface=self._header.typefaces.get(word.number, self._header.default))
        if name == "nosupersub":
            return characters._replace(font=characters.font._replace(raised=False, lowered=False))
        return _Characters(self._header.default) if name == "plain" else characters

    def _laid_out(self, word: Word, characters: _Characters, layout: _Layout) -> _Layout:
        """Ends a paragraph, a cell or a row where the word says so, and gives the settings that hold after it."""
        if word.name in ("cell", "nestcell"):
            self._end_paragraph(layout._replace(intbl=1))
        elif word.name in ("par", "sect", "page") and "deleted" not in characters.hidden_by:
            self._end_paragraph(layout)
        if word.name in _TABLE_WORDS:
            self._table.take(*word)
        if word.name in _Layout._fields:
            return layout._replace(**{word.name: word.number})
        return _Layout() if word.name == "pard" else layout

    def _to_read(self, group: Group, characters: _Characters) -> Group | None:
        """Takes in a group that is no running text. Of any other, gives the part that is."""
        name, paragraph, code_page = group.name, self._paragraph, characters.typeface.code_page
        if name in ("listtext", "pntext"):
            self._mark = "".join(part.text(code_page) for part in (group, *group.groups)).strip()
        elif name in ("upr", "object") and not characters.hidden_by:
            if any(kind.text("ascii").startswith("Equation") for kind in group.find("objclass")):
                paragraph.runs.append(Run(UNREADABLE))  # of Word's older editor
                return None
            return next(group.find("ud" if name == "upr" else "result"), None)
        elif name not in ("footnote", "shp", "shpgrp", "mmath", "pict"):
            return None if _UNREAD.fullmatch(name) or (group.is_optional and name not in _WRAPPERS) else group
        elif characters.hidden_by:
            return None
        elif name == "footnote":
            paragraph.asides.append(Box("note", _Reader(self._header).parts_of(group)))
        elif name == "mmath":
            paragraph.runs.append(Run(marked_formula(group, code_page)))
        elif name == "pict":
            paragraph.runs.append(Picture(picture_name(group), picture_alt(group, code_page)))
        else:
            paragraph.asides += [self._shape(content, code_page) for content in group.find("shpinst")]
        return None

    def _shape(self, shape: Group, code_page: str) -> Box:
        if texts := list(shape.find("shptxt")):
            return Box("frame", [part for text in texts for part in _Reader(self._header).parts_of(text)])
        alt = picture_alt(shape, code_page)
        pictures = [Picture(picture_name(picture), alt) for picture in shape.find("pict")]
        return Box("frame", [Paragraph(runs=[*pictures])])

    def _end_paragraph(self, layout: _Layout) -> None:
        paragraph, mark, depth = self._paragraph, self._mark, layout.ilvl
        self._paragraph, self._mark = Paragraph(), None
        paragraph.purpose = self._header.purposes.get(layout.s, "")
        if not paragraph.purpose and 0 <= layout.outlinelevel < 6:
            paragraph.purpose = f"h{layout.outlinelevel + 1}"
        if mark is None and not paragraph.purpose and (mark := _take_typed_mark(paragraph)):
            depth = layout.li // _LIST_STEP - 1
        if is_numbered := bool(mark and re.search(r"\d|\w[.)]", mark) and paragraph.words):
            stop = "." * bool(mark and mark.isalnum() and not paragraph.purpose)  # which TextEdit leaves out
            paragraph.runs.insert(0, Run(f"{mark}{stop} "))
        if layout.intbl:
            self._table.cell.parts.append(paragraph if mark is None or is_numbered else Box("bullet", [paragraph]))
            return
        if tables := self._table.finished():
            self._parts += tables
            self._items = []
        if mark is None or paragraph.purpose:
            self._parts.append(paragraph)
            self._items = []
            return
        del self._items[max(0, min(depth, _DEEPEST_LIST)) :]
        item = Box("item" if is_numbered else "bullet", [paragraph])
        (self._items[-1].parts if self._items else self._parts).append(item)
        self._items.append(item)


def _take_typed_mark(paragraph: Paragraph) -> str | None:
    runs = [run for run in paragraph.runs[:6] if isinstance(run, Run)]
    found = _TYPED_MARK.match("".join(run.text[:12] for run in runs))
    if not found or runs != paragraph.runs[: len(runs)] or runs[0].font.bold:
        return None
    left = found.end()
    for place, run in enumerate(runs):
        paragraph.runs[place], left = run._replace(text=run.text[left:]), max(0, left - len(run.text))
    return found[1]
