"""Reads a page of Notion's HTML export into the blocks that its Markdown export would give."""

from collections.abc import Iterator
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from yat.errors import NothingToRead
from yat.extract.assembly import ParsedBlock, assemble, by_section
from yat.extract.document import Document
from yat.extract.html.blocks import html_blocks
from yat.extract.html.styling import Styling, styling_of
from yat.extract.html.tree import attribute
from yat.extract.notes import links
from yat.extract.notes.boxes import as_card
from yat.text.cleaning import one_line

_UNSHOWN = (
    "table.properties, .page-header-icon, .page-cover-image, .icon, nav, .bookmark-description, .bookmark-href,"
    ".katex-html"
)
_MOST_LINKS = 200  # that are looked for in each block
_SIGNPOSTS = ".to-do-list, .link-to-page, .collection-content, .bookmark"
# Stands in the tree for a part that was read by itself. Like the marks of formulas, it is no character of any text.
_PART = "\ufdef"


def read_notion_page(tree: LexborHTMLParser) -> Document:
    styling, article = styling_of(tree), tree.css("article.page")[0]
    styling |= {node.mem_id: {"hidden"} for node in article.css(_UNSHOWN)}
    targets = {one_line(node.text()): links.of_address(attribute(node, "href")) for node in article.css("a[href]")}
    parts: dict[str, list[ParsedBlock]] = {}
    for node in _outermost(article, f"{_SIGNPOSTS}, details"):
        if part := _card(node, styling) if node.tag == "details" else _signposts(node, styling):
            parts[name := f"{_PART}{len(parts)}"] = part
            styling[node.mem_id] = {"hidden"}
            node.insert_before(LexborHTMLParser(f"<p>{name}</p>").css("p")[0])
    pieces: list[ParsedBlock] = []
    for piece in _blocks(article, styling):
        part = parts.get(piece.block.text[piece.block.text.find(_PART) :], [])
        pieces += [*part, *map(ParsedBlock, piece.pictures)] if part else [piece]
    if all(piece.block.kind == "heading" for piece in pieces):
        raise NothingToRead("it is empty: there is nothing to study in it.")
    notes = [(words, target.path) for words, target in targets.items() if words and target.kind == "note"]
    for block in (piece.block for piece in pieces if piece.block.is_text):
        block.links = tuple(path for words, path in notes[:_MOST_LINKS] if words in block.text)
    title = one_line(article.css(".page-title")[0].text())
    return replace(assemble(by_section(pieces), paged=False, title=title), is_note=True)


def _blocks(node: LexborNode, styling: Styling) -> list[ParsedBlock]:
    return html_blocks(node, styling, image_at=links.picture_at)


def _outermost(root: LexborNode, selector: str) -> Iterator[LexborNode]:
    inner: set[int] = set()
    for node in root.css(selector):
        if node.mem_id not in inner and (node.tag != "details" or _is_asked(node)):
            inner.update(one.mem_id for one in node.traverse())
            yield node


def _is_asked(toggle: LexborNode) -> bool:
    title = toggle.child
    return bool(title and title.tag == "summary" and one_line(title.text()).endswith(("?", "？")))


def _card(toggle: LexborNode, styling: Styling) -> list[ParsedBlock]:
    blocks = [block for piece in _blocks(toggle, styling) for block in (piece.block, *piece.pictures)]
    return as_card(blocks[:1], blocks[1:])


def _signposts(node: LexborNode, styling: Styling) -> list[ParsedBlock]:
    """Things to do, and lists of other pages."""
    return [ParsedBlock(replace(piece.block, purpose="furniture")) for piece in _blocks(node, styling)]
