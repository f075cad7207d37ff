"""Turns Markdown into blocks, and keeps its formulas as they were typed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from yat.errors import YatError
from yat.extract.assembly import ParsedBlock
from yat.extract.blocks import BULLET, LIST_INDENT, figure_block, table_block, text_block
from yat.extract.document import Block, Look
from yat.extract.maths.marks import ENDS_SCRIPT, LOWERS, RAISES, formula
from yat.text.cleaning import clean, one_line
from yat.text.formulas.markdown_rules import with_maths
from yat.text.formulas.spans import FORMULA
from yat.text.markdown import MAX_LIST_LEVELS, is_cut_short, markdown_parser

# Every line must look like YAML, since a text may as well open with a rule and have another further down.
_FRONT_MATTER = re.compile(
    r"\A---[ \t]*\n\w[\w -]*:.*\n(?:(?:[\w\"'][^:\n]{0,60}:(?:[ \t].*)?|[ \t].*|-(?: .*)?|(?<!\n\n)#.*|[\]}]|)\n)*?"
    r"(?:---|\.\.\.)[ \t]*\n"
)
_TEX_COMMANDS = re.compile(
    r"^(?:\\(?:index|label|newpage|clearpage)\b(?:\{(?:[^{}\n]|\{[^{}\n]*\})*\})?[ \t]*)+", re.MULTILINE
)
_ADDRESS = re.compile(r"[/:#]|\.\w")
_FORMATTING_TAG = re.compile(r"<!--|</?(?:a|b|i|em|strong|br|span|kbd|code|img|u|mark)\b")
_SCRIPT_TAGS = {"<sup>": RAISES, "<sub>": LOWERS, "</sup>": ENDS_SCRIPT, "</sub>": ENDS_SCRIPT}


class _Inline(NamedTuple):
    text: str
    terms: list[str]
    lead: str
    figures: list[Block]


def markdown_blocks(text: str) -> Iterator[ParsedBlock]:
    text = _with_cells_whole(_FRONT_MATTER.sub("", text))
    tokens, lines = with_maths(markdown_parser(inline_definitions=True)).parse(text), re.split(r"\r\n?|\n", text)
    if is_cut_short(tokens):
        raise YatError(f"its lists or quotations are nested over the limit of {MAX_LIST_LEVELS} levels. Flatten them.")
    frames: list[Token] = []  # the list items and quotations that are open
    numbers: dict[int, int] = {}  # of the last item at each depth
    marker = ""
    for place, token in enumerate(tokens):
        if token.type in ("list_item_open", "blockquote_open"):
            frames.append(token)
            if token.info:  # a list typed as 1. 1. 1. is shown as 1. 2. 3.
                is_first = tokens[place - 1].type == "ordered_list_open"
                numbers[token.level] = max(int(token.info), 0 if is_first else numbers[token.level] + 1)
            # To the parser, the answer in "3. 42." is a list inside an item.
            outer = marker * (bool(token.info) and marker[:1].isdigit())
            marker = "" if token.tag != "li" else f"{outer}{numbers[token.level]}. " if token.info else BULLET
        elif token.type in ("list_item_close", "blockquote_close"):
            if marker.count(". ") > 1:
                yield ParsedBlock(text_block("list", marker.strip(), look=Look("", LIST_INDENT)))
            marker = ""
            frames.pop()
        for piece in _pieces(tokens, place, marker, lines):
            indent = LIST_INDENT * (sum(frame.tag == "li" for frame in frames) - max(0, marker.count(". ") - 1))
            piece.block.look, marker = Look(piece.block.look.lead, indent, tuple(map(id, frames))), ""
            yield piece


def _with_cells_whole(text: str) -> str:
    """The bar in a formula such as $P(A|B)$ ends no cell, where the row would otherwise have too many."""
    if "$" not in text or "|" not in text:
        return text
    lines = text.split("\n")
    for start, end in (token.map for token in markdown_parser().parse(text) if token.tag == "table" and token.map):
        for row in range(start, min(end, len(lines))):
            whole = FORMULA.sub(lambda found: re.sub(r"(?<!\\)\|", r"\\|", found[0]), lines[row])
            lines[row] = whole if len(_cells(whole)) == len(_cells(lines[start])) else lines[row]
    return "\n".join(lines)


def _cells(line: str) -> list[str]:
    return escapedSplit(line.lstrip("> \t").rstrip().removeprefix("|").removesuffix("|"))


def _pieces(tokens: list[Token], place: int, marker: str, lines: list[str]) -> Iterator[ParsedBlock]:
    token = tokens[place]
    if token.type == "definition" and token.map and not _is_a_link(token):
        yield ParsedBlock(text_block("note", " ".join(" ".join(lines[slice(*token.map)]).split())))
    elif token.type == "table_open":
        yield ParsedBlock(table_block(_rows(tokens, place, lines)))
    elif token.type == "math_block" or (token.type == "fence" and token.info.strip() == "math"):
        yield ParsedBlock(text_block("equation", formula(token.content, display=True)))
    elif token.type in ("fence", "code_block"):
        yield ParsedBlock(Block("code", token.content.rstrip()))
    elif token.type == "html_block":
        yield from _html(token.content)
    elif token.type == "heading_open":
        title = re.sub(r" ?\{[#.-][^{}]*\}$", "", " ".join(_inline(tokens[place + 1]).text.split()))
        yield ParsedBlock(text_block("heading", title), int(token.tag[1]))
    elif token.type == "paragraph_open":
        yield from map(ParsedBlock, _paragraph(_inline(tokens[place + 1]), marker))


def _paragraph(inline: _Inline, marker: str) -> Iterator[Block]:
    text, terms = inline.text, inline.terms
    term, is_entry, meaning = text.partition("\n:")  # a definition list
    if is_entry:
        text, terms = f"{term}: {meaning}", [term, *terms]
    if text:
        block = text_block("list" if marker else "prose", " ".join((marker + text).split()), terms, Look(inline.lead))
        block.purpose = "definition" if is_entry else None
        yield block
    yield from inline.figures


def _rows(tokens: list[Token], start: int, lines: list[str]) -> list[list[str]]:
    rows: list[list[str]] = []
    line = ""
    for token in map(tokens.__getitem__, range(start, len(tokens))):
        if token.type == "tr_open":
            rows.append([])
            line = lines[token.map[0]] if token.map else ""
        elif token.type == "inline":
            rows[-1].append(one_line(_inline(token).text))
        elif token.type == "tr_close" and len(rows) > 1:
            rows[-1] += map(str.strip, _cells(line)[len(rows[-1]) :])  # the parser drops those that have no heading
        elif token.type == "table_close":
            break
    return rows


def _html(markup: str) -> Iterator[ParsedBlock]:
    """Its headings open no section, since learners cite the sections of a note by their numbers."""
    from yat.extract.html.blocks import html_blocks  # few notes need the parser
    from yat.extract.html.styling import styling_of
    from yat.extract.html.tree import parse_html

    tree = parse_html(markup.encode())
    pieces = html_blocks(tree.body, styling_of(tree)) if tree.body else []
    return (ParsedBlock(block) for piece in pieces for block in (piece.block, *piece.pictures))


def _is_a_link(definition: Token) -> bool:
    """To the parser, a footnote or a glossary entry of one word looks like a link's address."""
    return not definition.meta["label"].startswith("^") and bool(_ADDRESS.search(definition.meta["url"]))


