"""Turns the tokens of a paragraph into the lines that a reader sees, each with its terms, links and pictures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it.token import Token

from yat.extract.blocks import figure_block
from yat.extract.document import Block
from yat.extract.maths.marks import ENDS_SCRIPT, LOWERS, RAISES, formula
from yat.extract.notes import links
from yat.text.cleaning import clean, one_line
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, ends_sentence, sentences

_TEX_COMMANDS = regex(
    r"^(?:\\(?:index|label|newpage|clearpage)\b(?:\{(?:[^{}\n]|\{[^{}\n]*\})*\})?[ \t]*)+", re.MULTILINE
)
_HTML_TAG = regex(r"<(/?)([A-Za-z]+)\b")
_FORMATTING = ("a", "b", "i", "em", "strong", "span", "kbd", "code", "img", "u", "mark", "font", "small", "center")
_STRUCK = ("del", "s", "strike")
_SCRIPTS = {"<sup>": RAISES, "<sub>": LOWERS, "</sup>": ENDS_SCRIPT, "</sub>": ENDS_SCRIPT}
_QUERY = regex(r"\$= ?(?:dv\.|await )|= ?(?:this\.|\[\[|(?:date|choice|link|length)\()")  # Dataview's, between ticks
_ENTRY = regex(r"[^.:!?]{1,60}?(?:: |：| [-–—=] | -> | → )")  # "Term: meaning"
_LEADS_ON = regex(r" (?:an?|the|of|and|or|by|to|in|as|is|are|with|from|that)$")
_SMALL_WORD = regex(r"[a-z][a-z'’]*[ ,:]")
_NARROWEST_MARGIN, _WIDEST_MARGIN = 60, 120  # of a text that is wrapped by hand
_FEWEST_WORDS = 4  # of a line that says what its term is


@dataclass
class Line:
    text: str = ""  # in which formulas are marked
    lead: str = ""  # the words in bold that open it
    terms: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # to other notes
    linked: int = 0  # characters of its text that are links
    colons: list[tuple[int, int]] = field(default_factory=list)  # where `::` or `:::` stands outside code
    tags: list[str] = field(default_factory=list)
    defines: str = ""  # the term, in a definition list
    anchor: str = ""  # the id that ends its paragraph
    figures: list[tuple[int, Block]] = field(default_factory=list)  # and embedded notes; each with its place
    footnotes: list[str] = field(default_factory=list)


def shown(text: str) -> str:
    """Entities such as &#27; are decoded by the parser, after the text as a whole was cleaned."""
    return " ".join(clean(_TEX_COMMANDS.sub("", text).replace("\n", " ")).split())


def lines_of(inline: Token) -> list[Line]:
    reader, tokens = _LineReader(), list(_unstruck(inline.children or ()))
    words = {place for place, token in enumerate(tokens) if token.type not in ("image", "embed") and _says(token)}
    ahead = [False] * (len(tokens) + 1)  # whether the line has words from this token on
    for place in reversed(range(len(tokens))):
        ahead[place] = not _is_break(tokens[place]) and (place in words or ahead[place + 1])
    for place, token in enumerate(tokens):
        ends_front = token.type == "embed" and any(
            one.type == "colons" for one in [one for one in tokens[place + 1 : place + 3] if _says(one)][:1]
        )
        reader.read(token, ends_line=ends_front or not ahead[place + 1])
    return reader.lines


def whole_line(lines: Sequence[Line]) -> Line:
    """The first, with the others added to it."""
    first = lines[0]
    term, is_entry, meaning = "\n".join(line.text for line in lines).partition("\n:")
    first.text, first.defines = (f"{term}: {meaning}", shown(term)) if is_entry else (term, "")
    for line in lines[1:]:
        first.terms += line.terms
        first.links += line.links
        first.linked += line.linked
        first.tags += line.tags
        first.figures += line.figures
        first.footnotes += line.footnotes
    return first


