"""Reads which exercise is meant by words such as "exercise 31 from chapter 4" or "ch. 4, #31"."""

import re
from typing import NamedTuple

from yat.text.patterns import regex

_NUMBER = r"\d+(?:\.\d+)*"
_MARK = r"(?:#|no\.?|number) ?"
_TITLE = rf"(?:exercise|problem|question|ex\.?) ?(?:{_MARK})?"
_PLACE = rf"(?:chapter|ch\.?|section|sec\.?|page|p\.?) ?{_NUMBER}"
_OF = r"(?:of|in|from|on) "
# A name that no answer would be taken for.
IN_FULL = (
    rf"{_TITLE}{_NUMBER},? (?:{_OF}(?:{_PLACE}|{_NUMBER})|{_PLACE})|{_PLACE}[,:]? {_TITLE}{_NUMBER}"
    rf"|(?:exercise|problem) (?:{_MARK})?{_NUMBER}"
)
_NUMBER_FIRST = regex(rf"(?:{_TITLE}|{_MARK})?(?P<number>{_NUMBER})\.?(?:,? (?:{_OF})?(?P<place>.+))?", re.I)
_PLACE_FIRST = regex(rf"(?:{_OF})?(?P<place>{_PLACE})[,:]? (?:{_TITLE}|{_MARK})?(?P<number>{_NUMBER})", re.I)


class ExerciseName(NamedTuple):
    number: str
    place: str


def exercise_named(text: str) -> ExerciseName:
    """Words with no exercise's number in them are a place."""
    text = " ".join(text.split())
    if found := _PLACE_FIRST.fullmatch(text) or _NUMBER_FIRST.fullmatch(text):
        return ExerciseName(found["number"], found["place"] or "")
    return ExerciseName("", re.sub(f"^{_OF}", "", text))
