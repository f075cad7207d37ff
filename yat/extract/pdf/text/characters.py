"""Reads a page's characters, and repairs those that the PDF builds out of two glyphs or gives no Unicode value."""

import ctypes
import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, compress, repeat

import pypdfium2 as pdfium
from pypdfium2 import raw

from yat.extract.maths.symbol_font import in_symbol_font
from yat.extract.pdf.lines import is_maths_font
from yat.extract.pdf.text.glyph_names import PIECE, UNKNOWN, named_glyph

_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_DOTTED = {"ı": "i", "ȷ": "j"}  # TeX takes the dot off to make room for the accent
_ACCENT_REACH = 100  # characters; PDFium may list an accent anywhere in the line of its letter
_ALSO_SIGNS, _SIGN_REACH = "`ˆ˜", 4  # these mostly stand alone, in code
# The places of ligatures in TeX's two text encodings, which show through where a font's glyphs have no names.
_LIGATURES = dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄ", strict=True))
_LOOK_ALIKES = {"ˆ": "^", "˜": "~", "\x88": "•", "\uf0b7": "•", "\uf0a7": "•", "\x02": "-"}
# The pieces of tall brackets, in Unicode's order and in Adobe's private range.
_PIECES = dict(zip(map(chr, range(0x239B, 0x23AE)), f"((()))[[[]]]{{{{{{{PIECE}}}}}}}"[:19], strict=True))
_PIECES |= dict(zip(map(chr, range(0xF8EB, 0xF8FF)), f"((([[[{{{{{{{PIECE}∫)))]]]}}}}}}", strict=True))
FONT_NAME_BYTES = 128

_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_NO_TEXT = re.compile("[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff]")
_PRIVATE_OR_NONE = re.compile("[\0\ufffe\ue000-\uf8e4]")
_LEFT_OVER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x88ˆ˜\uf0a7\uf0b7\u239b-\u23ad\uf8e5-\uf8fe]")
_INSIDE_WORD = re.compile(r"(?<=[a-z]{2}).|.(?=[a-z]{2})|(?<=[A-Za-z]).(?=[a-z])", re.DOTALL)

_is_unmapped = ctypes.cast(raw.FPDFText_HasUnicodeMapError, ctypes.PYFUNCTYPE(ctypes.c_int))


def read_characters(text_page: pdfium.PdfTextPage, index: int, *, closely: bool) -> tuple[str, Sequence[int]]:
    """The text of the page at this index, and PDFium's index of each of its characters."""
    text: str = text_page.get_text_range()
    indexes: Sequence[int] = range(len(text))
    if len(text) != (count := text_page.count_chars()):  # PDFium leaves some out of the text, and counts in UTF-16
        text, indexes = _every_character(text_page, count) if closely else (text, _indexes(text_page, text))
    suspects = {match.start() for match in (_PRIVATE_OR_NONE if closely else _NO_TEXT).finditer(text)}
    if closely:  # any letter may be the bare code of a glyph
        suspects.update(
            compress(range(len(text)), map(_is_unmapped, repeat(ctypes.byref(text_page.raw.contents)), indexes))
        )
    text, indexes = _edited(text, indexes, _named(text_page, index, text, indexes, suspects))
    text, indexes = _edited(text, indexes, _accents(text_page, text, indexes))
    return _LEFT_OVER.sub(_mapped, text), indexes


def _indexes(text_page: pdfium.PdfTextPage, text: str) -> list[int]:
    units = accumulate((1 + (character > "\uffff") for character in text[:-1]), initial=0)
    return [max(0, raw.FPDFText_GetCharIndexFromTextIndex(text_page.raw, unit)) for unit in units]


def _every_character(text_page: pdfium.PdfTextPage, count: int) -> tuple[str, list[int]]:
    """With those whose codes PDFium takes for control characters, such as the = of some fonts."""
    characters, indexes = list[str](), list[int]()
    for index in range(count):
        code = raw.FPDFText_GetUnicode(text_page.raw, index)
        if 0xDC00 <= code <= 0xDFFF and characters and "\ud800" <= characters[-1] <= "\udbff":
            characters[-1] = (characters[-1] + chr(code)).encode("utf-16", "surrogatepass").decode("utf-16")
        elif code <= 0x10FFFF:
            characters.append("\ufffe" if code == 2 and raw.FPDFText_IsHyphen(text_page.raw, index) else chr(code))
            indexes.append(index)
    return "".join(characters), indexes


