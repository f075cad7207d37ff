"""Reads an EPUB's markup into one flat list of tags and texts, from which any stretch can be cut."""

import posixpath
import re
import zlib
from collections.abc import Iterator
from html import escape
from itertools import accumulate
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from yat.extract.documents.archive import Archive, open_archive
from yat.extract.epub.package import read_package
from yat.extract.html.blocks import BLOCK_TAGS, is_passed_over
from yat.extract.html.formulas import MATH_TAGS
from yat.extract.html.lists import ListMarkers
from yat.extract.html.styling import Styling, read_sheet, styling_of
from yat.extract.html.tree import attribute, parse_html
from yat.extract.matching import letters_of

FIRST_MARK = "cited"  # its id, which nothing in the book may keep
OWN_STYLES = ".css"  # after a file's name, it names a style sheet made of that file's <style> elements

_EMPTY = ("br", "col", "hr", "wbr")
_RENAMED = {"body": "div", "mark": "span"}  # a mark is to mean a citation
_NAME = re.compile(r"[a-zA-Z][\w:-]*")


class Token(NamedTuple):
    kind: Literal["open", "close", "text", "formula", "picture", "empty"]
    markup: str  # a text is not yet escaped
    letters: str = ""
    parent: int = -1  # the place of the tag that opens the element around it, which for a closing tag is its own
    tag: str = ""

    @property
    def shows(self) -> bool:
        return self.kind in ("formula", "picture") or (self.kind == "text" and bool(self.markup.strip()))

    @property
    def parts_blocks(self) -> bool:
        return self.tag in BLOCK_TAGS


class SpineFile(NamedTuple):
    start: int  # among the tokens
    style_sheets: list[str]
    language: str


class BookMarkup(NamedTuple):
    tokens: list[Token]
    letters: str
    offsets: list[int]  # of each token in the letters, and then their end
    files: list[SpineFile]
    members: frozenset[str]


def read_markup(path: Path) -> BookMarkup:
    """A picture's address becomes the name of its member."""
    tokens: list[Token] = []
    files = []
    with open_archive(path) as archive:
        package = read_package(archive)
        sheets = {name: read_sheet(archive.read(name).decode("latin-1")) for name in package.style_sheets}
        for file in filter(archive.names.__contains__, package.spine):
            tree = parse_html(archive.read(file), declared_charset=True, xhtml=True)
            links = tree.css("link[rel~=stylesheet]:not([rel~=alternate])")
            linked = [name for link in links if (name := _member(archive, file, attribute(link, "href")))]
            own = [file + OWN_STYLES] if tree.css_first("style") else []
            files.append(SpineFile(len(tokens), linked + own, _language(tree) or package.language))
            styling = styling_of(tree, [sheets[name] for name in linked if name in sheets])
            _name_pictures(tree, archive, file)
            for node in tree.css(f"[id={FIRST_MARK}]"):
                del node.attrs["id"]
            if tree.body:
                _flatten(tree.body, styling, tokens)
    letters = [token.letters for token in tokens]
    return BookMarkup(tokens, "".join(letters), [0, *accumulate(map(len, letters))], files, frozenset(archive.names))


def picture_letters(member: str) -> str:
    """They stand for the picture in the book's letters, so that a figure is found as a word is."""
    return f"{zlib.crc32(member.encode()):08X}"


def _member(archive: Archive, file: str, address: str) -> str:
    name = posixpath.normpath(posixpath.join(posixpath.dirname(file), unquote(address.partition("#")[0])))
    return name if name in archive.names else ""


def _language(tree: LexborHTMLParser) -> str:
    stated = (attribute(node, name) for node in tree.css("html, body")[::-1] for name in ("lang", "xml:lang"))
    return next(filter(None, stated), "")


def _name_pictures(tree: LexborHTMLParser, archive: Archive, file: str) -> None:
    for node in tree.css("img, image"):
        for name in {"src", "href", "xlink:href"}.intersection(node.attributes):
            node.attrs[name] = _member(archive, file, node.attributes[name] or "")
        node.attrs["alt"] = attribute(node, "alt")


def _flatten(body: LexborNode, styling: Styling, tokens: list[Token]) -> None:
    def visit(node: LexborNode, parent: int, is_read: bool, number: str) -> Iterator[tuple[LexborNode, int, bool, str]]:
        tag, place = node.tag or "", len(tokens)
        if node.is_text_node:
            text = node.text_content or ""
            tokens.append(Token("text", text, letters_of(text) if is_read else "", parent))
        elif not node.is_element_node or not _NAME.fullmatch(tag):
            return
        elif tag in MATH_TAGS:
            for note in reversed(node.css(r"annotation, annotation-xml, m\:annotation, mml\:annotation")):
                note.remove()
            is_read = is_read and "hidden" not in styling.get(node.mem_id, ())
            tokens.append(Token("formula", node.html or "", letters_of(node.text()) if is_read else "", parent))
        elif tag == "svg":
            tokens.append(Token("picture", node.html or "", "", parent))
        elif tag == "img":
            tokens.append(_picture(node, parent))
        elif tag in _EMPTY:
            tokens.append(Token("empty", _opening(node, tag), "", parent, tag))
        else:
            is_read = is_read and not is_passed_over(node, styling.get(node.mem_id, set()))
            name, markers = _RENAMED.get(tag, tag), ListMarkers(node, ()) if tag == "ol" else None
            tokens.append(Token("open", _opening(node, name, {"value": number} if number else {}), "", parent, name))
            for child in node.iter(include_text=True):
                # An item states its number, so that a list can start on one page and go on on the next.
                yield child, place, is_read, str(markers.number_of(child)) if markers and child.tag == "li" else ""
            tokens.append(Token("close", f"</{name}>", "", place, name))

    stack = [visit(body, -1, True, "")]  # sloppy pages nest deeper than Python recurses
    while stack:
        if step := next(stack[-1], None):
            stack.append(visit(*step))
        else:
            stack.pop()


def _picture(node: LexborNode, parent: int) -> Token:
    member = attribute(node, "src")
    return Token("picture", _opening(node, "img"), picture_letters(member) if member else "", parent)


def _opening(node: LexborNode, tag: str, added: dict[str, str] | None = None) -> str:
    attributes = {**node.attributes, **(added or {})}
    if "xml:lang" in attributes:
        attributes.setdefault("lang", attributes["xml:lang"])
    written = (f' {name}="{escape(value or "")}"' for name, value in attributes.items() if _NAME.fullmatch(name))
    return f"<{tag}{''.join(written)}>"
