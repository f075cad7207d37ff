"""Keyword lookup in one env."""

from dataclasses import dataclass

from yat.reading.document import Page
from yat.reading.tokens import content_terms, search_terms, sentence_spans, shorten
from yat.warehouse.connection import Connection, sql_file
from yat.warehouse.layouts import stored_page

_SNIPPET_CHARS = 280


@dataclass(frozen=True)
class Hit:
    location: str
    page_label: str
    section: str
    score: float
    snippet: str


class Search:
    def __init__(self, env: str) -> None:
        self.env = env

    def hits(self, connection: Connection, query: str, limit: int) -> list[Hit]:
        terms = search_terms(query)
        if not terms:
            return []
        parameters = {"env": self.env, "terms": terms, "content": content_terms(query) or terms, "limit": limit}
        rows = connection.execute(sql_file("lookup.sql"), parameters).fetchall()
        return [
            _hit(where, score, weights, titles, stored_page(*page)) for where, score, weights, titles, *page in rows
        ]


def _hit(where: str, score: float, weights: dict[str, float], section_titles: list[str], page: Page) -> Hit:
    # Prose makes the best snippet; the labels in a figure make the worst.
    snippets = [(*best_snippet(block.text, weights), block) for block in page.blocks]
    _, snippet, block = max(snippets, key=lambda item: item[0] * (1 if item[2].kind == "prose" else 0.5))
    return Hit(where, page.label, section_titles[block.section] if block.section >= 0 else "", score, snippet)


def best_snippet(text: str, weights: dict[str, float]) -> tuple[float, str]:
    """The weight of the query terms in the best sentence, and the text from that sentence on."""
    scored = [
        (sum(weights.get(term, 0) for term in set(search_terms(text[start:end]))), start)
        for start, end in sentence_spans(text)
    ]
    weight, start = max(scored, key=lambda item: item[0], default=(0, 0))
    return weight, shorten(text[start : start + 2 * _SNIPPET_CHARS], _SNIPPET_CHARS)