def paragraphs_of(lines: Sequence[Line]) -> Iterator[Line]:
    """Joins the lines that were only wrapped. Note apps show each line by itself, and students write that way."""
    margin = max(_NARROWEST_MARGIN, *(len(line.text) for line in lines))
    start = 0
    for place, (line, following) in enumerate(pairwise(lines), start=1):
        if _stands_apart(line, following, margin):
            yield whole_line(lines[start:place])
            start = place
    yield whole_line(lines[start:])


def _stands_apart(line: Line, following: Line, margin: int) -> bool:
    text, after = line.text.strip(), following.text.strip()
    if not text or not after:
        return True
    if text.endswith((",", "，", "、")) or _LEADS_ON.search(text[-6:]) or after[0] == ":":
        return False
    is_entry = bool(_ENTRY.match(after))
    if ends_sentence(text):
        is_listed = is_entry and bool(_ENTRY.match(text) or text[-1] == ":")
        return bool(following.lead) or is_listed or _is_jotted_after(text, after)
    had_room = margin > _WIDEST_MARGIN or len(text) + len(after.partition(" ")[0]) < 0.8 * margin
    if is_entry and _ENTRY.match(text):
        return True
    goes_on = after.partition(" ")[0] in STOP_WORDS or ends_sentence(after)
    is_aside = not goes_on and (had_room or margin == _NARROWEST_MARGIN) and len(text.split()) > _FEWEST_WORDS
    if (line.lead or _ENTRY.match(text)) and (is_aside or following.lead[:1].isupper()):
        return True
    return line.lead == text or (had_room and (is_entry or bool(following.lead) or not after[0].islower()))


def _is_jotted_after(text: str, after: str) -> bool:
    """A line with no capital would pass for more of the sentence before it. It is that after "e.g." or a quotation."""
    is_over = text[-1] in ".!?" and not text.endswith(("...", " al.")) and len(sentences(f"{text[-20:]} A")) > 1
    return is_over and bool(_SMALL_WORD.match(after))


def _says(token: Token) -> bool:
    return token.type != "tag" and bool(token.content.strip())


def _is_break(token: Token) -> bool:
    return token.type in ("softbreak", "hardbreak") or (token.type == "html_inline" and token.content[:3] == "<br")


def _unstruck(tokens: Sequence[Token]) -> Iterator[Token]:
    """The author has taken the rest back. A tag that is never closed, such as <s> in a text on XML, strikes nothing."""
    struck = 0
    closed = {token.content.lower()[2:-1] for token in tokens if token.type == "html_inline"}
    for token in tokens:
        tag = _HTML_TAG.match(token.content.lower()) if token.type == "html_inline" else None
        if token.tag == "s":
            struck += token.nesting
        elif tag and tag[2] in _STRUCK and tag[2] in closed:
            struck = max(0, struck + (-1 if tag[1] else 1))
        elif struck <= 0:
            yield token


def _embedded_note(inside: str) -> Block | None:
    """It is a box of its own, whose name is no part of the sentence before it. Its text is taught in its own note."""
    target, words = links.of_wikilink(inside)
    address = one_line(inside.replace("\\|", "|").partition("|")[0])
    if target.kind == "picture":
        return None
    if target.kind != "note" and not address.startswith("#"):  # an attachment, which shows no words
        return Block("prose", "", purpose="furniture", embed=address)
    linked = (one_line(target.path),) * bool(target.path)
    return Block("prose", shown(words) or links.UNNAMED_EMBED, purpose="furniture", links=linked, embed=address)


