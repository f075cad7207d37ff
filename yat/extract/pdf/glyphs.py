"""Reads a page's characters, and repairs those that the PDF builds out of two glyphs or gives no Unicode value."""

import ctypes
import re
from collections.abc import Sequence
from itertools import accumulate

import pypdfium2 as pdfium
from pypdfium2 import raw

_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_DOTTED = {"ı": "i", "ȷ": "j"}  # TeX takes the dot off to make room for the accent
_ACCENT_REACH = 100  # characters; PDFium may list an accent anywhere in the line of its letter
_ALSO_SIGNS, _SIGN_REACH = "`ˆ˜", 4  # these mostly stand alone, in code
# TeX overprints a relation with a slash, and an arrow with a bar, which stand at the places of "6" and "7" in its font.
_OVERPRINTED = {"6=": "≠", "=6": "≠", "6∈": "∉", "∈/": "∉", "/∈": "∉", "6⊂": "⊄", "6⊆": "⊈", "6≡": "≢", "7→": "↦"}
# The places of ligatures in TeX's two text encodings, which show through where a font has no Unicode map.
_LIGATURES = dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄ", strict=True))
_LOOK_ALIKES = {"ˆ": "^", "˜": "~", "\x88": "•", "\uf0b7": "•", "\uf0a7": "•", "\x02": "-"}

# What TeX's fonts of symbols and of large signs hold at the places of letters, where PDFium knows no better.
_TEX_SYMBOLS = {
    re.compile(rb"CMB?SY|MathSymbols"): dict(zip("0hikfgjp", "′⟨⟩‖{}|√", strict=True)),
    re.compile(rb"CMEX|MathExtension"): dict(
        zip(
            "PXQYRZS[T\\pqrs()\0\1\2\3\x08\t\x0c\x10\x11\x12\x13\x14\x15\x1a\x1bnohi",
            "∑∑∏∏∫∫⋃⋃⋂⋂√√√√{}()[]{}|()()[]{}{}[]",
            strict=True,
        )
    ),
    re.compile(rb"MSAM"): {"\3": "□", "\4": "■"},
}
_FONT_NAME_BYTES = 128

_MATHEMATICS = re.compile("[∈→−≤≥∞⊆⊂×·α-ω]")
_MAYBE_SYMBOL = re.compile(
    r"[\0-\t\x0c\x10-\x1b]|(?<![0-9a-z]{2})[0hikP-TX-Z\[\\](?![a-zäöü]{2})|(?<!\S)[()fgjnop-s](?![a-z])"
)
_SUSPECT = re.compile(f"[{''.join(_ACCENTS)}]|=6|6 ?[=∈⊂⊆≡]|∈ ?/|/ ?∈|7→")
_UNMAPPED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x88ˆ˜\uf0a7\uf0b7\uf8e5-\uf8fe]")
_INSIDE_WORD = re.compile(r"(?<=[a-z]{2}).|.(?=[a-z]{2})|(?<=[A-Za-z]).(?=[a-z])", re.DOTALL)


def read_characters(text_page: pdfium.PdfTextPage) -> tuple[str, Sequence[int]]:
    """The text, and PDFium's index of each of its characters."""
    text: str = text_page.get_text_range()
    indexes: Sequence[int] = range(len(text))
    if len(text) != text_page.count_chars():  # PDFium counts what it leaves out of the text, and counts in UTF-16
        units = accumulate((1 + (character > "\uffff") for character in text[:-1]), initial=0)
        indexes = [max(0, raw.FPDFText_GetCharIndexFromTextIndex(text_page.raw, unit)) for unit in units]
    if edits := _symbols(text_page, text, indexes) | _compositions(text_page, text, indexes):
        parts = [edits.get(place, character) for place, character in enumerate(text)]
        text, indexes = "".join(parts), [index for index, part in zip(indexes, parts, strict=True) for _ in part]
    return _UNMAPPED.sub(_mapped, text), indexes


def _symbols(text_page: pdfium.PdfTextPage, text: str, indexes: Sequence[int]) -> dict[int, str]:
    """What to put at each place, where a prime came out as "0" or a sum as "X"."""
    edits: dict[int, str] = {}
    if not _MATHEMATICS.search(text):
        return edits
    font = ctypes.create_string_buffer(_FONT_NAME_BYTES)
    for match in _MAYBE_SYMBOL.finditer(text):
        index = indexes[match.start()]
        if raw.FPDFText_HasUnicodeMapError(text_page.raw, index) == 1:
            raw.FPDFText_GetFontInfo(text_page.raw, index, font, _FONT_NAME_BYTES, None)
            for name, symbols in _TEX_SYMBOLS.items():
                if match[0] in symbols and name.search(font.value):
                    edits[match.start()] = symbols[match[0]]
    return edits


def _compositions(text_page: pdfium.PdfTextPage, text: str, indexes: Sequence[int]) -> dict[int, str]:
    """What to put at each place, where two glyphs are printed one over the other."""
    edits: dict[int, str] = {}

    def is_over(place: int, other: int) -> bool:
        left, bottom, right, top = text_page.get_charbox(indexes[place])
        base_left, base_bottom, base_right, base_top = text_page.get_charbox(indexes[other])
        slack, height = (base_right - base_left) / 4, base_top - base_bottom
        is_near = bottom < base_top + height and top > base_bottom - height / 2
        return bool(is_near and base_left - slack < (left + right) / 2 < base_right + slack)

    for match in _SUSPECT.finditer(text):
        start, end = match.span()
        if match[0] not in _ACCENTS:
            if is_over(start, end - 1):
                edits |= dict.fromkeys(range(start, end), "") | {end - 1: _OVERPRINTED[match[0].replace(" ", "")]}
            continue
        reach = _SIGN_REACH if match[0] in _ALSO_SIGNS else _ACCENT_REACH
        near = (start + step * side for step in range(1, reach) for side in (1, -1))
        letters = (place for place in near if 0 <= place < len(text) and text[place] not in _ACCENTS)
        base = next((place for place in letters if text[place].isalpha() and is_over(start, place)), None)
        if base is not None:
            edits[start] = ""
            edits[base] = edits.get(base, _DOTTED.get(text[base], text[base])) + _ACCENTS[match[0]]
    return edits


def _mapped(match: re.Match[str]) -> str:
    """What has no meaning as text, such as a piece of a tall bracket, becomes a space."""
    if match[0] in _LIGATURES and _INSIDE_WORD.match(match.string, match.start()):
        return _LIGATURES[match[0]]
    return _LOOK_ALIKES.get(match[0], " ")
