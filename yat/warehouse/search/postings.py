"""The first pass of a lookup: BM25 over every page of an env, which leaves a short list of candidates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from yat.warehouse.search.query import Query
from yat.warehouse.search.segments import IMPACT_BITS, IMPACT_UNIT, Array, Segment
from yat.warehouse.search.tokens import FAMILY_SHIFT, FORM_BITS, key_of

_WEAK_WEIGHT = 0.3
_MAX_TERMS = 64  # a pasted paragraph is found by its rarest terms, and the others would only cost time
_GROUP_PAGES = 64
_SHIFTS = np.array([FORM_BITS, FORM_BITS, FAMILY_SHIFT, FAMILY_SHIFT], np.uint64)
_ENDS = np.array([0, 1, 0, 1], np.uint64)


@dataclass(frozen=True)
class Candidates:
    """Pages are numbered through the whole env, from 0."""

    pages: Array  # in order
    segments: Array  # the source of each
    places: list[tuple[int, int]]  # the same, with the page in that source
    scores: Array
    keys: dict[str, Array]  # of the query's terms, in each language
    weights: Array  # of the query's terms
    family_weights: Array
    pages_with: dict[int, Array]  # by the place of a term


class _Directory:
    """Where the postings of each stem are, in all the sources of one language. One search then serves them all."""

    def __init__(self, segments: Mapping[int, Segment]) -> None:
        keys, spans = [], []
        for number, segment in segments.items():
            rows = np.flatnonzero(np.diff(segment.posting_starts))
            keys.append(segment.keys[rows])
            starts, ends = segment.posting_starts[rows], segment.posting_starts[rows + 1]
            spans.append(np.column_stack([np.full_like(starts, number), starts, ends]))
        order = np.argsort(every := np.concatenate(keys), kind="stable")
        self._keys, self.spans = every[order], np.concatenate(spans).take(order, axis=0)
        self.postings_before = np.cumsum(np.append(0, self.spans[:, 2] - self.spans[:, 1]))

    def rows(self, keys: Array) -> Array:
        """By term: the rows at which its stem starts and ends, and those of its family."""
        return self._keys.searchsorted(((keys[:, None] >> _SHIFTS) + _ENDS) << _SHIFTS)


class Postings:
    def __init__(self, segments: Sequence[Segment]) -> None:
        """It takes the segments over, and numbers the pages in their postings through the whole env."""
        self.segments = segments
        self.languages = sorted({segment.language for segment in segments})
        self.bounds = np.cumsum([0, *(len(segment.labels) for segment in segments)])
        self.relative_lengths = np.concatenate([segment.relative_lengths for segment in segments])
        self._searched = np.count_nonzero(self.relative_lengths)
        for segment, first_page in zip(segments, self.bounds.tolist(), strict=False):
            segment.postings[:] += first_page << IMPACT_BITS  # once here, and not in every lookup
        self._views = [segment.postings.data for segment in segments]  # quicker to slice than an array
        self._directories = {
            language: _Directory({number: one for number, one in enumerate(segments) if one.language == language})
            for language in self.languages
        }

    def candidates(self, query: Query, count: int) -> Candidates:
        keys = {
            language: np.array([key_of(term.text, language) for term in query.terms], np.uint64)
            for language in self.languages
        }
        rows = [(self._directories[language], self._directories[language].rows(keys[language])) for language in keys]
        before = np.sum([directory.postings_before[edges] for directory, edges in rows], axis=0)
        sizes, family_sizes = before[:, 1] - before[:, 0], before[:, 3] - before[:, 2]
        is_weak = np.array([term.weak for term in query.terms])
        weights = self._rarity(sizes) * np.where(is_weak, _WEAK_WEIGHT, 1)
        family_weights = self._rarity(family_sizes) * ~is_weak

        scores, pages_with = np.zeros(self.bounds[-1] + -self.bounds[-1] % _GROUP_PAGES, np.float32), {}
        strong = np.flatnonzero((sizes > 0) & ~is_weak).tolist()
        for place in sorted(strong, key=lambda place: (not query.terms[place].makes_hit, sizes[place]))[:_MAX_TERMS]:
            spans = [directory.spans[edges[place, 0] : edges[place, 1]] for directory, edges in rows]
            pages, impacts = self._postings(spans[0] if len(spans) == 1 else np.unique(np.concatenate(spans), axis=0))
            pages_with[place] = pages
            if not query.terms[place].makes_hit:  # sorted last, so every hit has a score by now
                impacts *= scores[pages] > 0
            np.add.at(scores, pages, impacts * np.float32(weights[place] * IMPACT_UNIT))
        pages = _best(scores, count)
        segments = np.searchsorted(self.bounds, pages, "right") - 1
        places = list(zip(segments.tolist(), (pages - self.bounds[segments]).tolist(), strict=True))
        best = scores[pages].astype(float)
        return Candidates(pages, segments, places, best, keys, weights, family_weights, pages_with)

    def _rarity(self, pages: Array) -> Array:
        rarity: Array = np.log1p((np.maximum(0, self._searched - pages) + 0.5) / (pages + 0.5))
        return rarity

    def _postings(self, spans: Array) -> tuple[Array, Array]:
        """The pages and the impacts in these spans, each of which is a segment, a start and an end."""
        views = self._views
        joined = b"".join([views[number][start:end] for number, start, end in spans.tolist()])
        postings = np.frombuffer(joined, np.uint32)
        return np.right_shift(postings, IMPACT_BITS, dtype=np.intp), postings.astype(np.uint8)


def _best(scores: Array, count: int) -> Array:
    """The pages with the highest scores above 0, in their own order. Of equals, the earlier."""
    # The best page of each group sets a floor cheaply, which spares sorting a whole library.
    tops = np.sort(scores.reshape(_GROUP_PAGES, -1).max(axis=0))
    floor = tops[-count] if len(tops) >= count else 0
    pages = np.flatnonzero(scores >= floor if floor else scores > 0)
    return np.sort(pages[np.argsort(-scores[pages], kind="stable")[:count]])
