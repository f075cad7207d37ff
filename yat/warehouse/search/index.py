"""Holds one env's search index in memory, and finds the pages that match a query."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from yat.extract.document import Page, location
from yat.warehouse.connection import Connection
from yat.warehouse.search import ranking
from yat.warehouse.search.hit import Hit
from yat.warehouse.search.postings import Postings
from yat.warehouse.search.query import Query, parse_query
from yat.warehouse.search.segments import Array, Segment
from yat.warehouse.search.snippets import PageText, best_snippet, clues_to
from yat.warehouse.search.tokens import fold

# Given stems with page numbers, it returns those pages that must not be shown as they were stored.
Reread = Callable[[list[tuple[str, int]]], Mapping[tuple[str, int], Page]]

_PARTS_AT_ONCE = 500
_CANDIDATES = 30  # the second pass rarely lifts a page from further down into the first ten


class SearchIndex:
    def __init__(self, connection: Connection, env: str) -> None:
        segments = dict(sorted(_segments(connection, env)))
        self._stems = list(segments)
        self._postings = Postings(list(segments.values())) if segments else None

    def find(self, text: str, limit: int, reread: Reread) -> list[Hit]:
        postings = self._postings
        if not postings or not (query := parse_query(text, postings.languages)).terms:
            return []
        found = postings.candidates(query, max(limit, _CANDIDATES))
        if not len(found.pages):
            return []
        scores = ranking.score(postings, query, found).round(4)
        if query.literals:
            folded = [fold(postings.segments[number].text_on(page).text) for number, page in found.places]
            scores = _with_literals(query, found.weights, scores, folded).round(4)
        clues, hits = clues_to(query, found.weights.tolist()), []
        best = {found.places[place]: float(scores[place]) for place in map(int, _best(scores, limit))}
        closer = reread([(self._stems[number], page + 1) for number, page in best])
        for (number, page), score in best.items():
            segment, stem = postings.segments[number], self._stems[number]
            shown = PageText.of(close) if (close := closer.get((stem, page + 1))) else segment.text_on(page)
            if shown.blocks:
                section, snippet = best_snippet(shown, clues)
                title = segment.titles[section] if section >= 0 else ""
                hits.append(Hit(location(stem, segment.paged, page + 1), segment.labels[page], title, score, snippet))
        return hits


def _best(scores: Array, limit: int) -> Array:
    return np.argsort(-scores, kind="stable")[: min(limit, int(np.count_nonzero(scores >= 0)))]


def _with_literals(query: Query, weights: Array, scores: Array, texts: list[str]) -> Array:
    """Lifts the pages that have the query's code to the character. A page to leave out gets a negative score."""
    present = np.array([[literal.is_in(text) for literal in query.literals] for text in texts])
    shares = np.array([weights[list(literal.terms)].sum() for literal in query.literals]) / weights.sum()
    lifted: Array = scores + present @ shares * scores.max()
    if query.is_code and (present.any() or not query.order):
        lifted[~present.any(axis=1)] = -1
    return lifted


def _segments(connection: Connection, env: str) -> Iterator[tuple[str, Segment]]:
    """Each is put together as soon as its parts are in, so that a library is never in memory twice."""
    query = "SELECT stem, count(*) FROM internal.segments WHERE env = ? GROUP BY stem"
    counts, parts = dict(connection.execute(query, [env]).fetchall()), defaultdict(list)
    rows = connection.execute("SELECT stem, part, bytes FROM internal.segments WHERE env = ?", [env])
    while some := rows.fetchmany(_PARTS_AT_ONCE):
        for stem, part, packed in some:
            parts[stem].append((part, packed))
            if len(parts[stem]) == counts[stem]:
                yield stem, Segment.unpack(bytearray().join(packed for _, packed in sorted(parts.pop(stem))))
