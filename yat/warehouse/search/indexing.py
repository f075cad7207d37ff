"""Builds a source's search index."""

import zlib
from array import array
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count

import numpy as np

from yat.extract.document import Document, Page
from yat.extract.roles import split_number
from yat.text.formulas.readable import readable
from yat.text.languages import COMPOUNDING, guess_language
from yat.warehouse.search.segments import (
    IMPACT_BITS,
    IMPACT_UNIT,
    OPENS_BLOCK,
    OPENS_MARK,
    Array,
    Segment,
    saturated,
)
from yat.warehouse.search.snippets import PageText, plain_text
from yat.warehouse.search.tokens import FORM_BITS, cut, fold, key_of, parts_of, plain_words

_SEARCHED = ("body", "licence")  # contents and index pages name everything and teach nothing
_SAMPLE_PAGES, _SAMPLE_CHARS = 40, 2000  # enough to tell the language
_EXTRA = 1 << 31  # flags a token that has no place in the word order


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

    def of_page(self, page: Page, shown: PageText) -> bytes:
        if page.role not in _SEARCHED:
            return b""
        blocks = page.without_answers().blocks
        spans = [(OPENS_BLOCK, text) for text in shown.block_texts()]
        spans += [(OPENS_BLOCK, block.alt) for block in blocks if block.alt and not block.text.startswith("[Figure")]
        spans += [(OPENS_MARK, split_number(plain_text(block))[1]) for block in blocks if block.kind == "heading"]
        spans += [(OPENS_MARK, readable(term)) for block in blocks for term in block.terms]
        pieces = []
        for opener, text in spans:
            pieces.append(array("I", [opener]).tobytes())
            pieces += map(self.__getitem__, fold(text).split())
        return b"".join(pieces)


def build_segment(document: Document) -> Segment:
    pages = document.pages
    language = _language_of([page for page in pages if page.role in _SEARCHED])
    compounded = pages if language in COMPOUNDING else []
    numbering = _Numbering({word for page in compounded for word in plain_words(fold(page.text))})
    texts = [PageText.of(page) if page.role in _SEARCHED else PageText("", []) for page in pages]
    numbered = [np.frombuffer(found, np.uint32) for found in map(numbering.of_page, pages, texts)]

    token_keys = [OPENS_BLOCK, OPENS_MARK, *(key_of(token, language) for token in numbering.tokens)]
    keys, rows = np.unique(np.array(token_keys, np.uint64), return_inverse=True)
    rows = rows.astype(np.min_scalar_type(len(keys)))
    words = [rows[numbers[numbers < _EXTRA]] for numbers in numbered]
    lengths = np.array([len(on_page) for on_page in words])
    relative_lengths = (lengths * np.count_nonzero(lengths) / max(1, lengths.sum())).astype(np.float32)
    stem_rows = np.searchsorted(keys, keys >> FORM_BITS << FORM_BITS)[rows]
    postings, posting_rows = _invert(numbered, stem_rows, relative_lengths)
    deflated = [zlib.compress(shown.text.encode(), zlib.Z_BEST_SPEED) for shown in texts]
    return Segment(
        language=language,
        paged=document.paged,
        labels=[page.label for page in pages],
        titles=[section.title for section in document.sections],
        keys=keys,
        postings=postings,
        posting_starts=np.searchsorted(posting_rows, np.arange(len(keys) + 1)).astype(np.uint32),
        words=np.concatenate(words),
        word_starts=np.cumsum([0, *lengths]),
        texts=np.frombuffer(b"".join(deflated), np.uint8),
        text_starts=np.cumsum([0, *map(len, deflated)]),
        blocks=np.array([block for shown in texts for block in shown.blocks], np.int32),
        block_starts=np.cumsum([0, *(len(shown.blocks) for shown in texts)]),
        relative_lengths=relative_lengths,
    )


def _language_of(pages: Sequence[Page]) -> str:
    sample = pages[:: max(1, len(pages) // _SAMPLE_PAGES)]
    return guess_language(word for page in sample for word in plain_words(fold(page.text[:_SAMPLE_CHARS])))


def _invert(numbered: Sequence[Array], stem_rows: Array, relative_lengths: Array) -> tuple[Array, Array]:
    """The postings in the order of stem and page, and the row of each one's stem."""
    page_count = len(numbered)
    occurrences = stem_rows[np.concatenate(numbered) & (_EXTRA - 1)] * page_count
    occurrences += np.repeat(np.arange(page_count, dtype=np.uint32), [len(numbers) for numbers in numbered])
    distinct, counts = np.unique(occurrences[occurrences >= page_count], return_counts=True)  # row 0 is the openers
    rows, pages = np.divmod(distinct, page_count)
    impacts = np.ceil(saturated(counts, relative_lengths[pages]) / IMPACT_UNIT).astype(np.uint32)
    return pages.astype(np.uint32) << IMPACT_BITS | impacts, rows
