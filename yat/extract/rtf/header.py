"""Reads the fonts and styles that an RTF file lists ahead of its text."""

import codecs
from collections.abc import Iterator
from typing import NamedTuple

from yat.extract.documents.office import STYLES_DEEP, is_monospace, is_symbol_font, purpose_of_style
from yat.extract.rtf.groups import Group, Word

# By the number of a font's character set, as Windows counts them.
_CODE_PAGES = {0: 1252, 77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODE_PAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850}


class Typeface(NamedTuple):
    code_page: str
    monospace: bool = False
    symbols: bool = False


class Header:
    def __init__(self, document: Group) -> None:
        words = document.words
        self.code_page = _codec(words.get("ansicpg", 10000 if "mac" in words else 1252))
        fonts = {font.words.get("f", 0): font for table in document.find("fonttbl") for font in _fonts(table)}
        default = fonts.get(words.get("deff", 0), Group())
        # Where the whole document is set in a typewriter face, that face marks nothing.
        self._is_typed = "deff" in words and is_monospace(default.text("ascii"))
        self.typefaces = {number: self._typeface(font) for number, font in fonts.items()}
        self.default = self._typeface(default)._replace(monospace=False)
        listed = [style for sheet in document.find("stylesheet") for style in sheet.groups if not style.is_optional]
        styles = {
            style.words.get("s", 0): (purpose_of_style(style.text("ascii").strip("; ")), style.words.get("sbasedon"))
            for style in listed
        }
        self.purposes = {number: _purpose(number, styles) for number in styles}

    def _typeface(self, font: Group) -> Typeface:
        name, words = font.text("ascii").strip("; "), font.words
        page = words.get("cpg") or _CODE_PAGES.get(words.get("fcharset", 1))
        if is_symbol_font(name):
            return Typeface("latin-1", symbols=True)
        return Typeface(_codec(page) if page else self.code_page, is_monospace(name) and not self._is_typed)


def _fonts(table: Group) -> Iterator[Group]:
    """TextEdit lists them with no braces around each."""
    yield from (group for group in table.groups if "f" in group.words)
    font = Group()
    for item in table.items:
        if isinstance(item, Word) and item.name == "f":
            yield from [font] if "f" in font.words else []
            font = Group()
        font.items.append(item)
    yield from [font] if "f" in font.words else []


def _purpose(number: int | None, styles: dict[int, tuple[str, int | None]]) -> str:
    for _ in range(STYLES_DEEP):
        if number is None or number not in styles:
            break
        purpose, number = styles[number]
        if purpose:
            return purpose
    return ""


def _codec(page: int) -> str:
    try:
        return codecs.lookup("mac_roman" if page == 10000 else f"cp{page}").name
    except LookupError:
        return "cp1252"
