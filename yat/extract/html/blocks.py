"""Turns parsed HTML into blocks. Saved pages, EPUB and Word documents are all read this way."""

import re
from collections.abc import Collection, Iterable, Iterator

from selectolax.lexbor import LexborNode

from yat.extract.assembly import ParsedBlock
from yat.extract.document import Block, Role
from yat.extract.formulas import EXPONENT, mathml_text
from yat.extract.html.block_builder import BlockBuilder, TextStyle
from yat.extract.html.tree import attribute
from yat.text.tokens import ends_sentence

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer
    form header hgroup hr li main nav ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
).union(_HEADINGS)
_STRESS_TAGS = {"em", "i", "strong", "b", "dfn"}
_MONOSPACE_TAGS = {"code", "tt", "samp", "kbd"}

# These are matched against an element's classes, its ARIA role and its epub:type.
_STRESS = {"italic", "bold", "keyterm", "key-term", "glossterm", "firstterm"}
_CODE = {"code", "code1", "codeline", "programlisting", "sourcecode", "source-code"}
_NOTES = {"footnote", "footnotes", "endnote", "endnotes", "rearnote", "annotation", "caption"}
_MARKS = {"pagebreak", "pagenum", "noteref", "annoref", "backlink", "footnote-ref", "footnote-back"}
_ROLES: dict[str, Role] = {
    "toc": "contents",
    "loi": "contents",
    "lot": "contents",
    "landmarks": "contents",
    "index": "index",
    "copyright-page": "licence",
}
_LONGEST_CELL = 1500  # beyond it, the table only lays out a page
_LONGEST_MARK = 20
_FORMULA_DEPTH = 100

_Step = tuple[LexborNode, TextStyle]


def html_blocks(
    root: LexborNode, skipped: Iterable[LexborNode] = (), anchors: Collection[str] = ()
) -> list[ParsedBlock]:
    """A block is cut where one of `anchors` stands, and the piece that follows names it."""
    reader = _Reader({node.mem_id for node in skipped}, anchors)
    stack = [reader.visit(root, TextStyle())]  # sloppy pages nest deeper than Python recurses
    while stack:
        if step := next(stack[-1], None):
            stack.append(reader.visit(*step))
        else:
            stack.pop()
    return list(reader.builder.pieces())


def with_bold_headings(pieces: list[ParsedBlock]) -> list[ParsedBlock]:
    """A writer who uses no heading styles sets a short line in bold instead."""
    if any(piece.level for piece in pieces):
        return pieces
    return [
        ParsedBlock(Block("heading", piece.block.text), 1) if _is_bold_line(piece.block) else piece for piece in pieces
    ]


def _is_bold_line(block: Block) -> bool:
    return block.text in block.terms and len(block.text) <= 80 and not ends_sentence(block.text)


class _Reader:
    def __init__(self, skipped: set[int], anchors: Collection[str]) -> None:
        self.builder = BlockBuilder()
        self._skipped = skipped
        self._anchors = anchors
        self._list_numbers: list[int | None] = []

    def visit(self, node: LexborNode, outer: TextStyle) -> Iterator[_Step]:
        """Handles a node, and yields its children to be visited in turn."""
        if node.is_text_node:
            self.builder.write(node.text_content or "", outer)
        if not node.is_element_node:
            return
        tag, declared = node.tag or "", _declared(node)
        names = declared | set(attribute(node, "class").lower().split())
        is_mark = names & _MARKS and len(node.text(strip=True)) <= _LONGEST_MARK
        if is_mark or node.mem_id in self._skipped or tag == "svg" or _is_note_link(node):
            for inner in node.traverse() if self._anchors else ():
                self._note_anchor(inner, outer)
            return
        self._note_anchor(node, outer)
        style = _style_of(node, names, declared, outer)
        if tag == "br":
            self._break_line(outer)
        elif (formula := _formula(node)) is not None:
            self.builder.write(formula, outer)
        elif tag in _BLOCKS:
            yield from self._block(node, outer, style)
        else:
            yield from self._inline(node, style, tag in _STRESS_TAGS or bool(names & _STRESS))

    def _note_anchor(self, node: LexborNode, style: TextStyle) -> None:
        for name in {attribute(node, "id"), attribute(node, "name")} if self._anchors and node.is_element_node else ():
            if name in self._anchors:
                if style.kind != "heading":
                    self.builder.end_block()
                self.builder.anchors.append(name)

    def _break_line(self, style: TextStyle) -> None:
        if style.kind == "prose" and not style.monospace and self.builder.at_line_start():
            self.builder.end_block()
        else:
            self.builder.write_verbatim(" " if style.kind == "table" else "\n", style)

    def _inline(self, node: LexborNode, style: TextStyle, is_stressed: bool) -> Iterator[_Step]:
        if node.tag == "sup" and re.fullmatch(EXPONENT, node.text()) and not node.css_first("a"):
            self.builder.write("^", style)
        if is_stressed:
            self.builder.open_stress()
        yield from _children(node, style)
        if is_stressed:
            self.builder.close_stress()

    def _block(self, node: LexborNode, outer: TextStyle, style: TextStyle) -> Iterator[_Step]:
        if outer.kind in ("code", "table", "heading", "term"):
            yield from self._within_block(node, outer)
            return
        self.builder.end_block()
        if is_list := node.tag in ("ol", "ul"):
            start = attribute(node, "start")
            self._list_numbers.append(
                None if node.tag == "ul" else int(start) if re.fullmatch(r"\d{1,9}", start) else 1
            )
        elif node.tag == "li":
            self.builder.bullet = self._next_bullet()
        yield from _children(node, style)
        self.builder.end_block()
        if is_list:
            self._list_numbers.pop()
        elif node.tag == "li":
            self.builder.bullet = ""

    def _within_block(self, node: LexborNode, style: TextStyle) -> Iterator[_Step]:
        """Rows, cells and lines of a listing, which all stay in one block."""
        if node.tag in ("td", "th") and style.kind == "table" and not _is_first(node):
            self.builder.write(" | ", style)
        yield from _children(node, style)
        ends_line = node.tag in ("tr", "caption") or (style.kind == "code" and not self.builder.at_line_start())
        if ends_line or style.kind != "code":
            self.builder.write_verbatim("\n" if ends_line else " ", style)

    def _next_bullet(self) -> str:
        number = self._list_numbers[-1] if self._list_numbers else None
        if number is None:
            return "• "
        self._list_numbers[-1] = number + 1
        return f"{number}. "


