"""The first pass of a lookup: BM25 over every page of an env, which leaves a short list of candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from yat.reading.search_query import Query
from yat.reading.search_tokens import FAMILY_SHIFT, FORM_BITS, key_of
from yat.warehouse.segments import Array, Segment

_K1, _B = 1.2, 0.75  # BM25's usual settings
_FAMILY_WEIGHT = 0.8
_WEAK_WEIGHT = 0.3
_MAX_TERMS = 64  # a pasted paragraph is found by its rarest terms, and the others would only cost time


@dataclass(frozen=True)
class Candidates:
    """Pages are numbered through the whole env, from 0."""

    pages: Array  # in order
    segments: Array  # the source of each
    scores: Array
    keys: dict[str, Array]  # of the query's terms, in each language
    weights: Array  # of the query's terms
    pages_with: dict[int, Array]  # by the place of a term


class Postings:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.languages = sorted({segment.language for segment in segments})
        self.bounds = np.cumsum([0, *(len(segment.lengths) for segment in segments)])
        lengths = np.concatenate([segment.lengths for segment in segments])
        self._searched = max(1, int(np.count_nonzero(lengths)))
        mean_length = max(1, lengths.sum() / self._searched)
        self._damping = (_K1 * (1 - _B + _B * lengths / mean_length)).astype(np.float32)

    def saturated(self, counts: Array, pages: Array) -> Array:
        """Each repeat of a term adds less, and less still on a long page."""
        counts = counts.astype(np.float32)
        result: Array = counts * (_K1 + 1) / (counts + self._damping.take(pages))
        return result

    def candidates(self, query: Query, count: int) -> Candidates:
        keys = {
            language: np.array([key_of(term.text, language) for term in query.terms], np.uint64)
            for language in self.languages
        }
        stems, families = self._ranges(keys)
        stem_sizes, family_sizes = ((ranges[:, 1] - ranges[:, 0]).sum(axis=1) for ranges in (stems, families))
        weights = np.array([self._rarity(size) for size in stem_sizes.tolist()])
        weights[[term.weak for term in query.terms]] *= _WEAK_WEIGHT

        scores, is_hit = np.zeros(self.bounds[-1], np.float32), np.zeros(self.bounds[-1], bool)
        pages_with = {}
        strong = [place for place, term in enumerate(query.terms) if family_sizes[place] and not term.weak]
        for place in sorted(strong, key=lambda place: family_sizes[place])[:_MAX_TERMS]:
            pages, counts = self._postings(stems[place])
            pages_with[place] = pages
            if query.terms[place].makes_hit:
                is_hit[pages] = True
            has_kin = family_sizes[place] > stem_sizes[place]
            weight = float(weights[place]) * (1 if has_kin else 1 + _FAMILY_WEIGHT)
            np.add.at(scores, pages, weight * self.saturated(counts, pages))
            if has_kin:
                totals = np.bincount(*self._postings(families[place]))
                pages = np.flatnonzero(totals > 0)
                np.add.at(
                    scores, pages, _FAMILY_WEIGHT * self._rarity(len(pages)) * self.saturated(totals[pages], pages)
                )

        pages = np.flatnonzero(is_hit)
        if len(pages) > count:
            pages = pages[scores[pages] >= np.partition(scores[pages], -count)[-count]]
            pages = np.sort(pages[np.argsort(-scores[pages], kind="stable")[:count]])  # of equals, the earlier
        segments = np.searchsorted(self.bounds, pages, "right") - 1
        return Candidates(pages, segments, scores[pages].astype(float), keys, weights, pages_with)

    def _rarity(self, pages: int) -> float:
        return float(np.log(1 + (max(0, self._searched - pages) + 0.5) / (pages + 0.5)))

    def _ranges(self, keys: dict[str, Array]) -> tuple[Array, Array]:
        """Where the postings of each term's stem and family lie: by term, start or end, and segment."""
        shifts = np.array([[FORM_BITS], [FORM_BITS], [FAMILY_SHIFT], [FAMILY_SHIFT]], np.uint64)
        ends = np.array([[0], [1], [0], [1]], np.uint64)
        edges = {language: ((own >> shifts) + ends) << shifts for language, own in keys.items()}
        found = [segment.starts.take(segment.keys.searchsorted(edges[segment.language])) for segment in self.segments]
        ranges = np.array(found, np.int64).transpose()
        return ranges[:, :2], ranges[:, 2:]

    def _postings(self, ranges: Array) -> tuple[Array, Array]:
        spans = list(zip(self.segments, *ranges.tolist(), strict=True))
        pages = np.repeat(self.bounds[:-1], ranges[1] - ranges[0])
        pages += np.concatenate([segment.pages[start:end] for segment, start, end in spans])
        return pages, np.concatenate([segment.counts[start:end] for segment, start, end in spans])
