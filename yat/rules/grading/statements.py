"""Grades an answer against a key that is a sentence. Rules cannot see a paraphrase, so most answers are `unsure`."""

import re
from collections import Counter
from difflib import SequenceMatcher
from typing import Literal

from yat.rules.grading.negation import denials, reversals
from yat.rules.grading.numbers import numbers_in
from yat.text.dictionary import is_word
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, content_terms, search_terms, singular, stems, words

_CHOICE = regex(r"(\w+)(?:'s|s')?(?: ?[,;:)]|\.(?!\d)| -| because\b|$)")
_EITHER = regex(r"(\w{3,}) or (?:an? )?(\w{3,})[^.?]*\?")
_SIDES = {"yes": True, "true": True, "agree": True, "no": False, "false": False, "disagree": False}
_EMPTY_WORDS = STOP_WORDS - {"more", "most", "before", "after", "all", "only"}
_RESTATED, _COPIED = 0.6, 0.8  # shares of the key's words that an answer has in the key's order
_RICH_KEY, _NEW_IDEAS, _THIN_ANSWER = 6, 4, 2  # counted in distinct content words
_ROOT = 4  # letters that relatives share where the stemmer leaves them apart: "high" and "higher"


def grade_statement(answer: str, key: str, prompt: str) -> Literal["correct", "wrong", "unsure"]:
    """All three texts are `plain`."""
    if not words(answer) or _chooses_otherwise(answer, key, prompt) or _is_beside_the_point(answer, key, prompt):
        return "wrong"
    if (is_same := _picks_the_same(answer, key, prompt)) is not None:
        return "correct" if is_same else "wrong"
    said, wanted = _ideas(answer), _ideas(key)
    turns = reversals(set(search_terms(answer)), set(search_terms(key)))
    denied = denials(answer) != denials(key)
    if _bare(re.sub(r"^not\b", "", answer)) == _bare(key) and denied:
        return "wrong"
    in_order = sum(block.size for block in SequenceMatcher(None, said, wanted, autojunk=False).get_matching_blocks())
    if not wanted or in_order < _RESTATED * len(wanted) or len(said) > 2 * len(wanted) + 2:
        return "unsure"
    if turns + denied:
        is_copy = in_order >= _COPIED * len(wanted) and len(said) <= len(wanted)
        return "wrong" if is_copy and turns + denied == 1 else "unsure"  # two turns may cancel out
    has_numbers = {n.value for n in numbers_in(key)} <= {n.value for n in numbers_in(answer)}
    offers_more = words(answer).count("or") > words(key).count("or")
    # One word can carry the whole answer, so only those that the question gave away may be missing.
    complete = set(wanted) - set(_ideas(prompt)) <= set(said)
    # A word that the key has twice can hide its opposite: "prices fall when demand rises".
    complete &= not reversals(set(Counter(said) - Counter(wanted)), set(Counter(wanted) - Counter(said)))
    # Swapping who does what to whom moves two words.
    moved = (Counter(said) & Counter(wanted)).total() - in_order
    return "correct" if complete and moved < 2 and has_numbers and not offers_more else "unsure"


def _bare(text: str) -> list[str]:
    return [singular(word) for word in words(text)]


def _ideas(text: str) -> list[str]:
    """What a key has in brackets is another way to say it."""
    return stems([word for word in words(re.sub(r" \([a-z ]*\)", "", text)) if word not in _EMPTY_WORDS])


def _chooses_otherwise(answer: str, key: str, prompt: str) -> bool:
    """The key opens with its choice ("No.", "B."), and the answer with another that the question offers."""
    given, wanted = _CHOICE.match(answer), _CHOICE.match(key)
    if not given or not wanted or singular(given[1]) == singular(wanted[1]):
        return False
    if given[1] in _SIDES and wanted[1] in _SIDES:
        return _SIDES[given[1]] != _SIDES[wanted[1]]
    if len(given[1]) == len(wanted[1]) == 1:
        return given[1].isalpha() and wanted[1].isalpha()
    return {given[1], wanted[1]} <= set(words(prompt)) - STOP_WORDS


def _picks_the_same(answer: str, key: str, prompt: str) -> bool | None:
    """The question offers two words and wants no reason, the key has one of them, and the answer is one alone."""
    offered = _EITHER.search(prompt)
    if not offered or denials(key) or re.search(r"\b(?:why|explain|how)\b", prompt) or prompt.count("?") > 1:
        return None
    keyed = [word for word in offered.groups() if word in words(key)]
    return answer.strip(". ") == keyed[0] if len(keyed) == 1 and answer.strip(". ") in offered.groups() else None


def _is_beside_the_point(answer: str, key: str, prompt: str) -> bool:
    """A few words, none of them the key's, cannot hold a key with many ideas."""
    said, wanted, asked = ({term[:_ROOT] for term in content_terms(text)} for text in (answer, key, prompt))
    is_rich = len(wanted) >= _RICH_KEY and len(wanted - asked) >= _NEW_IDEAS
    is_english = all(word in STOP_WORDS or is_word(word) for word in words(answer))
    return is_rich and is_english and len(said) <= _THIN_ANSWER and not said & wanted
