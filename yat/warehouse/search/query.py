"""Parses a query into its terms, their order, and the code in it that must match to the character."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from yat.text.cleaning import clean
from yat.text.formulas.readable import readable
from yat.text.function_words import LATIN, OTHER_SCRIPTS, UNSPACED_QUESTIONS
from yat.text.languages import DEFAULT, guess_language
from yat.warehouse.search.tokens import OPERATOR, UNSPACED_RUN, cut, fold, plain_words, stem_of

_QUESTION = re.compile("|".join(sorted(map(fold, UNSPACED_QUESTIONS), key=lambda word: (-len(word), word))))
_OPENING, _CLOSING = "\"'`", "\"'`.,;:?!"
_NAME = "[a-z0-9_]"  # not `\w`: Chinese sets no space around code
_JOINERS = re.compile(r"\b[-'’‐–—]+\b")


@dataclass(frozen=True)
class Term:
    text: str
    stem: str
    weak: bool  # a function word: it counts within a phrase, and finds no page
    makes_hit: bool


@dataclass(frozen=True)
class Literal:
    text: str
    terms: frozenset[int]
    pattern: re.Pattern[str]

    def is_in(self, folded: str) -> bool:
        return self.text in folded and bool(self.pattern.search(folded))


@dataclass(frozen=True)
class Query:
    terms: list[Term]
    order: list[int]  # the words as typed, by their places in `terms`
    literals: list[Literal]

    @property
    def is_code(self) -> bool:
        """Is there nothing else in it but function words?"""
        in_code = {place for literal in self.literals for place in literal.terms}
        return all(term.weak or place in in_code for place, term in enumerate(self.terms))


def parse_query(text: str, languages: Iterable[str]) -> Query:
    """`languages` are those of the sources. A query is too short to be placed among all that there are."""
    folded = fold(readable(clean(" ".join(text.split()))))  # formulas are indexed as they are printed
    if any(map(str.isalnum, unasked := _QUESTION.sub(" ", folded))):
        folded = unasked
    spaced = plain_words(folded)
    language = guess_language(spaced, dict.fromkeys([*languages, DEFAULT]))
    chunks = UNSPACED_RUN.sub(r" \1 ", folded).split()
    has_words = any(map(str.isalnum, folded))
    pieces = [(chunk, _code_in(chunk) or ("" if has_words else chunk)) for chunk in chunks]
    function_words = {word for word in spaced if word in LATIN[language] or word in OTHER_SCRIPTS}
    if function_words.issuperset(spaced) and not UNSPACED_RUN.search(folded) and not any(code for _, code in pieces):
        function_words = set()  # in a programming book, `if` and `while` are what people look for

    terms: list[Term] = []
    places: dict[str, int] = {}

    def place_of(token: str, *, weak: bool = False, makes_hit: bool = True) -> int:
        term = Term(token, stem_of(token, language), weak, makes_hit and not weak)
        place = places.setdefault(term.stem, len(terms))
        if place == len(terms):
            terms.append(term)
        elif term.makes_hit and not terms[place].makes_hit:
            terms[place] = term
        return place

    order, literals = [], []
    for chunk, code in pieces:
        words, extras = cut(code or chunk)
        if code:
            own = [place_of(word) for word in words]
            # Beside a word, a lone bracket or dot is on every page.
            marks = [place_of(extra, makes_hit=not words) for extra in extras if len(extra) > 1 or not words]
            literals.append(Literal(code, frozenset(own + marks), _whole(code)))
        elif UNSPACED_RUN.match(chunk):
            own = [place_of(word, makes_hit=not extras) for word in words]  # one character of several is no match
            for extra in extras:
                place_of(extra)
        else:
            own = [place_of(word, weak=word in function_words) for word in words]
        order += own
    return Query(terms, order, literals)


def _code_in(chunk: str) -> str:
    """The chunk without the punctuation of the sentence around it, if symbols are left. Otherwise nothing."""
    if chunk.isalnum() or UNSPACED_RUN.match(chunk):
        return ""
    typographic = "".join(mark for mark in chunk if not mark.isascii() and unicodedata.category(mark)[0] == "P")
    closing = _CLOSING.replace(":", "") if "::" in chunk else _CLOSING
    code, before = chunk, ""
    while code != before:
        before = code
        code = code.lstrip(_OPENING + typographic).rstrip(closing + typographic)
        if code.startswith("(") and not code.startswith("()"):
            code = code[1:]
        if code.count(")") > code.count("("):
            code = code.removesuffix(")")
    prose = _JOINERS.sub(" ", code)
    return code if code != "-" and plain_words(prose) != prose.split() else ""


def _whole(code: str) -> re.Pattern[str]:
    """Not as part of a longer name or operator: `=` is not in `==`."""
    before = "".join(f"(?<!{kind})" for kind in (_NAME, OPERATOR) if re.match(kind, code[0]))
    after = "".join(f"(?!{kind})" for kind in (_NAME, OPERATOR) if re.match(kind, code[-1]))
    return re.compile(before + re.escape(code) + after)
