"""Reads a key that is set as a table, with its numbers down some of its columns or along its first row."""

import re
from collections import defaultdict
from itertools import pairwise

from yat.extract.document import Answer
from yat.extract.textbook.book import Entry
from yat.text.tables import rows_in

_LABEL = re.compile(r"Q?(\d{1,3})\.? ?(\([a-h]\)(?: ?\([ivx]+\))?)?")
_NUMBERED = re.compile(r"(\d{1,3})[.)] (.+)")


def answers_in_table(entry: Entry) -> list[Answer]:
    """There are none if it is any other table."""
    rows = rows_in(entry.text) if entry.block.kind == "table" else []
    if (whole := [_NUMBERED.fullmatch(cell) for row in rows for cell in row if cell]) and all(whole):
        rows = sorted(([found[1], found[2]] for found in whole if found), key=lambda row: int(row[0]))
    elif len(rows) == 2 and len(rows[0]) > 2 and _count_on(rows[0][1:]):
        rows = [list(column) for column in zip(*rows, strict=False)]
    if not rows:
        return []
    heads = None if _LABEL.fullmatch(rows[0][0]) else rows.pop(0)
    width = len(rows[0]) if rows else 0
    texts = defaultdict[str, list[str]](list)
    for column in [at for at in range(width - 1) if (heads[at] == heads[0] if heads else at % 2 == 0)]:
        cells = [row[column : column + 2] for row in rows if any(row[column : column + 2])]
        if not _count_on([number for number, _ in cells]):
            return []
        for label, text in ((_LABEL.fullmatch(number), text) for number, text in cells):
            if label and text:
                texts[label[1]].append(f"{label[2] or ''} {text}".lstrip())
    reliable = entry.block.reliable
    return [Answer(number, " ".join(parts), [entry.place], reliable=reliable) for number, parts in texts.items()]


def _count_on(cells: list[str]) -> bool:
    labels = [(int(found[1]), found[2] or "") for cell in cells if (found := _LABEL.fullmatch(cell))]
    return len(labels) == len(cells) and all(one < other for one, other in pairwise(labels))