class _LineReader:
    def __init__(self) -> None:
        self.lines = [Line()]
        self._opened: list[int | None] = []  # where each span starts; None for the stars in 2*3*4, which stress nothing
        self._addresses: list[str] = []

    def read(self, token: Token, *, ends_line: bool) -> None:
        line = self.lines[-1]
        if token.type == "text":
            line.text += token.content.lstrip(" ") if line.text[-1:] in ("", " ") else token.content
        elif token.nesting > 0:
            self._open(token, line)
        elif token.nesting < 0:
            self._close(token, line)
        elif _is_break(token) and self._opened:
            line.text += " "
        elif _is_break(token):
            self.lines.append(Line())
        elif token.type == "embed" and ends_line and (embedded := _embedded_note(token.content)):
            line.figures.append((len(line.text), embedded))
            line.links += embedded.links
        elif token.type == "anchor":
            line.anchor = token.markup
        elif token.type in ("wikilink", "embed", "image"):
            self._link(token, line, is_alone=ends_line and not line.text.strip())
        elif token.type == "tag":
            self._tag(token, line, ends_line=ends_line)
        elif token.type == "colons":
            line.colons.append((len(line.text), len(line.text) + len(token.content)))
            line.text += token.content
        else:
            line.text += self._words(token, line)

    def _open(self, token: Token, line: Line) -> None:
        is_times = token.markup[:1] == "*" and re.fullmatch(r"[A-Za-z0-9)\]]", line.text[-1:])
        self._opened.append(None if is_times else len(line.text))
        line.text += token.markup * bool(is_times)
        if token.type == "link_open":
            self._addresses.append(str(token.attrs["href"]))

    def _close(self, token: Token, line: Line) -> None:
        if not self._opened:  # it opened in struck-out text
            return
        if (start := self._opened.pop()) is None:
            line.text += token.markup
            return
        words = shown(line.text[start:])
        if token.type == "link_close" and self._addresses:
            self._note_target(links.of_address(self._addresses.pop()), line, start, "")
        elif token.type == "footnote_close":
            line.text = line.text[:start].rstrip()
            line.colons = [found for found in line.colons if found[0] < start]
            line.footnotes.append(words)
        elif words:
            line.terms += dict.fromkeys([words, re.sub(r" \([A-Z]{2,8}\)$", "", words)])  # without its initials too
            line.lead = words if token.tag == "strong" and not start else line.lead

    def _link(self, token: Token, line: Line, *, is_alone: bool) -> None:
        if token.type == "image":
            target, words = links.of_address(str(token.attrs["src"])), links.description(one_line(token.content))
        else:
            target, words = links.of_wikilink(token.content)
        start, is_picture = len(line.text), token.type == "image" or target.kind == "picture"
        if is_picture and is_alone and words and target.kind == "other":
            line.figures.append((start, figure_block(words)))
        elif not ((is_picture and is_alone) or (token.type == "embed" and target.kind == "other")):
            line.text += words  # in a sentence, a picture's description stands in for it
        self._note_target(target, line, start, words * is_alone)

    def _note_target(self, target: links.Target, line: Line, start: int, alt: str) -> None:
        line.linked += len(line.text) - start
        if target.kind == "picture":
            line.figures.append((start, figure_block(alt, [one_line(target.path)])))
        elif target.kind == "note":
            line.links.append(one_line(target.path))

    def _tag(self, token: Token, line: Line, *, ends_line: bool) -> None:
        """One that is a word of a sentence stays."""
        line.tags.append(token.content[1:].lower())
        if line.text.strip() and (not ends_line or _LEADS_ON.search(line.text[-7:].rstrip())):
            line.text += token.content

    def _words(self, token: Token, line: Line) -> str:
        if token.type == "math_inline":
            return formula(token.content, display=token.markup == "$$")
        if token.type == "code_inline":
            return "" if _QUERY.match(token.content) else token.content
        if token.type != "html_inline":
            return token.content
        tag = _HTML_TAG.match(token.content)
        if tag and tag[2] == "img" and (source := re.search(r"\bsrc=[\"']([^\"']+)", token.content)):
            self._note_target(links.of_address(source[1]), line, len(line.text), "")
        is_markup = token.content.startswith("<!--") or (tag and tag[2] in _FORMATTING)
        return "" if is_markup else _SCRIPTS.get(token.content.lower(), token.content)