def _children(node: LexborNode, style: TextStyle) -> Iterator[_Step]:
    return ((child, style) for child in node.iter(include_text=True))


def _declared(node: LexborNode) -> set[str]:
    return {name.removeprefix("doc-") for name in f"{attribute(node, 'epub:type')} {attribute(node, 'role')}".split()}


def _style_of(node: LexborNode, names: set[str], declared: set[str], outer: TextStyle) -> TextStyle:
    tag = node.tag or ""
    if tag == "a":
        return outer._replace(inner_link=bool(re.match(r"(?!\w+:|/).", attribute(node, "href"))))
    if tag in _MONOSPACE_TAGS or (tag in ("p", "div") and names & _CODE):
        return outer._replace(monospace=True)
    if tag not in _BLOCKS:
        return outer
    # As a class, "index" is as often a site's front page.
    roles = [
        role for name, role in _ROLES.items() if name in declared or (name == "toc" and name in names and tag != "body")
    ]
    style = outer._replace(kind="other", role=roles[0]) if roles else outer
    if tag in _HEADINGS:
        return style._replace(kind="heading", level=_HEADINGS[tag])
    if tag == "pre":
        return style._replace(kind="code")
    if tag == "table" and _holds_data(node):
        return style._replace(kind="table")
    if tag == "figcaption" or names & _NOTES:
        return style._replace(kind="other")
    return style._replace(kind="term") if tag == "dt" and style.kind == "prose" else style


def _holds_data(table: LexborNode) -> bool:
    if attribute(table, "role") == "presentation" or any(
        inner.mem_id != table.mem_id for inner in table.css("table, pre, h1, h2, h3")
    ):
        return False
    cells = table.css("td, th")
    return len(cells) > len(table.css("tr")) and all(len(cell.text(strip=True)) <= _LONGEST_CELL for cell in cells)


def _is_first(cell: LexborNode) -> bool:
    before = cell.prev
    while before and not before.is_element_node:
        before = before.prev
    return before is None


def _is_note_link(node: LexborNode) -> bool:
    """A footnote's number, or the sign that links to a heading."""
    if node.tag == "a" and node.text(strip=True) in ("#", "¶", "§", "🔗", "↩", "↩\ufe0e"):
        return True
    is_raised_link = (node.tag == "sup" and node.css_first("a[href]")) or (node.tag == "a" and node.css_first("sup"))
    return bool(is_raised_link and re.fullmatch(r"\[[^\]]{1,20}\]|\d{1,3}|[*†‡]", node.text(strip=True)))


def _formula(node: LexborNode) -> str | None:
    if node.tag == "img":
        return attribute(node, "alt") if re.search(r"math|latex|equation", attribute(node, "class")) else None
    if node.tag in ("math", "m:math", "mml:math"):
        return _mathml(node, _FORMULA_DEPTH) or attribute(node, "alttext")
    return None


def _mathml(node: LexborNode, depth: int) -> str:
    tag = (node.tag or "").rpartition(":")[2]
    if tag.startswith("annotation"):
        return ""
    children = [_mathml(child, depth - 1) for child in node.iter() if child.is_element_node] if depth else []
    return mathml_text(tag, children) if children else re.sub("[\u2061-\u2064]", " ", node.text().strip())
