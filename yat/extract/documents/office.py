"""Prepares the XML of Word and PowerPoint files for their libraries, which would leave formulas unread."""

import re
from collections.abc import Callable
from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from yat.extract.documents.archive import Archive, Element
from yat.extract.formulas import office_text

# The libraries check nothing, so a part that is missing or misshapen surfaces as any of these.
MISSHAPEN = (AttributeError, IndexError, KeyError, OSError, RecursionError, TypeError, ValueError)

_MONOSPACE = re.compile(r"courier|consol|menlo|monaco|\bmono\b|monospace|\bcode\b|typewriter|cascadia", re.IGNORECASE)


def is_monospace(font: str | None) -> bool:
    return bool(font and _MONOSPACE.search(font))


def text_only(archive: Archive, prepare: Callable[[Element], None]) -> BytesIO:
    """A copy for the library to open, with each XML part checked and prepared, and pictures and films left empty."""
    copy = BytesIO()
    with ZipFile(copy, "w") as zip_file:
        for name in archive.names:
            content = b""
            if name.lower().endswith((".xml", ".rels")) and not name.startswith("customXml/"):
                root = archive.xml(name)
                prepare(root)
                content = etree.tostring(root, encoding="utf-8")
            zip_file.writestr(name, content)
    return copy


def replace_formulas(root: Element, tag: str, namespace: str) -> None:
    """Puts a plain run with its text in the place of each formula."""
    for formula in list(root.iter(tag)):
        run = etree.Element(etree.QName(namespace, "r"))
        etree.SubElement(run, etree.QName(namespace, "t")).text = _formula_text(formula)
        if (parent := formula.getparent()) is not None:
            parent.replace(formula, run)


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def value_of(element: Element | None) -> str:
    """Its `val` attribute, in whichever namespace."""
    return "" if element is None else next((value for key, value in element.items() if key.endswith("}val")), "")


def _formula_text(element: Element) -> str:
    tag = local_name(element)
    if tag == "t":
        return element.text or ""
    signs = {local_name(sign): value_of(sign) for sign in element.iterfind(f"{{*}}{tag}Pr/*")}
    children = [(local_name(child), _formula_text(child)) for child in element if local_name(child) != "del"]
    return office_text(tag, children, signs)
