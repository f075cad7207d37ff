"""The second pass of a lookup: scores each candidate page by where the query's words stand on it and near it."""

from itertools import pairwise

import numpy as np

from yat.warehouse.search.postings import Candidates, Postings
from yat.warehouse.search.query import Query
from yat.warehouse.search.segments import OPENS_MARK, Array, saturated
from yat.warehouse.search.tokens import FAMILY_SHIFT, FORM_BITS

# What each signal adds to BM25. One set for every source and language; docs/measurements.md says how it was chosen.
# These scored no better, and are left out: defining sentences ("is called"), the previous page's whole score, and the
# running section's title. Runs of four letters help German a little, but need several times the postings.
WEIGHTS = {
    "forms": 0.3,
    "families": 0.35,
    "pairs": 1.1,
    "phrase": 0.5,
    "first": 0.3,
    "window": 0.4,
    "marks": 0.7,
    "neighbours": 0.45,
}
_WINDOW_WORDS = 12  # a clause
_NEIGHBOUR_PAGES = 4  # on either side: about a section
_SIEVE_SIZE = 1 << 16  # 16 bits of a hash rule out nearly all the words that match nothing


def score(postings: Postings, query: Query, found: Candidates) -> Array:
    added = [WEIGHTS[name] * values for name, values in signals(postings, query, found).items()]
    total: Array = found.scores + sum(added)
    return total


def signals(postings: Postings, query: Query, found: Candidates) -> dict[str, Array]:
    """Each is in the unit of BM25, the weight of the terms that it concerns."""
    matches = _Matches(postings, found)
    phrase, lengths = matches.phrase(query.order), postings.relative_lengths[found.pages, None]
    return {
        "forms": saturated(matches.form_counts, lengths) @ found.weights,
        "families": saturated(matches.family_counts, lengths) @ found.family_weights,
        "pairs": matches.pairs(query.order),
        "phrase": phrase,
        "first": _first_of_each_source(phrase, found),
        "window": matches.window(),
        "marks": matches.marks(query.order),
        "neighbours": _neighbours(postings, found),
    }


class _Matches:
    """The words of all candidates, end to end, and the places among them of the query's terms."""

    def __init__(self, postings: Postings, found: Candidates) -> None:
        self._weights, self._count = found.weights, len(found.pages)
        segments = [postings.segments[number] for number, _ in found.places]
        by_page = [postings.segments[number].keys_on(page) for number, page in found.places]
        self._keys = np.concatenate(by_page)
        self._page_starts = np.cumsum([0, *map(len, by_page[:-1])])

        # A page's words were stemmed in its source's language, so they are compared with the query in that one.
        wanted = np.array([found.keys[segment.language] for segment in segments])
        may_match = np.zeros(_SIEVE_SIZE, bool)
        may_match[(wanted >> FAMILY_SHIFT).astype(np.uint16)] = True
        places = np.flatnonzero(may_match.take((self._keys >> FAMILY_SHIFT).astype(np.uint16)))
        pages = self._page_at(places)
        differences = self._keys[places, None] ^ wanted.take(pages, axis=0)
        kin, terms = np.divmod(np.flatnonzero(differences < 1 << FAMILY_SHIFT), len(self._weights))
        places, pages, differences = places[kin], pages[kin], differences[kin, terms]

        cells = pages * len(self._weights) + terms
        self.family_counts, self.form_counts = (
            np.bincount(counted, minlength=wanted.size).reshape(wanted.shape)
            for counted in (cells, cells[differences == 0])
        )
        same_stem = differences < 1 << FORM_BITS
        self._places, self._page, self._term = places[same_stem], pages[same_stem], terms[same_stem]
        self._terms = np.full(len(self._keys), -1)  # the term that each word is, if any
        self._terms[self._places] = self._term

    def _page_at(self, places: Array) -> Array:
        return np.searchsorted(self._page_starts, places, "right") - 1

    def pairs(self, order: list[int]) -> Array:
        """Words that are neighbours in the query and on the page."""
        base = len(self._weights)
        asked = np.array(sorted({first * base + second for first, second in pairwise(order)}), int)
        adjacent = np.flatnonzero(np.diff(self._places) == 1)
        seen = self._term[adjacent] * base + self._term[adjacent + 1]
        at, pair = np.nonzero(seen[:, None] == asked)
        present = np.zeros((self._count, len(asked)))
        present[self._page[adjacent[at]], pair] = 1
        weight: Array = present @ (self._weights[asked // base] + self._weights[asked % base]) / 2
        return weight

    def phrase(self, order: list[int]) -> Array:
        """All the words in order, if there are several."""
        result = np.zeros(self._count)
        if len(order) > 1:
            starts = self._places[(self._term == order[0]) & (self._places <= len(self._terms) - len(order))]
            for step, term in enumerate(order[1:], start=1):
                starts = starts[self._terms[starts + step] == term]
            result[self._page_at(starts)] = self._weights[list(set(order))].sum()
        return result

    def window(self) -> Array:
        """The most that one stretch of words holds. A match counts for the starts that reach no earlier one like it."""
        by_term = np.argsort(self._term, kind="stable")
        places, terms = self._places[by_term], self._term[by_term]
        after_last = np.zeros_like(places)
        after_last[1:] = (places[:-1] + 1) * (terms[1:] == terms[:-1])
        reach = np.maximum(np.maximum(places - _WINDOW_WORDS, after_last), self._page_starts[self._page[by_term]])
        first, after = self._places.searchsorted(reach), self._places.searchsorted(places, "right")
        weights, size = self._weights[terms], len(places) + 1
        held = np.cumsum(np.bincount(first, weights, size) - np.bincount(after, weights, size))
        best = np.zeros(self._count)
        np.maximum.at(best, self._page, held[:-1])  # the best stretch starts at a match
        return best

    def marks(self, order: list[int]) -> Array:
        """The heading or stressed term that best fits the query: it has much of the query, and little else."""
        openers = np.flatnonzero(self._keys <= OPENS_MARK)
        spans = np.searchsorted(openers, self._places) - 1
        marked = self._keys[openers[spans]] == OPENS_MARK
        span, term = np.divmod(np.unique((spans * len(self._weights) + self._term)[marked]), len(self._weights))
        shared = np.bincount(span, minlength=len(openers))
        words = np.maximum(1, np.diff(openers, append=len(self._keys)) - 1)
        fit = np.bincount(span, self._weights[term], len(openers)) * shared / words
        best = np.zeros(self._count)
        np.maximum.at(best, self._page_at(openers), fit)
        return best**2 / self._weights[list(set(order))].sum() if order else best


def _first_of_each_source(phrase: Array, found: Candidates) -> Array:
    """A book tends to explain a term where it first uses it."""
    having = np.flatnonzero(phrase)
    first = having[np.unique(found.segments[having], return_index=True)[1]]
    result = np.zeros(len(phrase))
    result[first] = phrase[first]
    return result


def _neighbours(postings: Postings, found: Candidates) -> Array:
    """A page may say "she" or "this method" for what the pages around it name."""
    first = np.maximum(found.pages - _NEIGHBOUR_PAGES, postings.bounds[found.segments])
    end = np.minimum(found.pages + _NEIGHBOUR_PAGES + 1, postings.bounds[found.segments + 1])
    result = np.zeros(len(found.pages))
    for place, pages in found.pages_with.items():
        result += found.weights[place] * (pages.searchsorted(end) > pages.searchsorted(first))
    return result
