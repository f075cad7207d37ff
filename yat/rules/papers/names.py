"""Reads which paper, and which of its questions, is meant by words such as "question 3 of the 2019 paper"."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from yat.text.patterns import regex

_KIND = r"(?:papers?|\w*sheets?|problem sets?|psets?|homework|hw|assignment|tutorial|midterm|exam)"
_QUESTION = r"(?:question|problem|exercise|qn?|no\.?|#) ?"
_NUMBER = r"[a-d]?\d{1,3}(?:\.\d{1,2})?"
_WORDS = r"(?:[\w.'’-]+ ){0,4}"
_NAME = rf"{_WORDS}[\w-]*{_KIND}(?:[ _-]?[\w.-]+){{0,3}}"
# Requests that no answer would be taken for.
ONE_QUESTION = (
    rf"{_QUESTION}{_NUMBER}(?: (?:in|of) (?:section|part) \w+)?,? (?:of|from|in|on) {_NAME}"
    rf"|{_NAME},? {_QUESTION}{_NUMBER}"
)
WHOLE_PAPER = (
    rf"{_WORDS}(?:(?:past|exam|19\d\d|20\d\d) papers?|(?:problem |work)sheets?|20\d\d (?:exam|midterm))"
    r"(?: [\w-]+){0,2}"
    r"|(?:the )?(?:paper|sheet|problem set|homework) \d{1,4}|the midterm"
)
_NAMED_NUMBER = regex(rf"(?<![\w-]){_QUESTION}({_NUMBER})[a-h]?\b|^({_NUMBER})(?= (?:of|from|in|on) )", re.IGNORECASE)
_SET = regex(r"\b(?:section|part) ([a-h]|[ivx]{1,4}|\d)\b", re.IGNORECASE)
_SAYS_NOTHING = frozenset("the a an my our of from in on for s".split())  # noqa: SIM905
_OF_ANY_PAPER = frozenset("past paper papers problem problems sheet sheets exam question questions".split())  # noqa: SIM905


class PaperName(NamedTuple):
    stems: list[str]  # of the papers that fit
    number: str = ""
    set_name: str = ""


def paper_named(text: str, titles: Mapping[str, str]) -> PaperName:
    """`titles` has the words on each paper's cover, by stem."""
    text = " ".join(text.split())
    if exact := [stem for stem in titles if stem.casefold() == text.casefold()]:
        return PaperName(exact)
    number, in_set = _NAMED_NUMBER.search(text), _SET.search(text)
    rest = _SET.sub(" ", _NAMED_NUMBER.sub(" ", text, count=1)).strip(" ,")
    stems, name = _papers(rest, titles), (number[1] or number[2]).upper() if number else ""
    if not stems and not name and (last := re.fullmatch(rf"(.+) ({_NUMBER})", rest, re.IGNORECASE)):
        # "midterm 3" is its third question, but with only sheet 2 there, "sheet 3" is no question of it.
        is_whole = [stem for stem in titles if _words(stem) == _words(last[1])]
        stems, name = is_whole, last[2].upper()
    return PaperName(stems, name, in_set[1].lower() if in_set else "")


def _papers(text: str, titles: Mapping[str, str]) -> list[str]:
    """Those whose name is the words, or else has them all, or else has them with the help of its cover."""
    said = _words(re.sub(r":[ps]\d+$", "", text))
    telling = said - _OF_ANY_PAPER
    for fits in (
        lambda stem: said == _words(stem),
        lambda stem: said <= _words(stem),
        lambda stem: said <= _words(f"{stem} {titles[stem]}"),
        lambda stem: telling <= _words(f"{stem} {titles[stem]}"),
    ):
        if found := list(filter(fits, titles)):
            return found
    return []


def _words(text: str) -> set[str]:
    return {word.lstrip("0") or word for word in re.findall(r"[^\W\d_]+|\d+", text.casefold())} - _SAYS_NOTHING