def _edited(text: str, indexes: Sequence[int], edits: dict[int, str]) -> tuple[str, Sequence[int]]:
    if not edits:
        return text, indexes
    parts = [edits.get(place, character) for place, character in enumerate(text)]
    return "".join(parts), [index for index, part in zip(indexes, parts, strict=True) for _ in part]


def _named(
    text_page: pdfium.PdfTextPage, page_index: int, text: str, indexes: Sequence[int], suspects: Iterable[int]
) -> dict[int, str]:
    """What to put at each place where PDFium has only a glyph's code, so that ∉ came out as "<"."""
    edits: dict[int, str] = {}
    buffer, handle = ctypes.create_string_buffer(FONT_NAME_BYTES), ctypes.byref(text_page.raw.contents)
    for place in suspects:
        sign = text[place]
        is_private = "\ue000" <= sign < "\uf8e5"
        # PDFium reports no error for the glyph at code 0, which is an opening bracket in TeX's fonts.
        is_first = sign in "\0\ufffe" and not raw.FPDFText_GetUnicode(text_page.raw, indexes[place])
        if is_private or is_first or _is_unmapped(handle, indexes[place]) == 1:
            buffer[0] = b"\0"
            raw.FPDFText_GetFontInfo(text_page.raw, indexes[place], buffer, FONT_NAME_BYTES, None)
            font = buffer.value.decode("latin-1")
            code = raw.FPDFText_GetUnicode(text_page.raw, indexes[place])
            if is_private:
                is_symbol = "symbol" in font.lower() and "\uf020" <= sign <= "\uf0ff"
                edits[place] = in_symbol_font(sign) if is_symbol else _LOOK_ALIKES.get(sign, UNKNOWN)
            elif (named := named_glyph(text_page.page, page_index, font, code)) is not None:
                edits[place] = named
            elif is_maths_font(font):
                edits[place] = UNKNOWN
    return edits


def _accents(text_page: pdfium.PdfTextPage, text: str, indexes: Sequence[int]) -> dict[int, str]:
    """What to put at each place, where an accent is printed over a letter."""
    edits: dict[int, str] = {}

    def is_over(place: int, other: int) -> bool:
        left, bottom, right, top = text_page.get_charbox(indexes[place])
        base_left, base_bottom, base_right, base_top = text_page.get_charbox(indexes[other])
        slack, height = (base_right - base_left) / 4, base_top - base_bottom
        is_near = bottom < base_top + height and top > base_bottom - height / 2
        is_narrow = right - left < 2 * max(height, base_right - base_left)  # a wide one covers several letters
        return bool(is_near and is_narrow and base_left - slack < (left + right) / 2 < base_right + slack)

    for match in _ACCENT.finditer(text):
        start = match.start()
        reach = _SIGN_REACH if match[0] in _ALSO_SIGNS else _ACCENT_REACH
        near = (start + step * side for step in range(1, reach) for side in (1, -1))
        letters = (place for place in near if 0 <= place < len(text) and text[place] not in _ACCENTS)
        base = next((place for place in letters if text[place].isalpha() and is_over(start, place)), None)
        if base is not None:
            edits[start] = ""
            is_struck = text_page.get_charbox(indexes[start])[1] < text_page.get_charbox(indexes[base])[3]
            if match[0] + text[base] == "¯h" and is_struck:
                edits[base] = "ℏ"
                continue
            edits[base] = edits.get(base, _DOTTED.get(text[base], text[base])) + _ACCENTS[match[0]]
    return edits


def _mapped(match: re.Match[str]) -> str:
    """What has no meaning as text becomes a space."""
    if match[0] in _LIGATURES and _INSIDE_WORD.match(match.string, match.start()):
        return _LIGATURES[match[0]]
    return _LOOK_ALIKES.get(match[0]) or _PIECES.get(match[0], " ")
