"""Finds the section of a book or of notes that teaches what a question tests, by the rare words that they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

from yat.extract.document import Exercise
from yat.extract.textbook.choices import letter_of
from yat.rules.drafting.textbook.matching import subject_of
from yat.text.tokens import content_terms

# Chosen on the exercises of two textbooks; docs/guides/papers.md has the figures for two others.
_SATURATION, _LENGTH = 6.0, 0.75  # BM25's k1 and b
_OF_ANSWER, _OF_WRONG_OPTIONS = 0.7, 0.3  # what their words count for, beside those of the question
_OF_PARAGRAPH = 0.5  # what a section's best paragraph adds to its score
_IN_TITLE = 3  # uses, for a word of a heading
_LEAST_SHARE = 0.33  # of a question's words must be in a long section
_LONG_SECTION, _WORDS_TO_A_USE = 1500, 600
_PASSING = 8  # uses; a word that no section has more often than this may only be a part of a problem's story
_CANDIDATES = 5
_MOST_POSTINGS = 2000  # sections; a word that is in more finds none, though it counts in those that others find


class Taught(NamedTuple):
    """Where a question's answer is taught."""

    stem: str
    chapter: str  # its title
    chapter_number: str
    section: str  # its title with its number, as a point has it; empty in a chapter that has none
    paged: bool
    page: int = 0


class SectionText(NamedTuple):
    place: Taught
    paragraphs: Sequence[tuple[int, str, bool]]  # each with its page, and whether it is a heading


class _Counted(NamedTuple):
    place: Taught
    uses: Counter[str]
    length: int
    paragraphs: list[tuple[int, frozenset[str]]]


def matched(questions: Sequence[Exercise], sections: Iterable[SectionText]) -> list[Taught | None]:
    """For each question its section, or None if no section is about it. The sections are read once."""
    wanted = list(map(_wanted, questions))
    vocabulary = _Vocabulary(chain.from_iterable(wanted))
    counted = [_counted(section, vocabulary) for section in sections]
    index = _Index(counted)
    return [index.best(weights) for weights in wanted]


def _wanted(question: Exercise) -> dict[str, float]:
    options, key = question.choices or [], question.key or ""
    if options and (letter := letter_of(key)) is not None and letter < len(options):
        key = f"{options[letter]} {key}"
    texts = ((" ".join(options), _OF_WRONG_OPTIONS if key else _OF_ANSWER), (key, _OF_ANSWER))
    weights = {term: weight for text, weight in texts for term in subject_of(text)}
    return weights | dict.fromkeys(subject_of(f"{question.instructions} {question.question}"), 1.0)


class _Vocabulary(dict[str, tuple[str, ...]]):
    """The terms in a run of text between spaces, each blank unless a question has it. Texts repeat their runs."""

    def __init__(self, wanted: Iterable[str]) -> None:
        self._wanted = set(wanted)

    def __missing__(self, run: str) -> tuple[str, ...]:
        self[run] = terms = tuple(term if term in self._wanted else "" for term in content_terms(run))
        return terms


def _counted(section: SectionText, vocabulary: _Vocabulary) -> _Counted:
    uses, length, paragraphs = Counter[str](), 0, []
    for page, text, is_heading in section.paragraphs:
        runs = [text] if "$" in text else text.split()  # a formula is read whole
        terms = list(chain.from_iterable(map(vocabulary.__getitem__, runs)))
        length += len(terms)
        if found := list(filter(None, terms)):
            uses.update(found * (_IN_TITLE if is_heading else 1))
            paragraphs.append((page, frozenset(found)))
    return _Counted(section.place, uses, length, paragraphs)


class _Index:
    def __init__(self, sections: Sequence[_Counted]) -> None:
        self._sections, self._with = sections, defaultdict[str, list[int]](list)
        self._weights: dict[str, float] = {}
        for at, section in enumerate(sections):
            for term in section.uses:
                self._with[term].append(at)
        self._usual_length = max(1, sum(section.length for section in sections)) / max(1, len(sections))

    def _weight(self, term: str) -> float:
        """High for a word that few sections have, and that one of them dwells on."""
        if term not in self._weights:
            found = self._with.get(term, [])
            most = max((self._sections[at].uses[term] for at in found), default=0)
            rarity = math.log(1 + (len(self._sections) - len(found) + 0.5) / (len(found) + 0.5))
            self._weights[term] = rarity * most / (most + _PASSING)
        return self._weights[term]

    def _use(self, at: int, term: str) -> float:
        section = self._sections[at]
        uses = section.uses[term]
        return uses / (uses + _SATURATION * (1 - _LENGTH + _LENGTH * section.length / self._usual_length))

    def best(self, wanted: dict[str, float]) -> Taught | None:
        weights = {term: weight * self._weight(term) for term, weight in sorted(wanted.items())}
        rough = defaultdict[int, float](float)
        for term, weight in weights.items():
            for at in found if len(found := self._with.get(term, [])) <= _MOST_POSTINGS else ():
                rough[at] += weight * self._use(at, term)
        scored = []
        for at in nlargest(_CANDIDATES, sorted(rough), key=rough.__getitem__):
            held = (
                (sum(w for t, w in weights.items() if t in terms), -page)
                for page, terms in self._sections[at].paragraphs
            )
            together, page = max(held)
            score = sum(weight * self._use(at, term) for term, weight in weights.items()) + _OF_PARAGRAPH * together
            scored.append((score, -at, -page))
        if not scored:
            return None
        _, at, page = max(scored)
        section = self._sections[-at]
        return section.place._replace(page=page) if _is_about(section, wanted) else None


def _is_about(section: _Counted, wanted: dict[str, float]) -> bool:
    """A long section has many of a question's words by chance, and so must have more of them, more often."""
    enough = 1 + section.length / _WORDS_TO_A_USE
    held = sum(weight * min(1, section.uses[term] / enough) for term, weight in wanted.items())
    return bool(held >= _LEAST_SHARE * sum(wanted.values()) * min(1, section.length / _LONG_SECTION) ** 0.4)
