"""One source's search index. Each source has its own, so adding one leaves the others as they are."""

import json
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yat.warehouse.search.snippets import PageText

Array = NDArray[Any]

# The first two rows of `keys` are no words. Among a page's words they open a block, and a heading or stressed term.
OPENS_BLOCK, OPENS_MARK = 0, 1
IMPACT_BITS = 8  # a posting is a page, from 0, above a byte for the term's BM25 score there
_K1, _B = 1.2, 0.75  # BM25's usual settings
IMPACT_UNIT = (_K1 + 1) / ((1 << IMPACT_BITS) - 1)
_ALIGNMENT = 8


def saturated(counts: Array, relative_lengths: Array) -> Array:
    """Each repeat of a term adds less, and less still on a page that is long for its source."""
    result: Array = counts * (_K1 + 1) / (counts + _K1 * (1 - _B + _B * relative_lengths))
    return result


@dataclass(frozen=True)
class Segment:
    """An array named `starts` cuts the one before it into stretches, and ends with its length."""

    language: str
    paged: bool
    labels: list[str]  # of the pages
    titles: list[str]  # of the sections
    keys: Array  # of every token, sorted
    postings: Array
    posting_starts: Array  # by key. A stem's postings are under its first form.
    words: Array  # as rows of `keys`: those of a page in order, then its headings and stressed terms
    word_starts: Array  # by page
    texts: Array  # the bytes of each PageText's text, deflated, since a query for ten takes a third of a lookup
    text_starts: Array  # by page
    blocks: Array  # the section of each block of those texts, and whether it is prose
    block_starts: Array  # by page
    relative_lengths: Array  # by page; 0 if it is not searched

    def keys_on(self, page: int) -> Array:
        return self.keys.take(self.words[self.word_starts[page] : self.word_starts[page + 1]])

    def text_on(self, page: int) -> PageText:
        deflated = self.texts[self.text_starts[page] : self.text_starts[page + 1]]
        blocks = self.blocks[self.block_starts[page] : self.block_starts[page + 1]]
        return PageText(zlib.decompress(deflated.data).decode(), blocks.tolist())

    def pack(self) -> bytes:
        """A line of JSON, then the arrays that it describes."""
        arrays = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        others = {name: value for name, value in vars(self).items() if name not in arrays}
        header = json.dumps([others, {name: (value.dtype.str, value.shape) for name, value in arrays.items()}])
        parts = [f"{header}\n".encode(), *(value.tobytes() for value in arrays.values())]
        return b"".join(part.ljust(_aligned(len(part))) for part in parts)

    @classmethod
    def unpack(cls, packed: bytearray) -> "Segment":
        offset = packed.index(b"\n") + 1
        fields, arrays = json.loads(packed[:offset])
        for name, (kind, shape) in arrays.items():
            fields[name] = np.ndarray(shape, kind, packed, _aligned(offset))
            offset = _aligned(offset) + fields[name].nbytes
        return cls(**fields)


def _aligned(offset: int) -> int:
    return offset + -offset % _ALIGNMENT
