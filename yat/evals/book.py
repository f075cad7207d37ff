"""Scores the reading of a textbook against a list of its exercises and answers."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from yat.evals.input_files import PrintedExercise
from yat.extract.document import Exercise
from yat.text.formulas.readable import readable

_SAME_QUESTION = 0.7  # of the listed question's letters are in the one that was read
_SAME_KEY = 0.8
_COMPARED = 3000  # characters
_MARKUP = re.compile(r"^\W*(?:(?:[a-hA-H]|[1-9])[.)]|\|(?: --- \|)+)(?=\s|$)|\(\w\)|\\[A-Za-z]+", re.MULTILINE)


class BookScore(NamedTuple):
    exercises: int
    found: int
    answers: int
    joined: int  # the listed exercises that were given a key
    wrong: int  # those of them whose key is not the book's


def score_book(read: Sequence[Exercise], listed: Sequence[PrintedExercise]) -> tuple[BookScore, list[str]]:
    """Also returns a line on each fault. An exercise is found if one with its chapter and number has its words."""
    by_number = defaultdict[tuple[str, str], list[Exercise]](list)
    for exercise in read:
        by_number[exercise.chapter, exercise.number].append(exercise)
    counts, faults = Counter[str](), []
    for row in listed:
        candidates = by_number[str(row.chapter), str(row.number)]
        match = max(candidates, key=lambda one: _shared(row.question, _whole(one)), default=None)
        if not match or _shared(row.question, _whole(match)) < _SAME_QUESTION:
            faults.append(f"Chapter {row.chapter}, exercise {row.number} was not found.")
            continue
        candidates.remove(match)
        is_wrong = bool(match.key) and not _is_same_key(match.key or "", row.key or "")
        counts.update(found=1, joined=bool(match.key), wrong=is_wrong)
        if is_wrong or (row.key and not match.key):
            faults.append(f"Chapter {row.chapter}, exercise {row.number} has {'a wrong' if is_wrong else 'no'} key.")
    answers = sum(bool(row.key) for row in listed)
    return BookScore(len(listed), counts["found"], answers, counts["joined"], counts["wrong"]), faults


def _whole(exercise: Exercise) -> str:
    return "\n".join([exercise.question, *(exercise.choices or ())])


def _letters(text: str) -> str:
    """A list has its formulas flattened in a way of its own, and may lack the marks of an exercise's parts."""
    plain = unicodedata.normalize("NFKD", _MARKUP.sub("", readable(text)) or text).casefold()
    return "".join(filter(str.isalnum, plain))[:_COMPARED]


def _shared(listed: str, read: str) -> float:
    wanted = Counter(_pairs(listed))
    return (wanted & Counter(_pairs(read))).total() / wanted.total() if wanted else 1


def _pairs(text: str) -> list[str]:
    letters = _letters(text)
    return [letters[start : start + 3] for start in range(len(letters) - 2)]


def _is_same_key(read: str, listed: str) -> bool:
    """Its letters are nearly the same, and its digits are the same."""
    ours, theirs = _letters(read), _letters(listed)
    digits = [Counter(filter(str.isdigit, text)) for text in (ours, theirs)]
    is_same_number = (digits[0] - digits[1] + (digits[1] - digits[0])).total() <= digits[1].total() // 10
    return bool(listed) and is_same_number and SequenceMatcher(None, ours, theirs, autojunk=False).ratio() >= _SAME_KEY