def _inline(token: Token) -> _Inline:
    text, lead, terms, figures, struck = "", "", [], [], 0
    is_pictures = all(child.type == "image" or not child.content.strip() for child in token.children or ())
    opened: list[int | None] = []  # None for the stars in 2*3*4, which stress nothing
    for child in token.children or ():
        if child.type in ("s_open", "s_close"):
            struck += child.nesting
        elif struck:  # the author has taken it back
            continue
        elif child.type in ("em_open", "strong_open"):
            is_times = child.markup[0] == "*" and re.fullmatch(r"[A-Za-z0-9)\]]", text[-1:])
            opened.append(None if is_times else len(text))
            text += child.markup * bool(is_times)
        elif child.type in ("em_close", "strong_close"):
            if (start := opened.pop()) is None:
                text += child.markup
            else:
                terms.append(" ".join(text[start:].split()))
                lead = terms[-1] if child.tag == "strong" and not start else lead
        elif child.type == "image":
            figures += [figure_block(alt)] if (alt := one_line(child.content)) and is_pictures else []
            text += "" if is_pictures else alt  # in a sentence, its description stands in for it
        else:
            words = _words(child)
            text += words.lstrip(" ") if text.endswith(" ") and child.type == "text" else words
    # Entities such as &#27; are decoded here, after the text as a whole was cleaned.
    return _Inline(clean(_TEX_COMMANDS.sub("", text)).strip(), list(map(clean, terms)), clean(lead), figures)


def _words(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak") or (token.type == "html_inline" and token.content.startswith("<br")):
        return "\n"
    if token.type == "math_inline":
        return formula(token.content, display=token.markup == "$$")
    if token.type == "html_inline":
        return "" if _FORMATTING_TAG.match(token.content) else _SCRIPT_TAGS.get(token.content.lower(), token.content)
    return token.content
