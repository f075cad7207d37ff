"""The first pass of a lookup: BM25 over every page of an env, which leaves a short list of candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from yat.warehouse.search.query import Query
from yat.warehouse.search.segments import IMPACT_BITS, IMPACT_UNIT, Array, Segment
from yat.warehouse.search.tokens import FAMILY_SHIFT, FORM_BITS, key_of

_WEAK_WEIGHT = 0.3
_MAX_TERMS = 64  # a pasted paragraph is found by its rarest terms, and the others would only cost time
_STRETCH_PAGES = 64


@dataclass(frozen=True)
class Candidates:
    """Pages are numbered through the whole env, from 0."""

    pages: Array  # in order
    segments: Array  # the source of each
    scores: Array
    keys: dict[str, Array]  # of the query's terms, in each language
    weights: Array  # of the query's terms
    family_weights: Array
    pages_with: dict[int, Array]  # by the place of a term


class Postings:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.languages = sorted({segment.language for segment in segments})
        self.bounds = np.cumsum([0, *(len(segment.labels) for segment in segments)])
        self.relative_lengths = np.concatenate([segment.relative_lengths for segment in segments])
        self._searched = np.count_nonzero(self.relative_lengths)
        self._views = [segment.postings.data for segment in segments]  # quicker to slice than an array

    def candidates(self, query: Query, count: int) -> Candidates:
        keys = {
            language: np.array([key_of(term.text, language) for term in query.terms], np.uint64)
            for language in self.languages
        }
        starts, ends, family_starts, family_ends = self._ranges(keys)
        sizes = (ends - starts).sum(axis=1)
        is_weak = np.array([term.weak for term in query.terms])
        weights = self._rarity(sizes) * np.where(is_weak, _WEAK_WEIGHT, 1)
        family_weights = self._rarity((family_ends - family_starts).sum(axis=1)) * ~is_weak

        scores, pages_with = np.zeros(self.bounds[-1], np.float32), {}
        strong = np.flatnonzero((sizes > 0) & ~is_weak).tolist()
        for place in sorted(strong, key=lambda place: (not query.terms[place].makes_hit, sizes[place]))[:_MAX_TERMS]:
            pages, impacts = self._postings(starts[place], ends[place])
            pages_with[place] = pages
            if not query.terms[place].makes_hit:  # sorted last, so every hit has a score by now
                impacts *= scores[pages] > 0
            np.add.at(scores, pages, impacts * np.float32(weights[place] * IMPACT_UNIT))
        pages = _best(scores, count)
        segments = np.searchsorted(self.bounds, pages, "right") - 1
        return Candidates(pages, segments, scores[pages].astype(float), keys, weights, family_weights, pages_with)

    def _rarity(self, pages: Array) -> Array:
        rarity: Array = np.log1p((np.maximum(0, self._searched - pages) + 0.5) / (pages + 0.5))
        return rarity

    def _ranges(self, keys: dict[str, Array]) -> Array:
        """Where the postings of the terms' stems start and end, and those of their families: by term and segment."""
        shifts = np.array([[FORM_BITS], [FORM_BITS], [FAMILY_SHIFT], [FAMILY_SHIFT]], np.uint64)
        ends = np.array([[0], [1], [0], [1]], np.uint64)
        edges = {language: (((own >> shifts) + ends) << shifts).T.copy() for language, own in keys.items()}
        found = [each.posting_starts.take(each.keys.searchsorted(edges[each.language])) for each in self.segments]
        return np.array(found, np.int64).T

    def _postings(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        spans = zip(self._views, starts.tolist(), ends.tolist(), strict=True)
        postings = np.frombuffer(b"".join([view[start:end] for view, start, end in spans]), np.uint32)
        pages = np.repeat(self.bounds[:-1], ends - starts)
        pages += postings >> IMPACT_BITS
        return pages, postings.astype(np.uint8)


def _best(scores: Array, count: int) -> Array:
    """The pages with the highest scores above 0, in their own order. Of equals, the earlier."""
    # The best page of each stretch sets a floor cheaply, which spares sorting a whole library.
    tops = np.sort(np.maximum.reduceat(scores, np.arange(0, len(scores), _STRETCH_PAGES)))
    floor = tops[-count] if len(tops) >= count else 0
    pages = np.flatnonzero(scores >= floor if floor else scores > 0)
    return np.sort(pages[np.argsort(-scores[pages], kind="stable")[:count]])
