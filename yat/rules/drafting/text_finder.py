"""Finds where a sentence of an earlier version of a source is now, word for word or rewritten."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple
from unicodedata import normalize

from yat.extract.quotes import MAX_PHRASE_CHARS, find_phrase, quote
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.passages import Passage
from yat.text.formulas.readable import readable
from yat.text.tables import rows_in
from yat.text.tokens import content_terms, sentences

ALIKE = 0.5  # the share of their words that two wordings of one statement have in common, at least
CELL_BAR = " | "
_SHARED_WORDS = 3  # so that two short sentences on one topic are not taken for each other


class Excerpt(NamedTuple):
    """A paragraph, or a sentence of one."""

    chapter: Chapter
    location: str
    text: str


def likeness(first: str, second: str) -> float:
    """The share of their content words that two texts have in common, from 0 to 1."""
    one, other = set(content_terms(first)), set(content_terms(second))
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else float(first == second)


def statement_in(text: str, phrase: str) -> str | None:
    """The sentences that hold the phrase. In a table, each row is a statement of its own."""
    return next((row for row in _rows(text) if find_phrase(row, phrase)), None) or quote(text, phrase)


def _rows(text: str) -> list[str]:
    return [CELL_BAR.join(cells) for cells in rows_in(text)]


class TextFinder:
    def __init__(self, chapters: Iterable[tuple[Chapter, Iterable[Passage]]]) -> None:
        self._paragraphs = [
            Excerpt(chapter, chapter.source.location(page.number), block.text)
            for chapter, passages in chapters
            for passage in passages
            for page, block in passage.pieces
            if block.reliable
        ]
        letters = [_letters(paragraph.text) + "\n" for paragraph in self._paragraphs]
        self._letters, self._ends = "".join(letters), list(accumulate(map(len, letters)))

    def holding(self, phrase: str, near: str = "", unit: str = "") -> Excerpt | None:
        """The paragraph that has the phrase. Of several, the one at `near`, or else in the chapter named `unit`."""
        wanted, found = _letters(phrase), []
        start = self._letters.find(wanted) if wanted and len(phrase) <= MAX_PHRASE_CHARS else -1
        while start >= 0:
            place = bisect_right(self._ends, start)
            found.append(self._paragraphs[place])
            start = self._letters.find(wanted, self._ends[place])
        found.sort(key=lambda paragraph: (paragraph.location != near, paragraph.chapter.title != unit))
        return next((paragraph for paragraph in found if find_phrase(paragraph.text, phrase)), None)

    def most_like(self, text: str, leaving_out: Collection[str] = ()) -> Excerpt | None:
        """The sentence that `text` has most likely been rewritten as."""
        terms, (every, places) = set(content_terms(text)), self._index
        shared = Counter(place for term in terms for place in places.get(term, ()))
        scored = [
            (2 * count / (len(terms) + every[place][1]), -place)
            for place, count in shared.items()
            if count >= min(_SHARED_WORDS, len(terms)) and every[place][0].text not in leaving_out
        ]
        score, place = max(scored, default=(0, 0))
        return every[-place][0] if score >= ALIKE else None

    @cached_property
    def _index(self) -> tuple[list[tuple[Excerpt, int]], dict[str, list[int]]]:
        """Each sentence with its number of terms, and for each term the sentences that have it."""
        every, places = list[tuple[Excerpt, int]](), defaultdict[str, list[int]](list)
        for paragraph in self._paragraphs:
            for sentence in _rows(paragraph.text) or sentences(paragraph.text):
                terms = set(content_terms(sentence))
                for term in terms:
                    places[term].append(len(every))
                every.append((paragraph._replace(text=" ".join(sentence.split())), len(terms)))
        return every, places


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFKD", readable(text)).casefold()))
