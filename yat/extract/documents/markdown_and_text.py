"""Reads Markdown and plain text: into pages at form feeds, else sections at headings, else parts of one size."""

import re
from collections.abc import Iterator
from itertools import chain

from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from yat.errors import YatError
from yat.extract.assembly import PART_CHARS, ParsedBlock, assemble, check_part_count, cut_prose, table_block
from yat.extract.document import Block, Document
from yat.extract.roles import is_part, split_number
from yat.text.cleaning import clean
from yat.text.markdown import MAX_LIST_LEVELS, is_cut_short, markdown_parser
from yat.text.tokens import ends_sentence

# Every line must look like YAML, since a text may as well open with a rule and have another further down.
_FRONT_MATTER = re.compile(
    r"\A---[ \t]*\n\w[\w -]*:.*\n(?:(?:[\w\"'][^:\n]{0,60}:(?:[ \t].*)?|[ \t].*|-(?: .*)?|(?<!\n\n)#.*|[\]}]|)\n)*?"
    r"(?:---|\.\.\.)[ \t]*\n"
)
_TEX_COMMANDS = re.compile(
    r"^(?:\\(?:index|label|newpage|clearpage)\b(?:\{(?:[^{}\n]|\{[^{}\n]*\})*\})?[ \t]*)+", re.MULTILINE
)
_ADDRESS = re.compile(r"[/:#]|\.\w")
_UNDERLINED = re.compile(r"([^\n]{1,80})\n(?:(={3,})|-{3,})[ \t]*(?:\n|$)")
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s")
_HTML = re.compile(r"<!--.*?-->|</?[a-zA-Z][^<>]*>", re.DOTALL)
_FORMATTING_TAG = re.compile(r"<!--|</?(?:a|b|i|em|strong|br|span|sub|sup|kbd|code|img|u|mark)\b")


def read_text(text: str, *, markdown: bool) -> Document:
    check_part_count(max(text.count("\f"), text.count("\n#")))  # before the slow work of parsing
    sheets = re.sub(r"\r\n?", "\n", text).split("\f")
    if len(sheets) > 1 and not sheets[-1].strip():
        sheets.pop()  # a form feed ends a page, so the last one opens none
    parse = markdown_blocks if markdown else _plain
    parsed = [[piece for piece in parse(clean(sheet)) if piece.block.text.strip()] for sheet in sheets]
    paged = "\f" in text
    return assemble(parsed if paged else _unpaged(parsed[0]), paged=paged)


def _unpaged(pieces: list[ParsedBlock]) -> list[list[ParsedBlock]]:
    """A section stays whole however long it is, because learners' records cite these numbers."""
    has_headings = any(piece.level for piece in pieces)
    parts: list[list[ParsedBlock]] = []
    size = 0
    for piece in pieces if has_headings else chain.from_iterable(map(_cut, pieces)):
        if not parts or piece.level or (not has_headings and size + len(piece.block.text) > PART_CHARS):
            parts.append([])
            size = 0
        parts[-1].append(piece)
        size += len(piece.block.text)
    return parts


def _cut(piece: ParsedBlock) -> list[ParsedBlock]:
    block = piece.block
    if block.kind != "prose":
        return [piece]
    return [ParsedBlock(Block("prose", text, block.terms)) for text in cut_prose(block.text)]


def markdown_blocks(text: str) -> Iterator[ParsedBlock]:
    text = _FRONT_MATTER.sub("", text)
    tokens, lines = markdown_parser(inline_definitions=True).parse(text), re.split(r"\r\n?|\n", text)
    if is_cut_short(tokens):
        raise YatError(f"its lists or quotations are nested over the limit of {MAX_LIST_LEVELS} levels. Flatten them.")
    bullet = row_line = ""
    rows: list[list[str]] = []
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "list_item_open":
            bullet = f"{token.info}. " if token.info else "• "
        elif token.type == "tr_open":
            rows.append([])
            row_line = lines[token.map[0]] if token.map else ""
        elif token.type == "tr_close" and len(rows) > 1:
            rows[-1] += _cells_in(row_line)[len(rows[-1]) :]  # the parser drops those that have no heading
        elif token.type == "definition" and token.map and not _is_a_link(token):
            yield ParsedBlock(Block("other", " ".join(" ".join(lines[slice(*token.map)]).split())))
        elif token.type == "table_close":
            yield ParsedBlock(table_block(rows))
            rows = []
        elif token.type in ("fence", "code_block"):
            yield ParsedBlock(Block("code", token.content.rstrip()))
        elif token.type == "html_block":
            yield ParsedBlock(Block("other", _HTML.sub("", token.content).strip()))
        elif token.type == "inline" and previous:
            inline, terms = _inline(token)
            if rows:
                rows[-1].append(inline)
            elif previous.type == "heading_open":
                title = re.sub(r" ?\{[#.-][^{}]*\}$", "", " ".join(inline.split()))
                yield ParsedBlock(Block("heading", title), int(previous.tag[1]))
            else:
                term, is_entry, meaning = inline.partition("\n:")  # a definition list
                if is_entry:
                    inline, terms = f"{term}: {meaning}", (term, *terms)
                yield ParsedBlock(Block("prose", " ".join((bullet + inline).split()) if inline else "", terms))
                bullet = ""


