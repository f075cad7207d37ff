"""Gives one of yat's pages of an EPUB in the book's own markup, and the pictures, styles and fonts that it needs."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from html import escape
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from yat.errors import YatError
from yat.extract.document import Page
from yat.extract.documents.archive import open_archive
from yat.extract.epub.bounds import Position, bounds_of
from yat.extract.epub.markup import FIRST_MARK, OWN_STYLES, BookMarkup, Token, read_markup
from yat.extract.html.safe_markup import safe_markup
from yat.extract.html.tree import parse_html
from yat.extract.matching import cited_spans
from yat.extract.maths.mathml_core import core_mathml

_MEDIA_TYPES = {
    **{f".{name}": f"image/{name}" for name in ("avif", "bmp", "gif", "jpeg", "png", "webp")},
    **{f".{name}": f"font/{name}" for name in ("otf", "ttf", "woff", "woff2")},
    ".jpg": "image/jpeg",
    ".svg": "image/svg+xml",
    ".css": "text/css",
}
_MARKUP = (".xhtml", ".html", ".htm", ".xml")
_LANGUAGE = re.compile(r"[A-Za-z]{2,8}(?:-[A-Za-z0-9]{1,8})*")
_FORMULA = "\ufffc"  # stands for one that has no letters

_book = lru_cache(maxsize=3)(read_markup)


class EpubPage(NamedTuple):
    body: str
    style_sheets: list[str]
    language: str  # empty if the book does not say


def page_html(
    path: Path, page: Page, following: Page | None, cited: Sequence[str], address_of: Callable[[str], str]
) -> EpubPage | None:
    """None if the page is not found. The cited words are in <mark>, the first with the id "cited"."""
    book = _book(path)
    if not (bounds := bounds_of(book, page, following)):
        return None
    start, end = _trimmed(book, *bounds)

    def picture_at(name: str) -> str | None:
        return address_of(name) if name in book.members and _media_type(name).startswith("image/") else None

    body = safe_markup("".join(_marked(_cut(book, start, end), cited)), picture_at)
    first = max(place for place, file in enumerate(book.files) if file.start <= start.token)
    files = [file for file in book.files[first:] if file.start <= end.token]
    sheets = dict.fromkeys(name for file in files for name in file.style_sheets if _media_type(name) == "text/css")
    language = files[0].language if _LANGUAGE.fullmatch(files[0].language) else ""
    return EpubPage(body, [address_of(name) for name in sheets], language)


def member_of(path: Path, name: str) -> tuple[bytes, str]:
    """A picture, style sheet or font, and its media type. An SVG picture may hold a script."""
    media_type, file = _media_type(name), name.removesuffix(OWN_STYLES)
    with open_archive(path) as archive:
        if media_type and name in archive.names:
            return archive.read(name), media_type
        if file != name and file in archive.names and file.lower().endswith(_MARKUP):
            styles = parse_html(archive.read(file), declared_charset=True, xhtml=True).css("style:not([media=print])")
            return re.sub(r"<!\[CDATA\[|\]\]>", "", "\n".join(style.text() for style in styles)).encode(), media_type
    raise YatError(f"The book has no picture, style sheet or font named {name!r}.")


def _media_type(name: str) -> str:
    return _MEDIA_TYPES.get(PurePosixPath(name).suffix.lower(), "")


def _trimmed(book: BookMarkup, start: Position, end: Position) -> tuple[Position, Position]:
    """From the first token that shows to the last, so that no empty box or bullet is left of a neighbour."""
    first, last = start.token, end.token
    while first < last and not book.tokens[first].shows:
        first += 1
    if not book.tokens[last].markup[: end.character].strip():
        last -= 1
        while last > first and not book.tokens[last].shows:
            last -= 1
        end = Position(last, len(book.tokens[last].markup))
    return start if first == start.token else Position(first), end


def _cut(book: BookMarkup, start: Position, end: Position) -> list[Token]:
    """With the tags that enclose them. Those that are left open are closed when the markup is made safe."""
    tokens = book.tokens[start.token : end.token + 1]
    for place, part in ((-1, slice(end.character)), (0, slice(start.character, None))):
        if tokens[place].kind == "text":
            tokens[place] = tokens[place]._replace(markup=tokens[place].markup[part])
    while tokens[0].parent >= 0:
        tokens.insert(0, book.tokens[tokens[0].parent])
    return tokens


def _marked(tokens: list[Token], cited: Sequence[str]) -> Iterator[str]:
    texts = list(map(_text, tokens))
    spans, opening, end = cited_spans("".join(texts), cited), f'<mark id="{FIRST_MARK}">', 0
    for place, (token, text) in enumerate(zip(tokens, texts, strict=True)):
        start, end = end, end + len(text)
        inside = [(max(left - start, 0), right - start) for left, right in spans if left < end and right > start]
        if token.kind == "formula":
            formula = _formula(token)
            # An inline mark would colour only the height of a line, and nothing of a formula that stands apart.
            display = "block" if ' display="block"' in formula else "inline-block"
            yield f'{opening[:-1]} style="display:{display}">{formula}</mark>' if inside else formula
        elif token.kind == "text":
            # A mark around the space between two rows or items would be out of place.
            is_gap = not token.shows and any(other.parts_blocks for other in tokens[place - 1 : place + 2])
            inside, done = inside if text == token.markup and not is_gap else [], 0
            for left, right in inside:
                yield f"{escape(text[done:left])}{opening}{escape(text[left:right])}</mark>"
                opening, done = "<mark>", right
            yield escape(token.markup[done:])
        else:
            yield token.markup
            continue
        opening = "<mark>" if inside else opening


def _text(token: Token) -> str:
    """What a citation is looked for in."""
    if token.kind == "formula":
        return token.letters or _FORMULA
    if token.kind == "text":
        return token.markup if token.letters or not any(map(str.isalnum, token.markup)) else ""
    return " " if token.parts_blocks or token.kind == "empty" else ""


def _formula(token: Token) -> str:
    body = parse_html(token.markup.encode()).body
    return core_mathml(body.child) if body and body.child else ""
