"""Turns Markdown into blocks, as Obsidian and Notion show it, and keeps its formulas as they were typed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from yat.errors import YatError
from yat.extract.assembly import ParsedBlock
from yat.extract.blocks import BULLET, LIST_INDENT, table_block, text_block
from yat.extract.document import Block, Look
from yat.extract.maths.marks import formula
from yat.extract.notes import cards, links
from yat.extract.notes.block_rules import with_note_blocks
from yat.extract.notes.boxes import Box, closed
from yat.extract.notes.inline_rules import WIKILINK, with_note_inlines
from yat.extract.notes.labels import is_label
from yat.extract.notes.lines import Line, lines_of, paragraphs_of, shown, whole_line
from yat.extract.notes.properties import without_properties
from yat.text.formulas.markdown_rules import with_maths
from yat.text.formulas.spans import FORMULA
from yat.text.markdown import MAX_LIST_LEVELS, is_cut_short, markdown_parser
from yat.text.patterns import regex

_ADDRESS = regex(r"[/:#]|\.\w")
# An app draws these, or fills them from other notes, and shows none of what is typed in them.
_PROGRAMS = regex(
    r"dataview(?:js)?|datacore\w*|query|tasks|todoist|base|mermaid|plantuml|tikz|excalidraw|compressed-json|button"
    r"|meta-bind[\w-]*|chart|tracker|leaflet|table-of-contents|toc|ccard|folder-overview|desmos-graph|functionplot"
)
_TASK = regex(r"\[(?:(?P<open>[ />?!])|[xX-])\](?:\s+|$)|(?=(?:TODO|DOING|DONE|LATER|NOW|WAITING|CANCELL?ED) )")
_POINTS_ON = regex(
    r"(?i)\W*(?:see\b|cf\b|back to\b|part of\b|(?:related|links?|up|next|prev(?:ious)?|sources?|tags?)\b[\w ]{0,8}:)"
)
_DRAWING_NOTICE = "Switch to EXCALIDRAW VIEW"


@cache
def _parser() -> MarkdownIt:
    """Making one takes longer than reading a note."""
    return with_note_inlines(with_note_blocks(with_maths(markdown_parser(inline_definitions=True))))


def _block_tokens(text: str) -> list[Token]:
    """Without the slower parsing of what is inside each block."""
    tokens: list[Token] = []
    _parser().block.parse(text, _parser(), {}, tokens)
    return tokens


def lines_in(text: str, *kinds: str) -> set[int]:
    """The numbers of the lines that blocks of these kinds take up."""
    return {line for token in _block_tokens(text) if token.type in kinds and token.map for line in range(*token.map)}


def markdown_blocks(text: str, *, in_deck: bool = False) -> list[ParsedBlock]:
    """With `in_deck`, a line with two colons is a card unless it is plainly something else."""
    text = _with_cells_whole(text)
    lines = re.split(r"\r\n?|\n", text)
    if cards.PAIR_LABEL.search(text):
        lines = cards.with_pairs_as_cards(lines, lines_in(text, "fence", "code_block", "math_block"))
        text = "\n".join(lines)
    has_cards = cards.HAS_LONG_CARD.search(text)
    long_cards = cards.long_cards(lines, lines_in(text, "fence", "code_block", "math_block")) if has_cards else {}
    tokens = _parser().parse(text, {"cards": long_cards})
    if is_cut_short(tokens):
        raise YatError(f"its lists or quotations are nested over the limit of {MAX_LIST_LEVELS} levels. Flatten them.")
    return _BlockReader(tokens, lines, in_deck).read()


@dataclass
class _BlockReader:
    tokens: list[Token]
    lines: list[str]
    in_deck: bool
    pieces: list[ParsedBlock] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # the list items, quotations and callouts that are open
    numbers: dict[int, int] = field(default_factory=dict)  # of the last item at each depth
    marker: str = ""  # of the list item that is about to start
    is_at_top: bool = True  # where nothing but a title and properties has been read

    def read(self) -> list[ParsedBlock]:
        for place, token in enumerate(self.tokens):
            if token.type in ("list_item_open", "blockquote_open"):
                self._open(token, place)
            elif token.type in ("list_item_close", "blockquote_close"):
                self._close(token)
            elif token.type == "box" and len(self.boxes) < MAX_LIST_LEVELS:
                self.boxes.append(Box(token, len(self.pieces)))
            elif token.type == "box_end" and self.boxes and self.boxes[-1].opening.type == "box":
                self._close_box()
            elif token.nesting >= 0 and token.type != "inline":
                for piece in self._pieces(token, place):
                    self._add(piece)
        while self.boxes:
            self._close_box()
        return self.pieces

    def _open(self, token: Token, place: int) -> None:
        self.boxes.append(Box(token, len(self.pieces)))
        if token.info:  # a list typed as 1. 1. 1. is shown as 1. 2. 3.
            is_first = self.tokens[place - 1].type == "ordered_list_open"
            self.numbers[token.level] = max(int(token.info), 0 if is_first else self.numbers[token.level] + 1)
        # To the parser, the answer in "3. 42." is a list inside an item.
        outer = self.marker * (bool(token.info) and self.marker[:1].isdigit())
        self.marker = "" if token.tag != "li" else f"{outer}{self.numbers[token.level]}. " if token.info else BULLET

    def _close(self, token: Token) -> None:
        if self.marker.count(". ") > 1:
            self.pieces.append(ParsedBlock(text_block("list", self.marker.strip(), look=Look("", LIST_INDENT))))
        self.marker = ""
        while self.boxes[-1].opening.tag != token.tag:
            self._close_box()
        self._close_box()

    def _close_box(self) -> None:
        box = self.boxes.pop()
        if box.kind or box.is_toggle:
            self.pieces[box.start :] = closed(box, self.pieces[box.start :])

    def _add(self, piece: ParsedBlock) -> None:
        block, depth = piece.block, sum(box.opening.tag == "li" for box in self.boxes)
        indent = LIST_INDENT * (depth - max(0, self.marker.count(". ") - 1))
        block.look, self.marker = Look(block.look.lead, indent, tuple(id(box.opening) for box in self.boxes)), ""
        block.depth = max(0, depth - (block.kind == "list"))
        if block.kind != "card" and any(box.is_task for box in self.boxes):
            block.purpose = "furniture"
        self.is_at_top &= block.kind == "figure" or (block.kind == "heading" and piece.level == 1 and not self.pieces)
        self.pieces.append(piece)

    def _pieces(self, token: Token, place: int) -> Iterator[ParsedBlock]:
        if token.type == "heading_open":
            line = self._line(place)
            title = re.sub(r" ?\{[#.-][^{}]*\}$", "", shown(line.text))
            yield ParsedBlock(text_block("heading", title), int(token.tag[1]))
            yield from (ParsedBlock(figure) for _, figure in line.figures)
        elif token.type == "html_block":
            yield from _html(token.content)
        else:
            yield from map(ParsedBlock, self._blocks(token, place))

    def _blocks(self, token: Token, place: int) -> Iterator[Block]:
        language = token.info.strip().lower()
        if token.type == "paragraph_open":
            lines, start = lines_of(self.tokens[place + 1]), len(self.pieces)
            yield from self._paragraph(lines, place)  # each is added as it comes, which uses up the item's marker
            if anchor := lines[-1].anchor:
                for block in [piece.block for piece in self.pieces[start:]] or self._last_whole():
                    block.anchor = anchor
        elif token.type == "definition" and token.map and not _ADDRESS.search(token.meta["url"]):
            # To the parser, a glossary entry of one word looks like a link's address.
            yield text_block("note", " ".join(" ".join(self.lines[slice(*token.map)]).split()))
        elif token.type == "footnote":
            yield text_block("note", shown(self._line(place).text))
        elif token.type in ("callout", "summary"):
            yield from self._title(token, self._line(place))
        elif token.type == "table_open":
            yield from self._table(place)
        elif token.type == "math_block" or (token.type == "fence" and language == "math"):
            yield text_block("equation", formula(token.content, display=True))
        elif token.type in ("fence", "code_block") and not _PROGRAMS.fullmatch(language):
            yield Block("code", token.content.rstrip())
        elif token.type == "card":
            front, back = (cards.Side.of([one.block for one in _side(side)]) for side in token.meta["sides"])
            yield from cards.card(front, back, both_ways=token.markup == "??")

    def _line(self, place: int) -> Line:
        return whole_line(lines_of(self.tokens[place + 1]))

    def _title(self, token: Token, line: Line) -> Iterator[Block]:
        """Of a callout or a toggle. What it is depends on what follows, which `closed` sees."""
        if self.boxes and not self.boxes[-1].kind:
            box = self.boxes[-1]
            box.kind, box.is_folded = token.info or "toggle", token.markup == "-"
            box.title = _text(line)
        else:
            yield _text(line)

    def _last_whole(self) -> list[Block]:
        """The list, quotation, table or formula that an id on a line of its own stands for."""
        boxed = takewhile(lambda block: block.look.frames, (piece.block for piece in reversed(self.pieces)))
        is_list = self.pieces and self.pieces[-1].block.look.indent
        whole = takewhile(lambda block: not block.anchor and bool(block.look.indent) == bool(is_list), boxed)
        return list(whole) or [piece.block for piece in self.pieces[-1:]]

    def _paragraph(self, lines: list[Line], place: int) -> Iterator[Block]:
        if self.marker:
            self._begin_item(lines[0], place)
        elif self.is_at_top and not self.boxes and not any(line.colons for line in lines):
            lines = without_properties(lines)
        plain: list[Line] = []
        for line in (line for line in lines if _DRAWING_NOTICE not in line.text):
            kind = cards.kind_of(line, in_deck=self.in_deck) if line.colons else "text"
            if kind == "entry":
                line.text = line.text.replace("::", ":", 1)
            if kind == "card" and not any(box.is_task for box in self.boxes):
                yield from self._texts(plain)
                yield from cards.short_card(line)
                plain = []
            elif kind != "property":
                plain.append(line)
        yield from self._texts(plain)

    def _begin_item(self, line: Line, place: int) -> None:
        box = self.boxes[-1]
        if task := _TASK.match(line.text):
            box.is_task = True
            line.text = ("" if not task[0] else "☐ " if task["open"] else "☑ ") + line.text[task.end() :]
            line.text, line.colons = line.text * (len(line.text) > 2), []
        elif self.marker == BULLET and (following := self.tokens[place + 3 : place + 4]) and following[0].map:
            # Notion exports a toggle as an item, with its contents further in and after a blank line.
            before, first = self.lines[following[0].map[0] - 1], self.lines[following[0].map[0]]
            box.is_toggle = not before.strip() and following[0].type == "paragraph_open" and first[:4] == "    "

    def _texts(self, lines: Sequence[Line]) -> Iterator[Block]:
        for line in paragraphs_of(lines) if lines else ():
            if shown(line.text):
                yield _text(line, self.marker)
            yield from (figure for _, figure in line.figures)
            yield from (text_block("note", footnote) for footnote in line.footnotes)

    def _table(self, start: int) -> Iterator[Block]:
        rows: list[list[Line]] = []
        typed = ""
        for token in map(self.tokens.__getitem__, range(start, len(self.tokens))):
            if token.type == "tr_open":
                rows.append([])
                typed = self.lines[token.map[0]] if token.map else ""
            elif token.type == "inline":
                rows[-1].append(whole_line(lines_of(token)))
            elif token.type == "tr_close" and len(rows) > 1:  # the parser drops the cells that have no heading
                rows[-1] += (whole_line(lines_of(_parser().parseInline(c)[0])) for c in _cells(typed)[len(rows[-1]) :])
            elif token.type == "table_close":
                break
        yield table_block([shown(cell.text) for cell in row] for row in rows)
        yield from (figure for row in rows for cell in row for _, figure in cell.figures)


def _text(line: Line, marker: str = "") -> Block:
    text, terms = shown(line.text), [line.defines, *line.terms] if line.defines else line.terms
    block = text_block("list" if marker else "prose", marker + text, terms, Look(line.lead))
    block.links = tuple(dict.fromkeys(line.links))
    block.purpose = "furniture" if _is_signpost(line, text) else "definition" if line.defines else None
    return block


def _is_signpost(line: Line, text: str) -> bool:
    """A line that leads to other notes and says next to nothing itself, or one that is tagged as a thing to do."""
    if not line.links:
        return "todo" in line.tags
    label = text.partition(": ")[0] if is_label(text.partition(": ")[0]) else ""  # as in "Key concepts: "
    is_bare = sum(map(str.isalpha, text.removeprefix(label))) <= line.linked and (label or not line.terms)
    return "todo" in line.tags or bool(_POINTS_ON.match(text)) or (bool(is_bare) and not text.endswith((".", "。")))


def _side(text: str) -> list[ParsedBlock]:
    """Of a long card."""
    return _BlockReader(_parser().parse(text), text.split("\n"), in_deck=False, is_at_top=False).read()


def _with_cells_whole(text: str) -> str:
    """The bar in $P(A|B)$ or in [[note|words]] ends no cell, where the row would otherwise have too many."""
    if not re.search(r"^[ >\t]*+\|?[ :]*+-++[ :]*+\|", text, re.MULTILINE) or ("$" not in text and "[[" not in text):
        return text

    def escaped(found: re.Match[str]) -> str:
        return re.sub(r"(?<!\\)\|", r"\\|", found[0])

    lines = [WIKILINK.sub(escaped, line) if "|" in line else line for line in text.split("\n")]
    tables = [token.map for token in _block_tokens("\n".join(lines)) if token.type == "table_open" and token.map]
    typed = text.split("\n")
    for start, end in tables:
        for row in range(start, min(end, len(lines))):
            whole = FORMULA.sub(escaped, lines[row])
            typed[row] = whole if len(_cells(whole)) == len(_cells(lines[start])) else lines[row]
    return "\n".join(typed)


def _cells(line: str) -> list[str]:
    return escapedSplit(line.lstrip("> \t").rstrip().removeprefix("|").removesuffix("|"))


def _html(markup: str) -> Iterator[ParsedBlock]:
    """Its headings open no section, since learners cite the sections of a note by their numbers."""
    from yat.extract.html.blocks import html_blocks  # few notes need the parser
    from yat.extract.html.styling import styling_of
    from yat.extract.html.tree import parse_html

    tree = parse_html(WIKILINK.sub(lambda found: links.of_wikilink(found[2])[1], markup).encode())
    pieces = html_blocks(tree.body, styling_of(tree), image_at=links.picture_at) if tree.body else []
    return (ParsedBlock(block) for piece in pieces for block in (piece.block, *piece.pictures))
