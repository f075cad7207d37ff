"""Reads what a mark scheme tells the marker after an answer, as in "0.5 (accept -0.5; do not accept 2)"."""

import re
from functools import lru_cache
from itertools import islice, product

from yat.extract.textbook.choices import lettered
from yat.text.patterns import regex

_MOST = 32  # ways to put the parts together
_NOTE = regex(
    r"(?i)(?:\s*[(\[;,\n]|\.\s|\s[–—-]\s|\s(?=(?-i:[A-Z])))\s*"
    r"(?:(?P<accepts>(?:also )?(?:accept|allow|condone)|(?<=[(\[])or)|do not (?:accept|allow|credit)|don['’]t accept"
    r"|reject|ignore|(?<=[(\[])not)\b:?\s*"
)


@lru_cache(maxsize=4096)
def accepted_by(key: str) -> tuple[str, ...]:
    """The key without such notes, and then each other answer that they accept."""
    if not _NOTE.search(key):
        return (key,)
    stem, parts = lettered(key)
    if stem or not parts:
        return _of_part(key)
    ways = islice(product(*map(_of_part, parts)), _MOST)
    return tuple(" ".join(f"({letter}) {part}" for letter, part in zip("abcdefgh", way, strict=False)) for way in ways)


def is_open_ended(key: str) -> bool:
    """Whether it accepts something that it only describes, such as "any value from 4 to 5"."""
    return any(re.search(r"[^\W\d]{3}|\d ?[–—-] ?\d|\bto\b|±", one) for one in _others(key))


def _of_part(part: str) -> tuple[str, ...]:
    return _NOTE.split(part, maxsplit=1)[0] or part, *_others(part)


def _others(text: str) -> list[str]:
    pieces = _NOTE.split(text)
    clauses = (clause for accepts, clause in zip(pieces[1::2], pieces[2::2], strict=True) if accepts)
    # A bracket that the clause did not open is the end of the note.
    closed = (re.match(r"(?:[^()\[\]]|\([^()]*\))*", clause) for clause in clauses)
    found = (one.strip(" .;\n") for clause in closed if clause for one in re.split(r" or | / |[,;] ", clause[0]))
    return list(filter(None, found))
