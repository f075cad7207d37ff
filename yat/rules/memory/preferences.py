"""Tells whether two preferences are one wish in other words. Opposite wishes share most words too, and stay two."""

import re

from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, stems, words

# The small words that say what is wanted when, or how much of it.
_QUALIFIERS = frozenset(
    words("before after first last more less few fewer most only if unless when while without not rarely too other")
)
_FRAMING = (STOP_WORDS - _QUALIFIERS) | frozenset(
    words("""prefer prefers preferred like likes love enjoy want wants wish need rather instead please really always
    usually generally much just give given get gets getting see seeing show shown use using keep kept make having
    being learn best better remember now over d m s ll am thanks""")
)
_DISLIKE = regex(r"\b(?:(?:do|does|ca|wo)n['’]?t|no|never|hates?|dislikes?|avoid|stop|skip)\b")
_ONE_WORD = {"answer": "repli", "respons": "repli", "brief": "short", "shorter": "short", "longer": "long"}
_ENOUGH = 3  # words, for one more to be a detail


def wish_in(text: str) -> list[str]:
    """What is wished, in order, without the words that only say that it is."""
    said = [word for word in words(_DISLIKE.sub("not", text.lower())) if word not in _FRAMING]
    return [_ONE_WORD.get(stem, stem) for stem in stems(said)] or words(text)


def says_all_of(text: str, other: str) -> bool:
    """`text` is the same wish as `other`, or that wish with one more detail."""
    full, part = wish_in(text), wish_in(other)
    qualifiers = set(stems(sorted(_QUALIFIERS)))
    if full == part:
        return True
    if len(full) == 2 and sorted(full) == sorted(part):  # "short replies" and "keep replies short"
        return qualifiers.isdisjoint(full) and all(map(_is_one_phrase, (text, other)))
    details = [word for place, word in enumerate(full) if full[:place] + full[place + 1 :] == part]
    return len(part) >= _ENOUGH and any(word not in qualifiers for word in details)


def _is_one_phrase(text: str) -> bool:
    """Unlike "diagrams to text", whose order is its meaning."""
    return not re.search(r"\b(?:to(?! be\b)|over|than|instead|rather|then)\b", text.lower())
