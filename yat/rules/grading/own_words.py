"""Tells whether a text is the learner's own, whether a quote is really in it, and whether an edit is only spelling."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from yat.records.kinds import Idea
from yat.rules.grading.negation import denials
from yat.rules.grading.numbers import plain
from yat.text.tokens import content_terms, search_terms, words

_RUN = 4  # words in a row that two writers seldom share by chance
_PHRASE = 6  # words; fewer, such as "displacement is the change in", are anyone's
_LONG_RUN = 12  # a lifted clause, however much stands around it
_MOSTLY = 0.6
_BARE_TERMS = 6  # with fewer, anyone who has the idea may hit on the same content words
_RECALLED_TERMS = 4  # as many as a short definition has, with its term
_OWN_TERMS = 2  # what an explanation must add to its question, at the least
_QUOTE_TERMS = 2
_SLIPS_PER_WORD = 2


def is_copied(text: str, originals: Sequence[str]) -> bool:
    """Case, punctuation and endings are ignored, and so is a changed word here and there, or a dropped small one."""
    if _is_lifted(search_terms(text), map(search_terms, originals), _PHRASE):
        return True
    bare = content_terms(text)
    return len(bare) >= _BARE_TERMS and _is_lifted(bare, map(content_terms, originals), _RUN)


def may_be_recalled(text: str, originals: Sequence[str]) -> bool:
    """Whether it shares so little with them that whoever knows the idea might say it so, as with a short definition."""
    terms = search_terms(text)
    marks = _marked(terms, map(search_terms, originals))
    shared = [word for word, is_shared in zip(words(text), marks, strict=True) if is_shared]
    bare = _marked(content_terms(text), map(content_terms, originals))
    return len(shared) < _LONG_RUN and max(len(content_terms(" ".join(shared))), sum(bare)) <= _RECALLED_TERMS


def _is_lifted(terms: list[str], originals: Iterable[list[str]], fewest: int) -> bool:
    copied = _marked(terms, originals)
    longest = max((len(list(run)) for is_known, run in groupby(copied) if is_known), default=0)
    return longest >= _LONG_RUN or (bool(longest) and sum(copied) >= max(_MOSTLY * len(terms), min(fewest, len(terms))))


def _marked(terms: list[str], originals: Iterable[list[str]]) -> list[bool]:
    """For each term, whether it is in a run that an original has."""
    runs = {tuple(terms[start : start + _RUN]) for start in range(len(terms) - _RUN + 1)}
    known = {run for original in originals for run in _runs(original) if run in runs}
    copied = [False] * len(terms)
    for start, run in enumerate(_runs(terms)):
        if run in known:
            copied[start : start + _RUN] = [True] * _RUN
    return copied


def _runs(terms: list[str]) -> Iterable[tuple[str, ...]]:
    return zip(*(terms[offset:] for offset in range(_RUN)), strict=False)


def says_something(text: str, prompt: str) -> bool:
    return len(set(content_terms(text)) - set(content_terms(prompt))) >= _OWN_TERMS


def is_quoted(quote: str, text: str) -> bool:
    """Whether the quote is in the text. It needs some substance, or to be the whole text: "the" is in anything."""
    part, whole = words(quote), words(text)
    has_substance = len(content_terms(quote)) >= _QUOTE_TERMS or part == whole
    return bool(part) and has_substance and f" {' '.join(part)} " in f" {' '.join(whole)} "


def quotes_hold(quotes: Sequence[str], ideas: Sequence[Idea], text: str) -> bool:
    """Whether there is a quote from the text for each idea, and none stands for two."""
    distinct = {tuple(words(quote)) for quote in quotes}
    return len(quotes) == len(distinct) == max(1, len(ideas)) and all(is_quoted(quote, text) for quote in quotes)


def beyond_spelling(before: str, after: str) -> str | None:
    """Why `after` is more than a respelling of `before`, or None if it is no more."""
    old, new = before.split(), after.split()
    if len(old) != len(new):
        return "it adds or removes words"
    for first, second in zip(old, new, strict=True):
        bare = [re.sub(r"\W", "", word).casefold() for word in (first, second)]
        allowed = 1 if min(map(len, bare)) <= _RUN else _SLIPS_PER_WORD
        turns_round = denials(plain(first)) != denials(plain(second))
        if turns_round or re.findall(r"-?\d+", first) != re.findall(r"-?\d+", second) or _slips(*bare) > allowed:
            return f"“{first}” to “{second}” is more than a slip"
    return None


def _slips(first: str, second: str) -> int:
    if sorted(first) == sorted(second):  # swapped letters
        return sum(a != b for a, b in zip(first, second, strict=True)) // 2
    edits = SequenceMatcher(None, first, second).get_opcodes()
    return sum(max(end - start, to_end - to) for edit, start, end, to, to_end in edits if edit != "equal")
