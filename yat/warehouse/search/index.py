"""Holds one env's search index in memory, and finds the pages that match a query."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from yat.extract.document import Block, location
from yat.warehouse.connection import Connection
from yat.warehouse.search import ranking
from yat.warehouse.search.hit import Hit
from yat.warehouse.search.postings import Postings
from yat.warehouse.search.query import Query, parse_query
from yat.warehouse.search.segments import Array, Segment
from yat.warehouse.search.snippets import best_snippet, clues_to
from yat.warehouse.search.tokens import fold

# Given stems with page numbers, it returns the blocks of those pages that must not be shown as they were stored.
Reread = Callable[[list[tuple[str, int]]], Mapping[tuple[str, int], list[Block]]]

_CANDIDATES = 30  # the second pass rarely lifts a page from further down into the first ten


class SearchIndex:
    def __init__(self, connection: Connection, env: str) -> None:
        segments = dict(_segments(connection, env))
        self._stems = list(segments)
        self._postings = Postings(list(segments.values())) if segments else None
        # Within one published file a row id finds a page with no index.
        query = "SELECT rowid AS id FROM pages WHERE env = ? ORDER BY stem, page"
        self._row_ids = connection.execute(query, [env]).fetchnumpy()["id"]

    def find(self, connection: Connection, text: str, limit: int, reread: Reread) -> list[Hit]:
        postings = self._postings
        if not postings or not (query := parse_query(text, postings.languages)).terms:
            return []
        found = postings.candidates(query, max(limit, _CANDIDATES))
        if not len(found.pages):
            return []
        scores = ranking.score(postings, query, found).round(4)
        texts = self._texts(connection, found.pages if query.literals else found.pages[_best(scores, limit)])
        if query.literals:
            folded = [fold(texts[page]) for page in found.pages.tolist()]
            scores = _with_literals(query, found.weights, scores, folded).round(4)
        clues, hits = clues_to(query, found.weights.tolist()), []
        best = [(place, int(found.pages[place]), found.segments[place]) for place in _best(scores, limit)]
        pages = [(self._stems[number], page - int(postings.bounds[number]) + 1) for _, page, number in best]
        closer = reread(pages)
        for (place, page, number), (stem, own) in zip(best, pages, strict=True):
            segment = postings.segments[number]
            blocks = closer[stem, own] if (stem, own) in closer else segment.blocks_on(own - 1, texts[page])
            if blocks:
                block, snippet = best_snippet(blocks, clues)
                section = segment.titles[block.section] if block.section >= 0 else ""
                where = location(stem, segment.paged, own)
                hits.append(Hit(where, segment.labels[own - 1], section, float(scores[place]), snippet))
        return hits

    def _texts(self, connection: Connection, pages: Array) -> dict[int, str]:
        by_id = dict(zip(self._row_ids[pages].tolist(), pages.tolist(), strict=True))
        query = f"SELECT rowid, text FROM pages WHERE rowid IN ({', '.join(map(str, by_id))})"
        return {by_id[row_id]: text for row_id, text in connection.execute(query).fetchall()}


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
    parts = defaultdict(list)
    query = "SELECT stem, part, bytes FROM internal.segments WHERE env = ?"
    for stem, part, packed in connection.execute(query, [env]).fetchall():
        parts[stem].append((part, packed))
    for stem in sorted(parts):
        yield stem, Segment.unpack(b"".join(packed for _, packed in sorted(parts.pop(stem))))
