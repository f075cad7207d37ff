"""Writes a table in Markdown, and reads its cells back."""

from collections.abc import Iterable

from yat.text.patterns import regex

_BAR = regex(r"(?<!\\)\|")
_RULE = regex(r"\|(?: --- \|)+")


def markdown_table(rows: Iterable[Iterable[str]]) -> str:
    """The first row heads the columns. Rows with nothing in them are left out."""
    filled = [row for cells in rows if any(row := [cell.replace("|", r"\|") for cell in cells])]
    width = max(map(len, filled), default=0)
    lines = [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in filled]
    return "\n".join([*lines[:1], "|" + " --- |" * width, *lines[1:]]) if filled else ""


def rows_in(text: str) -> list[list[str]]:
    """Of a table that `markdown_table` wrote. Any other lines, such as its caption, are passed over."""
    lines = [line for line in text.split("\n") if line.startswith("| ")]
    return [
        [cell.strip().replace(r"\|", "|") for cell in _BAR.split(line)[1:-1]]
        for place, line in enumerate(lines)
        if place != 1 or not _RULE.fullmatch(line)
    ]


def caption_in(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if line and not line.startswith("| "))
