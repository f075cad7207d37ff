"""Small pieces of the sentences that connectors write."""

from collections.abc import Sequence

from yat.text.cleaning import one_line

_NAMED = 3


def of_them_empty(number: int) -> str:
    return f", {number:,} of them empty" if number else ""


def some_of(names: Sequence[str]) -> str:
    rest = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(map(one_line, names[:_NAMED])) + rest
