"""Reads the formulas and the pictures in RTF."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from lxml import etree

from yat.extract.documents.archive import Element
from yat.extract.maths.marks import UNREADABLE, formula
from yat.extract.maths.office_math import office_latex
from yat.extract.rtf.groups import Group, parse_rtf
from yat.text.cleaning import clean

_SUFFIXES = {"pngblip": ".png", "jpegblip": ".jpg", "emfblip": ".emf"}
_ALT_CHARS = 2000
_STYLES = dict(enumerate(("p", "b", "i", "bi")))
_SCRIPTS = dict(enumerate(("roman", "script", "fraktur", "double-struck")))


def marked_formula(math: Group, code_page: str) -> str:
    """RTF spells the elements of a Word equation as groups, each with an "m" before its name."""
    root = etree.Element("equation")
    _add_elements(math, root, code_page)
    return formula(office_latex(root), display=root.find("oMathPara") is not None) if len(root) else UNREADABLE


def _add_elements(holder: Group, parent: Element, code_page: str) -> None:
    for group in holder.groups:
        words = group.words
        name = "mr" if "mr" in words else group.name
        if name == "mmathPict" or words.get("deleted"):
            continue
        if not name.startswith("m") or name == "m":  # it only sets a font
            _add_elements(group, parent, code_page)
            continue
        element, text = etree.SubElement(parent, name[1:]), _all_text(group, code_page, deep=name == "mr")
        if name == "mr":
            etree.SubElement(element, "t").text = text
            settings = {"sty": _STYLES.get(words.get("msty", -1)), "scr": _SCRIPTS.get(words.get("mscr", -1))}
            holds = etree.SubElement(element, "rPr")
            for setting, value in (settings | {"nor": "on" if "mnor" in words else None}).items():
                if value:
                    etree.SubElement(holds, setting).set("{m}val", value)
        else:
            element.set("{m}val", text.strip())
            _add_elements(group, element, code_page)


def _all_text(group: Group, code_page: str, *, deep: bool) -> str:
    parts = (
        Group([item]).text(code_page)
        if not isinstance(item, Group)
        else _all_text(item, code_page, deep=True) * (deep and not item.is_optional)
        for item in group.items
    )
    return clean("".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))


def picture_name(picture: Group) -> str:
    """It has none in the file, so its checksum stands in."""
    suffix = next((suffix for word, suffix in _SUFFIXES.items() if word in picture.words), ".wmf")
    return sha256(_digits(picture)).hexdigest()[:16] + suffix


def picture_alt(picture: Group, code_page: str) -> str:
    for setting in picture.find("sp"):
        texts = [group.text(code_page).strip() for group in setting.groups]
        if texts[:1] == ["wzDescription"]:
            return "".join(texts[1:])[:_ALT_CHARS]
    return ""


def pictures_in(path: Path) -> Iterator[tuple[str, bytes]]:
    for picture in parse_rtf(path.read_bytes())[0].find("pict"):
        try:
            yield picture_name(picture), bytes.fromhex(_digits(picture).decode())
        except ValueError:
            continue


def _digits(picture: Group) -> bytes:
    return b"".join(item for item in picture.items if isinstance(item, bytearray))
