"""Turns parsed HTML into blocks. Saved pages, EPUB and Word documents are all read this way."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import count

from selectolax.lexbor import LexborNode

from yat.extract.assembly import ParsedBlock
from yat.extract.blocks import BULLET, figure_block, table_block
from yat.extract.document import Block, PageRole
from yat.extract.html.block_builder import BlockBuilder, TextStyle, if_furniture
from yat.extract.html.formulas import counted_as, formula_in, with_typed_formulas
from yat.extract.html.lists import ListMarkers
from yat.extract.html.styling import Effect, Styling
from yat.extract.html.tables import grid_of, holds_data
from yat.extract.html.tree import attribute
from yat.extract.maths.marks import ENDS_SCRIPT, LOWERS, RAISES, UNREADABLE
from yat.extract.maths.symbol_font import in_symbol_font
from yat.text.cleaning import one_line
from yat.text.tokens import ends_sentence

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer
    form header hgroup hr li main nav ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
).union(_HEADINGS)
_STRESS_TAGS = {"em", "i", "strong", "b", "dfn"}
_FRAME_TAGS = {"div", "aside", "section", "blockquote", "figure", "li", "details", "article"}
_MONOSPACE_TAGS = {"code", "tt", "samp", "kbd"}

# These are matched against an element's classes, its ARIA role and its epub:type.
_STRESS = {"italic", "bold", "keyterm", "key-term", "glossterm", "firstterm"}
_CODE = {"code", "code1", "codeline", "programlisting", "sourcecode", "source-code"}
_NOTES = {"footnote", "footnotes", "endnote", "endnotes", "rearnote", "annotation"}
_MARKS = {"pagebreak", "pagenum", "noteref", "backlink", "footnote-ref", "footnote-back"}
_ROLES: dict[str, PageRole] = {
    "toc": "contents",
    "loi": "contents",
    "lot": "contents",
    "landmarks": "contents",
    "index": "index",
    "copyright-page": "licence",
}
KNOWN_NAMES = frozenset({"caption", *_STRESS, *_CODE, *_NOTES, *_ROLES})
_LONGEST_MARK = 20
_ICON_PIXELS = 40
_DEEPEST_FRAME = 12

_Step = tuple[LexborNode, TextStyle]
_frame_numbers = count(1)  # unique over all the files of a book


def html_blocks(
    root: LexborNode,
    styling: Styling,
    anchors: Collection[str] = (),
    image_at: Callable[[str], str] = lambda _: "",
    *,
    dollars: bool = False,
    page_starts: Mapping[int, str] | None = None,
) -> list[ParsedBlock]:
    """A block is cut where one of `anchors` stands, and the piece that follows names it.

    `image_at` gives the name inside the source's file of the picture at an address, or nothing if it is not there.
    With `dollars`, what stands between single dollar signs is LaTeX.
    `page_starts` has, by `mem_id`, the number of the printed page that starts at an element. No block is cut there.
    """
    reader = _Reader(styling, anchors, image_at, page_starts or {})
    stack = [reader.visit(root, TextStyle(dollars=dollars))]  # sloppy pages nest deeper than Python recurses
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
        ParsedBlock(Block("heading", piece.block.text, purpose=if_furniture(piece.block)), 1, pictures=piece.pictures)
        if _is_bold_line(piece.block)
        else piece
        for piece in pieces
    ]


def _is_bold_line(block: Block) -> bool:
    return block.text in block.terms and len(block.text) <= 80 and not ends_sentence(block.text)


class _Reader:
    def __init__(
        self, styling: Styling, anchors: Collection[str], image_at: Callable[[str], str], page_starts: Mapping[int, str]
    ) -> None:
        self.builder = BlockBuilder()
        self._styling, self._anchors, self._image_at = styling, anchors, image_at
        self._page_starts = page_starts
        self._lists: list[ListMarkers] = []

    def visit(self, node: LexborNode, outer: TextStyle) -> Iterator[_Step]:
        """Handles a node, and yields its children to be visited in turn."""
        if node.is_text_node:
            text = node.text_content or ""
            is_code = outer.kind == "code" or outer.monospace
            if not is_code and (marked := with_typed_formulas(text, dollars=outer.dollars)) != text:
                self.builder.write_verbatim(" ".join(f"|{marked}|".split())[1:-1], outer, text)
            else:
                self.builder.write(in_symbol_font(text) if outer.symbols else text, outer)
        if not node.is_element_node:
            return
        tag, declared, effects = node.tag or "", declared_names(node), self._styling.get(node.mem_id, set())
        names = declared | set(attribute(node, "class").lower().split())
        if is_passed_over(node, effects, names):
            for inner in node.traverse() if self._anchors or self._page_starts else ():
                self._note_anchor(inner, outer)
            return
        self._note_anchor(node, outer)
        if "furniture" in effects:
            outer = outer._replace(furniture=True)
        style = _style_of(node, names, declared, effects, outer)
        if tag == "br":
            self._break_line(outer)
        elif (formula := formula_in(node)) is not None:
            self._formula(node, formula, outer)
        elif tag == "img":
            self._picture(node, outer)
        elif tag not in BLOCK_TAGS:
            yield from self._inline(node, style, effects, tag in _STRESS_TAGS or bool(names & _STRESS))
        elif outer.kind in ("code", "cell", "heading", "term"):
            yield from self._within_block(node, outer)
        elif tag == "table" and holds_data(node):
            yield from self._table(node, style)
        else:
            yield from self._block(node, style, effects)

    def _note_anchor(self, node: LexborNode, style: TextStyle) -> None:
        self.builder.page = self._page_starts.get(node.mem_id, self.builder.page)
        for name in {attribute(node, "id"), attribute(node, "name")} if self._anchors and node.is_element_node else ():
            if name in self._anchors:
                if style.kind not in ("heading", "cell"):
                    self.builder.end_block()
                self.builder.anchors.append(name)

    def _break_line(self, style: TextStyle) -> None:
        if style.kind == "prose" and not style.monospace and self.builder.at_line_start():
            self.builder.end_block()
        else:
            self.builder.write_verbatim("\n", style)

    def _formula(self, node: LexborNode, formula: str, style: TextStyle) -> None:
        is_apart = node.tag == "div" and style.kind == "prose"
        if is_apart:
            self.builder.end_block()
        if formula == UNREADABLE and (image := self._image_at(attribute(node, "src") or attribute(node, "altimg"))):
            self.builder.images.append(image)
        self.builder.write_verbatim(formula, style, counted_as(node))
        if is_apart:
            self.builder.end_block()

    def _picture(self, node: LexborNode, style: TextStyle) -> None:
        image, alt = self._image_at(attribute(node, "src")), one_line(attribute(node, "alt"))
        sizes = (re.fullmatch(r"(\d{1,5})(?:px)?", attribute(node, name)) for name in ("width", "height"))
        is_icon = any(size and int(size[1]) < _ICON_PIXELS for size in sizes)
        if attribute(node, "role") in ("presentation", "none") or style.kind in ("code", "heading"):
            return
        if image and style.kind in ("prose", "cell") and self.builder.in_mid_sentence():
            self._formula(node, UNREADABLE, style)  # many e-books set their mathematics as pictures
        elif (image or alt) and not is_icon:
            self.builder.add_picture(figure_block(alt, filter(None, [image])), style)

    def _inline(self, node: LexborNode, style: TextStyle, effects: set[Effect], is_stressed: bool) -> Iterator[_Step]:
        is_raised, is_lowered = node.tag == "sup" or "raised" in effects, node.tag == "sub" or "lowered" in effects
        is_script = (is_raised or is_lowered) and not node.css_first("a, img, p, div")
        if is_script:
            is_power = node.tag == "sup" and re.fullmatch(r"[-−+]?\d+|[a-z]", node.text())
            self.builder.write_verbatim(RAISES if is_raised else LOWERS, style, "^" * bool(is_power))
        if is_stressed:
            self.builder.open_stress()
        yield from _children(node, style)
        if is_stressed:
            self.builder.close_stress()
        if is_script:
            self.builder.write(ENDS_SCRIPT, style)
        if "own line" in effects or (style.bold and "bold" in effects and _runs_into_sentence(node)):
            self.builder.write_verbatim(" ", style._replace(bold=False), "")

    def _block(self, node: LexborNode, style: TextStyle, effects: set[Effect]) -> Iterator[_Step]:
        self.builder.end_block()
        if is_list := node.tag in ("ol", "ul"):
            self.builder.add_number(style)
            self._lists.append(ListMarkers(node, effects))
            style = style._replace(lists=style.lists + 1)
        elif node.tag == "li":
            self.builder.marker = self._lists[-1].of(node) if self._lists else BULLET
        if node.tag in _FRAME_TAGS and len(style.frames) < _DEEPEST_FRAME:
            style = style._replace(frames=(*style.frames, next(_frame_numbers)))
        if node.tag == "details":
            style = style._replace(fold=next(_frame_numbers), is_fold_title=False)
        elif node.tag == "summary":
            style = style._replace(is_fold_title=True)
        yield from _children(node, style)
        self.builder.end_block()
        if is_list:
            self._lists.pop()
        elif node.tag == "li":
            self.builder.marker = ""

    def _table(self, node: LexborNode, style: TextStyle) -> Iterator[_Step]:
        self.builder.end_block()
        yield from ((caption, style) for caption in node.css("caption"))
        rows: list[list[tuple[LexborNode, str]]] = []
        counted: list[list[str]] = []
        for row in node.css("tr"):
            rows.append([])
            counted.append([])
            self._note_anchor(row, style._replace(kind="cell"))
            for cell in row.iter() if "hidden" not in self._styling.get(row.mem_id, ()) else ():
                if cell.tag in ("td", "th") and "hidden" not in self._styling.get(cell.mem_id, ()):
                    yield cell, style._replace(kind="cell")
                    text, counts_as = self.builder.take_text()
                    rows[-1].append((cell, text))
                    counted[-1].append(counts_as)
        size = len("\n".join(one_line(" | ".join(row)) for row in counted if any(row))) + bool(
            node.css_first("caption")
        )
        self.builder.add(table_block(grid_of(rows)), style, size)

    def _within_block(self, node: LexborNode, style: TextStyle) -> Iterator[_Step]:
        """The lines of a listing, or the paragraphs of a cell, which all stay in one block."""
        if node.tag == "li" and style.kind == "cell":
            self.builder.write_verbatim("• ", style, "")
        yield from _children(node, style)
        if style.kind != "code" or not self.builder.at_line_start():
            self.builder.write_verbatim("\n" if style.kind == "code" else " ", style)


def is_passed_over(node: LexborNode, effects: set[Effect], names: set[str] | None = None) -> bool:
    """Whether the element's text is left out of the blocks. `names` are its classes and roles, if they are known."""
    names = declared_names(node) | set(attribute(node, "class").lower().split()) if names is None else names
    is_mark = bool(names & _MARKS) and len(node.text(strip=True)) <= _LONGEST_MARK
    if "annoref" in names:  # it is a sign, or else the words that are annotated
        is_mark = sum(map(str.isalpha, node.text())) < 2 and len(node.text(strip=True)) <= _LONGEST_MARK
    return is_mark or "hidden" in effects or node.tag == "svg" or _is_note_link(node)


