"""Tells whether one word is merely the plural of another: "cells" is, and "news", "goods" and "hablas" are not.

An ending cannot tell, so this asks the dictionary.
"""

from typing import Literal

from yat.text.dictionary import is_irregular_plural, is_noun

Plural = Literal["plural", "own word", "unknown"]


def relation(one: str, other: str) -> Plural | None:
    """What the longer word is to the shorter. None if it does not even look like its plural."""
    short, long = sorted((one.lower(), other.lower()), key=len)
    if is_irregular_plural(short, long) or is_irregular_plural(long, short):
        return "plural"
    regular = [f"{short}es"] * short.endswith(("s", "x", "z", "ch", "sh", "o"))
    regular += [f"{short}s"] * (not short.endswith("s")) + [f"{short[:-1]}ies"] * short.endswith("y")
    if long not in regular:
        return None
    if is_noun(long):
        return "own word"
    return "plural" if is_noun(short) else "unknown"


def is_name(word: str) -> bool:
    """Whether it is a name that only looks like a plural, as "Windows" is."""
    return word.istitle() and is_noun(word)
