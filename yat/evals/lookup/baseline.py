"""bm25s, the keyword search that lookup is measured against."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import Stemmer

from yat.text.languages import guess_language
from yat.warehouse.search.tokens import fold, plain_words


def is_installed() -> bool:
    return find_spec("bm25s") is not None


class Baseline:
    """With its default settings, and the stemmer and stop words of the pages' language where it has them."""

    def __init__(self, pages: Sequence[str], language: str | None = None) -> None:
        import bm25s  # type: ignore[import-untyped]

        self._tokenize = bm25s.tokenize
        language = language or guess_language(word for page in pages for word in plain_words(fold(page)))
        stop_words = "en" if language == "english" else getattr(bm25s.stopwords, f"STOPWORDS_{language.upper()}", [])
        stemmer = Stemmer.Stemmer(language) if language in Stemmer.algorithms() else None
        self._options = {"stemmer": stemmer, "stopwords": stop_words, "show_progress": False}
        self._count = len(pages)
        self._index: Any = bm25s.BM25()
        self._index.index(self._tokenize(list(pages), **self._options), show_progress=False)

    def rank(self, query: str, limit: int) -> list[int]:
        """Page numbers, from 1."""
        tokens = self._tokenize([query], return_ids=False, **self._options)
        places, _ = self._index.retrieve(tokens, k=min(limit, self._count), show_progress=False)
        return [int(place) + 1 for place in places[0]]