def _cells_in(row: str) -> list[str]:
    return [cell.strip() for cell in escapedSplit(row.lstrip("> \t").rstrip().removeprefix("|").removesuffix("|"))]


def _is_a_link(definition: Token) -> bool:
    """To the parser, a footnote or a glossary entry of one word looks like a link's address."""
    return not definition.meta["label"].startswith("^") and bool(_ADDRESS.search(definition.meta["url"]))


def _inline(token: Token) -> tuple[str, tuple[str, ...]]:
    text, terms, opened, struck = "", [], [], 0
    for child in token.children or ():
        if child.type in ("s_open", "s_close"):
            struck += child.nesting
        elif struck:  # the author has taken it back
            continue
        elif child.type in ("em_open", "strong_open"):
            opened.append(len(text))
        elif child.type in ("em_close", "strong_close"):
            terms.append(" ".join(text[opened.pop() :].split()))
        elif child.type in ("softbreak", "hardbreak"):
            text += "\n"
        elif child.type != "html_inline" or not _FORMATTING_TAG.match(child.content):
            text += child.content.lstrip(" ") if text.endswith(" ") and child.type == "text" else child.content
    # Entities such as &#27; are decoded here, after the text as a whole was cleaned.
    return clean(_TEX_COMMANDS.sub("", text)).strip(), tuple(map(clean, terms))


def _plain(text: str) -> Iterator[ParsedBlock]:
    for chunk in re.split(r"\n\s*\n", text):
        chunk = chunk.strip("\n").rstrip()
        if underlined := _UNDERLINED.match(chunk):
            yield ParsedBlock(Block("heading", underlined[1].strip()), 1 if underlined[2] else 2)
            chunk = chunk[underlined.end() :]
        lines = [line.rstrip() for line in chunk.split("\n")]
        if level := _heading_level(lines[0].strip(), alone=len(lines) == 1):
            yield ParsedBlock(Block("heading", lines.pop(0).strip().lstrip("# ")), level)
        if len(lines) > 1 and all(line.startswith(("    ", "\t")) for line in lines):
            yield ParsedBlock(Block("code", "\n".join(lines)))
        elif lines:
            yield from (ParsedBlock(Block("prose", paragraph)) for paragraph in _paragraphs(lines))


def _heading_level(line: str, *, alone: bool) -> int:
    if hashes := re.match(r"#{1,6}(?= \w)", line):
        return hashes.end() if alone else 0
    if not line or len(line) > 80 or line.endswith((",", ";", ":")) or ". ." in line or "..." in line:
        return 0
    number, rest = split_number(line)
    if (number and not line.startswith(number)) or is_part(line):  # "Chapter 3"
        return 1 if not rest[:1].islower() and (alone or not rest.endswith(".")) else 0
    if not alone or line.endswith((".", "!", '"', "”")):
        return 0
    if number:
        return number.count(".") + 1 if rest[:1].isupper() else 0
    return 1 if line.isupper() and re.fullmatch(r"[^\W\d][\w ,'’&?-]{3,}", line) else 0


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """Joins wrapped lines. A line that stops short of the margin, or was never wrapped, ends its paragraph."""
    margin = max(60, *map(len, lines))
    pieces: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        broken_word = re.search(r"[^\W\d]-$", line[-2:]) and following.strip()[:1].islower()
        pieces.append(line.strip() + ("" if broken_word else " "))
        had_room = len(line) + 1 + len(following.strip().partition(" ")[0]) < 0.8 * margin
        is_entry = re.match(r"[^.:]{1,40}: ", following) and following[0] != " "
        next_starts = not following or _BULLET.match(following) or (had_room and is_entry)
        if next_starts or (ends_sentence(line) and (had_room or is_entry or margin > 160)):
            yield "".join(pieces).strip()
            pieces = []