def _runs_into_sentence(node: LexborNode) -> bool:
    """A run-in title with no space after it, as in "Carbon DatingCarbon-14 is"."""
    following = node.next.text_content if node.next and node.next.is_text_node else None
    return bool(node.text()[-1:].islower() and re.match(r"[A-Z][a-z ]", following or ""))


def _children(node: LexborNode, style: TextStyle) -> Iterator[_Step]:
    return ((child, style) for child in node.iter(include_text=True))


def declared_names(node: LexborNode) -> set[str]:
    return {name.removeprefix("doc-") for name in f"{attribute(node, 'epub:type')} {attribute(node, 'role')}".split()}


def is_inner_link(node: LexborNode) -> bool:
    return bool(re.match(r"(?!\w+:|/).", attribute(node, "href")))


def _style_of(
    node: LexborNode, names: set[str], declared: set[str], effects: set[Effect], outer: TextStyle
) -> TextStyle:
    tag = node.tag or ""
    if tag in ("b", "strong") or "bold" in effects or "bold" in names:
        outer = outer._replace(bold=True)
    if "symbols" in effects:
        outer = outer._replace(symbols=True)
    if tag == "a":
        return outer._replace(inner_link=is_inner_link(node))
    if tag in _MONOSPACE_TAGS or (tag in ("p", "div") and names & _CODE):
        return outer._replace(monospace=True)
    if tag not in BLOCK_TAGS:
        return outer
    # As a class, "index" is as often a site's front page.
    roles = [
        role for name, role in _ROLES.items() if name in declared or (name == "toc" and name in names and tag != "body")
    ]
    style = outer._replace(kind="note", role=roles[0]) if roles else outer
    if tag in _HEADINGS:
        return style._replace(kind="heading", level=_HEADINGS[tag])
    if tag == "pre":
        return style._replace(kind="code")
    if tag in ("figcaption", "caption") or "caption" in names:
        return style._replace(kind="caption")
    if names & _NOTES:
        return style._replace(kind="note")
    return style._replace(kind="term") if tag == "dt" and style.kind == "prose" else style


def _is_note_link(node: LexborNode) -> bool:
    """A footnote's number, or the sign that links to a heading."""
    if node.tag == "a" and node.text(strip=True) in ("#", "¶", "§", "🔗", "↩", "↩\ufe0e"):
        return True
    is_raised_link = (node.tag == "sup" and node.css_first("a[href]")) or (node.tag == "a" and node.css_first("sup"))
    return bool(is_raised_link and re.fullmatch(r"\[[^\]]{1,20}\]|\d{1,3}|[*†‡]", node.text(strip=True)))
