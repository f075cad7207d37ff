"""Prepares the XML of Word and PowerPoint files for their libraries, and says what styles and fonts mean."""

import re
from collections.abc import Callable
from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from yat.extract.documents.archive import Archive, Element
from yat.extract.maths.marks import formula
from yat.extract.maths.office_math import office_latex

# The libraries check nothing, so a part that is missing or misshapen surfaces as any of these.
MISSHAPEN = (AttributeError, IndexError, KeyError, OSError, RecursionError, TypeError, ValueError)

STYLES_DEEP = 20  # a damaged file may base a style on itself

# By the name of a style or of one that it is based on. Word keeps its built-in names in English in every language.
_PURPOSES = {
    "contents": r"toc ?(\d|heading)|contents (\d|heading)|table of figures",
    "index": r"index (\d|heading|separator)",
    "title": r"title",
    "caption": r"(image |table )?caption",
    "byline": r"subtitle|author|date",
    "term": r"definition term",
    "code": r"(.* )?(code|preformatted|verbatim|listing)( (block|text|line|sample|example))?",
} | {f"h{level}": f"heading {level}" for level in range(1, 7)}
_MONOSPACE = re.compile(r"courier|consol|menlo|monaco|\bmono\b|monospace|\bcode\b|typewriter|cascadia", re.IGNORECASE)


def purpose_of_style(name: str) -> str:
    return next((purpose for purpose, pattern in _PURPOSES.items() if re.fullmatch(pattern, name[:100].lower())), "")


def is_symbol_font(font: str | None) -> bool:
    return (font or "").lower() in ("symbol", "symbol mt")


def is_monospace(font: str | None) -> bool:
    return bool(font and _MONOSPACE.search(font))


def text_only(archive: Archive, prepare: Callable[[Element], None]) -> BytesIO:
    """A copy for the library, with each XML part checked and prepared, and each picture replaced by its name."""
    copy = BytesIO()
    with ZipFile(copy, "w") as zip_file:
        for name in archive.names:
            content = name.encode()
            if name.lower().endswith((".xml", ".rels")) and not name.startswith("customXml/"):
                root = archive.xml(name)
                prepare(root)
                content = etree.tostring(root, encoding="utf-8")
            zip_file.writestr(name, content)
    return copy


def replace_formulas(root: Element, tag: str, namespace: str) -> None:
    """Puts a plain run with its marked LaTeX in the place of each equation."""
    for equation in list(root.iter(tag)):
        run = plain_run(formula(office_latex(equation), display=tag.endswith("Para")), namespace)
        if (parent := equation.getparent()) is not None:
            parent.replace(equation, run)


def plain_run(text: str, namespace: str) -> Element:
    run = etree.Element(etree.QName(namespace, "r"))
    etree.SubElement(run, etree.QName(namespace, "t")).text = text
    return run
