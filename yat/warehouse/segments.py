"""One source's search index. Each source has its own, so adding one leaves the others as they are."""

from array import array
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yat.reading.document import Document, Page
from yat.reading.languages import COMPOUNDING, guess_language
from yat.reading.roles import split_number
from yat.reading.search_tokens import FORM_BITS, cut, fold, key_of, parts_of, plain_words

Array = NDArray[Any]

# The first two rows of `keys` are no words. In a page's word order they open a block, and a heading or stressed term.
OPENS_BLOCK, OPENS_MARK = 0, 1
_SEARCHED = ("body", "licence")  # contents and index pages name everything and teach nothing
_SAMPLE_PAGES, _SAMPLE_CHARS = 40, 2000  # enough to tell the language
_EXTRA = 1 << 31  # flags a token that has no place in the word order


@dataclass(frozen=True)
class Segment:
    language: str
    keys: Array  # of every token, sorted
    starts: Array  # where each key's postings start, and the last one's end. A stem's are under its first form.
    pages: Array  # of each posting, from 0
    counts: Array  # of each posting
    lengths: Array  # of each page, in words

    def pack(self) -> bytes:
        sizes = np.array([len(self.keys), len(self.pages), len(self.lengths)], "<u8")
        return b"".join(
            part.tobytes() for part in (sizes, self.keys, self.starts, self.lengths, self.pages, self.counts)
        )

    @classmethod
    def unpack(cls, language: str, packed: bytes) -> "Segment":
        key_count, postings, page_count = np.frombuffer(packed, "<u8", 3).tolist()
        shapes = [("<u8", 3), ("<u8", key_count), ("<u4", key_count + 1), ("<u4", page_count)]
        parts, offset = [], 0
        for kind, size in [*shapes, (_fitting(page_count), postings), ("u1", postings)]:
            parts.append(np.frombuffer(packed, kind, size, offset))
            offset += parts[-1].nbytes
        _, keys, starts, lengths, pages, counts = parts
        return cls(language, keys, starts, pages, counts, lengths)

    def keys_in(self, word_order: bytes) -> Array:
        return self.keys.take(np.frombuffer(word_order, _fitting(len(self.keys))))


def _fitting(count: int) -> str:
    return "<u2" if count <= 1 << 16 else "<u4"


class _Numbering(dict[str, bytes]):
    """The numbers of the tokens in a chunk of text. A book repeats its chunks, so each is cut only once."""

    def __init__(self, compound_parts: Collection[str]) -> None:
        self.tokens: dict[str, int] = defaultdict(count(OPENS_MARK + 1).__next__)
        self._compound_parts = compound_parts

    def __missing__(self, chunk: str) -> bytes:
        words, extras = cut(chunk)
        if self._compound_parts or "_" in chunk:
            extras += [part for word in words for part in parts_of(word, self._compound_parts)]
        numbers = [self.tokens[word] for word in words] + [self.tokens[extra] | _EXTRA for extra in extras]
        self[chunk] = packed = array("I", numbers).tobytes()
        return packed

    def of_page(self, page: Page) -> bytes:
        if page.role not in _SEARCHED:
            return b""
        spans = [(OPENS_BLOCK, block.text) for block in page.blocks]
        spans += [(OPENS_MARK, split_number(block.text)[1]) for block in page.blocks if block.kind == "heading"]
        spans += [(OPENS_MARK, term) for block in page.blocks for term in block.terms]
        pieces = []
        for opener, text in spans:
            pieces.append(array("I", [opener]).tobytes())
            pieces += map(self.__getitem__, fold(text).split())
        return b"".join(pieces)


def build_segment(document: Document) -> tuple[Segment, list[bytes]]:
    """Also each page's word order: its words as rows of `keys`, then its headings and stressed terms."""
    sample = document.pages[:: max(1, len(document.pages) // _SAMPLE_PAGES)]
    language = guess_language(word for page in sample for word in plain_words(fold(page.text[:_SAMPLE_CHARS])))
    compounded = document.pages if language in COMPOUNDING else []
    numbering = _Numbering({word for page in compounded for word in plain_words(fold(page.text))})
    numbered = [np.frombuffer(numbering.of_page(page), np.uint32) for page in document.pages]

    token_keys = [OPENS_BLOCK, OPENS_MARK, *(key_of(token, language) for token in numbering.tokens)]
    keys, rows = np.unique(np.array(token_keys, "<u8"), return_inverse=True)
    rows = rows.astype(_fitting(len(keys)))
    word_orders = [rows[numbers[numbers < _EXTRA]] for numbers in numbered]
    lengths = np.array([np.count_nonzero(order > OPENS_MARK) for order in word_orders], "<u4")

    stem_rows = np.searchsorted(keys, keys >> FORM_BITS << FORM_BITS)[rows]
    page_count = len(document.pages)
    occurrences = stem_rows[np.concatenate(numbered) & (_EXTRA - 1)] * page_count
    occurrences += np.repeat(np.arange(page_count, dtype=np.uint32), [len(numbers) for numbers in numbered])
    postings, counts = np.unique(occurrences[occurrences >= page_count], return_counts=True)  # row 0 is the openers
    starts = np.searchsorted(postings, np.arange(len(keys) + 1) * page_count).astype("<u4")
    pages = (postings % page_count).astype(_fitting(page_count))
    segment = Segment(language, keys, starts, pages, counts.clip(max=255).astype("u1"), lengths)
    return segment, [order.tobytes() for order in word_orders]
