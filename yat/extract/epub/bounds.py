"""Finds where one of yat's pages starts and ends in an EPUB's markup."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from yat.extract.document import Block, Page
from yat.extract.epub.markup import BookMarkup, picture_letters
from yat.extract.matching import Match, Word, align, places_of_letters, share_found, with_punctuation, words_of

_FOUND = 0.8  # of a page's letters
_CONTEXT = 60  # words of the next page, which tell apart two pages that read alike


class Position(NamedTuple):
    token: int
    character: int = 0  # of a text


def bounds_of(book: BookMarkup, page: Page, following: Page | None) -> tuple[Position, Position] | None:
    words, owners = _words(page.blocks)
    next_words, next_owners = _words(following.blocks if following else [])
    matches = align(words + next_words[:_CONTEXT], book.letters)
    own = [match for match in matches if match.word < len(words)]
    if share_found(words, own) < _FOUND:
        return None
    start, last = _start(book, own[0], owners), own[-1]
    end = _block_edge(book, _position(book, last.end - 1).token, 1, len(page.blocks) - 1 - owners[last.word])
    if ahead := matches[len(own) :]:
        limit = _start(book, ahead[0]._replace(word=ahead[0].word - len(words)), next_owners)
        # Words that are on neither page might be answers that the caller has taken out.
        if limit < end or not any(token.letters and token.kind == "text" for token in book.tokens[end[0] : limit[0]]):
            end = limit
    return (start, end) if start < end else None


def _words(blocks: Sequence[Block]) -> tuple[list[Word], list[int]]:
    """With the place of each word's block."""
    words, owners = list[Word](), list[int]()
    for place, block in enumerate(blocks):
        pictures = [Word(picture_letters(name), False) for name in block.images if block.kind == "figure"]
        words += pictures + words_of(block.text)
        owners += [place] * (len(words) - len(owners))
    return words, owners


def _position(book: BookMarkup, letter: int) -> Position:
    place = bisect_right(book.offsets, letter) - 1
    token = book.tokens[place]
    return Position(place, places_of_letters(token.markup)[letter - book.offsets[place]] if token.kind == "text" else 0)


def _start(book: BookMarkup, first: Match, owners: list[int]) -> Position:
    place, character = _position(book, first.start)
    edge = _block_edge(book, place, -1, owners[first.word])
    if first.word or book.offsets[edge.token] == first.start:
        return edge
    # A printed page may start in the middle of a paragraph.
    return Position(place, with_punctuation(book.tokens[place].markup, character, character)[0])


def _block_edge(book: BookMarkup, place: int, step: int, further: int) -> Position:
    """The start or the end of the block that holds a token, or of the one so many blocks further that way."""
    is_inside = True
    while 0 <= place + step < len(book.tokens):
        place += step
        token = book.tokens[place]
        if is_inside and token.parts_blocks:
            if not further:
                break
            further, is_inside = further - 1, False
        is_inside = is_inside or token.shows
    return Position(place)
