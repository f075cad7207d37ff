"""Finds the alternatives that a question offers in its own words, so that it can be asked as a choice."""

import re
from collections.abc import Sequence

from yat.extract.quotes import find_phrase
from yat.text.patterns import regex

_PAIRS = (("True", "False"), ("Yes", "No"))
_CLAUSE_END = regex(r"[?!:;()—\n]|\.(?!\d)")
_OR = regex(r",? or ")
_ARTICLE = regex(r"^(?:an?|the) ", re.IGNORECASE)
# The clause that opens so ends in the first alternative. After "Which is larger," the list stands by itself.
_ASKS = regex(r"^(?:is|are|was|were|does|do|did|will|would|has|have|can|should) ", re.IGNORECASE)
_LEADS_IN = regex(r"(?:which|what|who|when|where|how|if|in|at|for) ", re.IGNORECASE)
_SLACK = 2  # words by which an alternative may be longer than the key: "rise" and "stay the same"


def alternatives_in(ask: str, answers: Sequence[str]) -> tuple[str, ...]:
    """With the first answer among them. There are none unless the question is answered by picking one."""
    key = answers[0]
    for pair in _PAIRS:
        if key.casefold().rstrip(".") in map(str.casefold, pair) and key != "NO":  # which is a gas
            return pair
    for clause in _CLAUSE_END.split(ask):
        *before, last = _OR.split(clause)
        items = [item.strip() for item in ", ".join(before).split(", ")]
        for answer in answers if before else ():
            if found := _with_key([*items, last.partition(", ")[0]], _ARTICLE.sub("", answer), key):
                return found
    return ()


def _with_key(items: list[str], named: str, key: str) -> tuple[str, ...]:
    """Of "Does it rise, fall or stay level then", whose first and last items run on into the sentence."""
    *earlier, closing = (_ARTICLE.sub("", item) for item in items)
    size = len(named.split())
    is_cut = len(closing.split()) > size + _SLACK or f"{closing} ".casefold().startswith(f"{named} ".casefold())
    options = [" ".join(closing.split()[: size if is_cut else None])]
    while earlier and len(earlier[-1].split()) <= size + _SLACK and not _ASKS.match(earlier[-1]):
        if len(earlier) == 1 and len(options) > 1 and _LEADS_IN.match(earlier[0]):
            break
        options.insert(0, earlier.pop())
    if earlier and (len(options) == 1 or _ASKS.match(earlier[-1])):
        is_named = f" {earlier[-1]}".casefold().endswith(f" {named}".casefold())
        length = size if is_named else min(size, max(1, len(options[0].split())))
        options.insert(0, _ARTICLE.sub("", " ".join(earlier[-1].split()[-length:])))
    holding = [place for place, option in enumerate(options) if find_phrase(option, named)]
    if len(holding) != 1 or not all(options):
        return ()
    options[holding[0]] = key
    return tuple(options)
