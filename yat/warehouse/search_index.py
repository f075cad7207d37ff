"""One env's search index, held in memory, and the way from a query to its pages."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from yat.reading.search_query import Query, parse_query
from yat.reading.search_tokens import fold
from yat.reading.snippets import best_snippet, clues_to
from yat.warehouse import ranking
from yat.warehouse.connection import Connection
from yat.warehouse.hit import Hit
from yat.warehouse.layouts import stored_page
from yat.warehouse.postings import Postings
from yat.warehouse.segments import Array, Segment

_CANDIDATES = 30  # the second pass rarely lifts a page from further down into the first ten


class _Rows:
    """Fetches an env's pages from a table by row id, which within one published file needs no index."""

    def __init__(self, connection: Connection, env: str, table: str, columns: str) -> None:
        self._select = f"SELECT rowid, {columns} FROM {table}"
        query = f"SELECT rowid AS id FROM {table} WHERE env = ? ORDER BY stem, page"
        self._ids = connection.execute(query, [env]).fetchnumpy()["id"]

    def fetch(self, connection: Connection, pages: Array) -> list[tuple[Any, ...]]:
        ids = self._ids[pages].tolist()
        rows = connection.execute(f"{self._select} WHERE rowid IN ({', '.join(map(str, ids))})").fetchall()
        by_id = {row[0]: row[1:] for row in rows}
        return [by_id[row_id] for row_id in ids]


class SearchIndex:
    def __init__(self, connection: Connection, env: str) -> None:
        segments = list(_segments(connection, env))
        self._postings = Postings(segments) if segments else None
        self._layouts = _Rows(connection, env, "internal.layouts", "word_order, blocks, titles")
        self._pages = _Rows(connection, env, "pages", "text, page, page_label, location")

    def find(self, connection: Connection, text: str, limit: int) -> list[Hit]:
        if not self._postings or not (query := parse_query(text, self._postings.languages)).terms:
            return []
        found = self._postings.candidates(query, max(limit, _CANDIDATES))
        if not len(found.pages):
            return []
        layouts = self._layouts.fetch(connection, found.pages)
        scores = ranking.score(self._postings, query, found, [word_order for word_order, _, _ in layouts])
        if query.literals:
            texts = [fold(row[0]) for row in self._pages.fetch(connection, found.pages)]
            scores = _with_literals(query, found.weights, scores, texts)
        scores = scores.round(4)
        best = np.argsort(-scores, kind="stable")[: min(limit, np.count_nonzero(scores >= 0))]
        if not len(best):
            return []
        clues, hits = clues_to(query, found.weights.tolist()), []
        rows = self._pages.fetch(connection, found.pages[best])
        for place, (body, number, label, where) in zip(best, rows, strict=True):
            _, blocks, titles = layouts[place]
            block, snippet = best_snippet(stored_page(number, label, "body", body, blocks), clues)
            section = json.loads(titles).get(str(block.section), "")
            hits.append(Hit(where, label, section, float(scores[place]), snippet))
        return hits


def _with_literals(query: Query, weights: Array, scores: Array, texts: list[str]) -> Array:
    """Lifts the pages that have the query's code to the character. A page to leave out gets a negative score."""
    present = np.array([[literal.is_in(text) for literal in query.literals] for text in texts])
    shares = np.array([weights[list(literal.terms)].sum() for literal in query.literals]) / weights.sum()
    lifted: Array = scores + present @ shares * scores.max()
    if query.is_code and (present.any() or not query.order):
        lifted[~present.any(axis=1)] = -1
    return lifted


def _segments(connection: Connection, env: str) -> Iterator[Segment]:
    parts = defaultdict(list)
    query = "SELECT stem, language, part, bytes FROM internal.segments WHERE env = ?"
    for stem, language, part, packed in connection.execute(query, [env]).fetchall():
        parts[stem, language].append((part, packed))
    for stem, language in sorted(parts):
        yield Segment.unpack(language, b"".join(packed for _, packed in sorted(parts.pop((stem, language)))))
