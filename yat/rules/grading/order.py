"""Tells from a question whether the order of its several answers matters."""

import re
from typing import Literal

from yat.text.patterns import regex

_FIXED = regex(
    r"\b(?:(?<!any )order(?! does(?:n't| not))|sequence|rank|arrange|sort|respectively|chronological\w*|next \w+ terms"
    r"|first \w+ terms|from \w+ to \w+est|first to last)\b|_{3,}[^_]+_{3,}",
    re.IGNORECASE,
)
_A_DEGREE = regex(r"(?i)\b(?:zero|zeroth|first|second|third|higher|\d(?:st|nd|rd|th))[ -]order\b")
_ANY = regex(
    r"\b(?:any order|order does(?:n't| not)|name|list|solve|solutions|roots|zeros|factors|divisors|what are"
    r"|(?:which|what|the) (?:two|three|four|five|six))\b",
    re.IGNORECASE,
)


def order_asked(prompt: str) -> Literal["fixed", "any", "unknown"]:
    if _FIXED.search(_A_DEGREE.sub("", prompt)):
        return "fixed"
    asks_twice = len(re.findall(r"\b(?:what|which|who|how)\b", prompt, re.IGNORECASE)) > 1
    return "any" if _ANY.search(prompt) and not asks_twice else "unknown"
