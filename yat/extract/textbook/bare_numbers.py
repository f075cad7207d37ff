"""Finds the numbers of exercises and answers that have neither a full stop nor bold type."""

import re
from itertools import pairwise

from yat.extract.textbook.book import Book, Entry

_BARE = re.compile(r"((?:\d{1,3}\.)?)(\d{1,3})(?= )")
_LINE = 30  # characters


def mark_bare_numbers(book: Book) -> bool:
    """They count on from the line under a title, and become their blocks' leads. Returns whether there were any."""
    rows: list[list[tuple[Entry, re.Match[str]]]] = [[]]
    for before, entry in pairwise(book.entries):
        is_first = before.is_title
        is_plain = entry.block.kind in ("prose", "list", "note") and not entry.block.look.lead
        if entry.is_title:
            rows.append([])
        elif is_plain and entry.under.topic in ("answers", "exercises") and (found := _BARE.match(entry.text)):
            last = rows[-1][-1][1] if rows[-1] else None
            is_wrapped = (
                len(before.text) > _LINE and before.text[-1].isalpha() and entry.text[found.end() + 1 :][:1].islower()
            )
            if is_wrapped and not is_first:  # as in "by Theorem", and then "1.4 and its corollary"
                continue
            if (last[1] == found[1] and 0 < int(found[2]) - int(last[2]) <= 2) if last else is_first:
                rows[-1].append((entry, found))
    labelled = [item for row in rows if len(row) > 1 for item in row]
    for entry, number in labelled:
        entry.block.look = entry.block.look._replace(lead=number[0])
    return bool(labelled)
