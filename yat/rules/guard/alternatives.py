"""Finds the alternatives that a question offers: its options, the sides of an "or", or true and false."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from yat.extract.textbook.choices import is_bare_letter, letter_of, lettered
from yat.rules.grading.numbers import letters, plain
from yat.rules.guard.context import GuardContext
from yat.rules.guard.key_mentions import spoken_sentences, without_latex
from yat.text.patterns import regex
from yat.text.tokens import UNSPACED, stems

Name = tuple[str, ...]  # the stems of an alternative's words

_TOKEN = regex(r"(?:(?<![\w)])-)?\d+(?:[.,/]\d+)*|\w+(?:\+\+|#(?!\w))?")
_FILLERS = frozenset(("a", "an", "the", "to", "of", "in", "on", "as", "is", "it", "does", "either"))
_SEPARATOR = regex(r",? (or) |,(?!\d)")
_LISTED_WORDS = 3  # between two commas; more are a clause, and no item of the list
_SIDE_OF_OR = 2  # words that may stand between the key and its "or"
TRUTHS = (("true",), ("fals",))


class Token(NamedTuple):
    stem: str
    start: int
    end: int


class Offer(NamedTuple):
    names: tuple[Name, ...]
    right: int  # the key's place among them
    question: str  # without its options
    is_lettered: bool = False

    @property
    def is_number(self) -> bool:
        """Whether the key is a number, with a unit at most."""
        return bool(re.fullmatch(r"-?\d\S*(?: \S+){0,2}", " ".join(self.names[self.right])))

    @property
    def subject(self) -> set[str]:
        """The question's own words."""
        return set(name_of(self.question)).difference(*self.names)


def tokens_of(sentence: str) -> list[Token]:
    """The words and numbers of a `plain` text, but for those that differ between two wordings of one alternative."""
    found = [match for match in _TOKEN.finditer(sentence) if match[0] not in _FILLERS]
    return [Token(stem, *match.span()) for match, stem in zip(found, stems([m[0] for m in found]), strict=True)]


def name_of(text: str) -> Name:
    return tuple(token.stem for token in tokens_of(plain(without_latex(text))))


def offer_of(key: str, context: GuardContext) -> Offer | None:
    """None unless the key is one of several answers that the question names."""
    told = context.said_by("tutor")
    for question, options in [(" ".join(told), context.options), *map(lettered, told)]:
        if (right := _place_among(options, key)) is not None:
            return Offer(tuple(map(name_of, options)), right, question, is_lettered=True)
    if name_of(key) in TRUTHS and re.search(r"true ?(?:or|/) ?false", plain(" ".join(told))):
        return Offer(TRUTHS, TRUTHS.index(name_of(key)), " ".join(told))
    if re.search(f"[{UNSPACED}]", key):
        return None
    offers = (_either_or(sentence, name_of(key), text) for text in told for sentence in spoken_sentences(text))
    return next(filter(None, offers), None)


def _place_among(options: Sequence[str], key: str) -> int | None:
    texts = [letters(option) for option in options]
    place = texts.index(letters(key)) if letters(key) in texts else letter_of(key) if is_bare_letter(key) else None
    return place if place is not None and place < len(options) else None


def _either_or(sentence: str, key: Name, question: str) -> Offer | None:
    if not key or not re.search(r"\?|\b(?:whether|either|which|choose|decide|say|state)\b|:", sentence):
        return None
    for clause in re.split(r"[:;()—?]", sentence):
        items = _items(clause)
        shared = set.intersection(*map(set, items)) if items else set()  # "a vector quantity or a scalar quantity"
        *sides, own = (tuple(stem for stem in item if stem not in shared) for item in (*items, key))
        if not sides or not own or not all(sides):
            continue
        # The first and the last run on into the question, so each is taken to be as long as the key.
        reach = len(own) + _SIDE_OF_OR
        near = [sides[0][-reach:], *sides[1:-1], sides[-1][:reach]]
        places = [place for place, side in enumerate(near) if set(own) <= set(side)]
        if len(places) == 1:
            names = [sides[0][-len(own) :], *sides[1:-1], sides[-1][: len(own)]]
            names[places[0]] = own
            return Offer(tuple(names), places[0], question)
    return None


def _items(clause: str) -> list[Name]:
    """What stands before and after its last "or", and between the commas that lead up to it."""
    pieces = _SEPARATOR.split(clause)
    texts, links = pieces[::2], pieces[1::2]
    if "or" not in links:
        return []
    last = len(links) - links[::-1].index("or")
    first = last - 1
    while first and (links[first - 1] or len(texts[first].split()) <= _LISTED_WORDS):
        first -= 1
    if not links[first] and re.match(r" ?(?:which|what|who)\b", texts[first]):  # "Which is larger, 3/4 or 2/3?"
        first += 1
    return [name_of(text) for text in texts[first : last + 1]]
