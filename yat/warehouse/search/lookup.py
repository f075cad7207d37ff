"""Keyword lookup in one env. BM25 picks the candidate pages, and ranking.py puts them in order."""

from typing import TYPE_CHECKING

from yat.warehouse.connection import Connection
from yat.warehouse.search.hit import Hit as Hit

if TYPE_CHECKING:
    from yat.warehouse.search.index import SearchIndex


class Search:
    """Loads the index at the first lookup, and again after a publish."""

    def __init__(self, env: str) -> None:
        self.env = env
        self._checked: Connection | None = None
        self._edition: object = None
        self._index: SearchIndex | None = None

    def hits(self, connection: Connection, query: str, limit: int) -> list[Hit]:
        from yat.warehouse.search.index import SearchIndex  # a lesson opens without numpy

        edition = self._edition
        if connection is not self._checked:  # one connection sees one file
            edition = connection.execute("SELECT edition FROM internal.build").fetchall()
        if not self._index or edition != self._edition:
            self._index, self._edition = SearchIndex(connection, self.env), edition
        self._checked = connection
        return self._index.find(connection, query, limit)
