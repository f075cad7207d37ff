"""Splits two-column text into rows, whatever parts its cells, and reads the lines that Anki or Excel put above them."""

import csv
import re
from collections import Counter
from io import StringIO
from typing import NamedTuple

from yat.errors import YatError
from yat.extract.cards.card import MAX_CARDS

_SETTING = re.compile(r"#(separator|html|tags|columns|notetype|deck|if matches|\w+ column):(.*)\n", re.IGNORECASE)
_NAMED = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_FENCE = re.compile(r"\A\s{0,9}```\w*\n|\n```\s{0,9}\Z")  # around what was copied from a chat
_TITLE_ROWS, _TITLE_CHARS = 4, 80
_SAMPLE_CHARS = 100_000
_NEARLY_AS_GOOD = 0.8


class Rows(NamedTuple):
    cells: list[list[str]]  # with no empty row
    separator: str
    settings: dict[str, str]  # of Anki's, such as {"html": "true"}


def rows_of(text: str, separators: str) -> Rows:
    """`separators` are those that it may have, the likeliest first. A title above the rows is passed over."""
    settings, start, text = dict[str, str](), 0, _FENCE.sub("", text)
    while found := _SETTING.match(text, start):
        settings[found[1].lower()], start = found[2].strip(" "), found.end()
    text, named = text[start:], settings.get("separator", "")
    if excel := re.match(r"sep=(.)\n", text):
        text, named = text[excel.end() :], excel[1]
    if "\n" not in text.strip() and all(re.search("[\t,]", row) for row in text.strip("; \n").split(";")):
        text = text.replace(";", "\n")  # as Quizlet can end its rows
    if text.count("\n") > 10 * MAX_CARDS:
        raise too_many()
    separator = _NAMED.get(named.lower(), named)
    if len(separator) != 1 or separator == '"':
        separator = _likeliest(text[:_SAMPLE_CHARS], separators)
    if not settings:
        text = re.sub(rf"\A(?:[^{{{re.escape(separator)}\n\"]{{0,{_TITLE_CHARS}}}\n){{1,{_TITLE_ROWS}}}", "", text)
    return Rows(_split(text, separator), separator, settings)


def too_many() -> YatError:
    return YatError(f"it is over the limit of {MAX_CARDS:,} cards. Split it.")


def _likeliest(sample: str, separators: str) -> str:
    """The one that parts the most rows. Commas are common in cells too, so an earlier one need only come near."""

    def share(separator: str) -> float:
        rows = _split(sample, separator, is_whole=False)
        return sum(len(row) > 1 for row in rows) / max(1, len(rows))

    shares = {separator: share(separator) for separator in separators}
    best = max(shares.values())
    is_good = (one for one in separators if shares[one] >= (best / 2 if one == "\t" else _NEARLY_AS_GOOD * best))
    chosen = next(is_good)
    return "," if chosen == ";" and "," in separators and _has_comma_first(sample) else chosen


def _has_comma_first(sample: str) -> bool:
    """Whether its semicolons stand inside the cells, as in "groß,big; large"."""
    lines = [line for line in sample.split("\n") if line.strip()]
    return 2 * sum(bool(re.match(r'[^;,]*,(?:"|[^\s\d][^;]*; )', line)) for line in lines) > len(lines)


def _split(text: str, separator: str, *, is_whole: bool = True) -> list[list[str]]:
    """Quizlet quotes nothing, so quotation marks that do not pair up as a spreadsheet's do are part of the text."""
    try:
        rows = list(csv.reader(StringIO(text), delimiter=separator, strict=is_whole, skipinitialspace=separator != " "))
    except csv.Error:
        rows = [line.split(separator) for line in text.split("\n")]
    rows = [row for row in rows if any(map(str.strip, row))]
    widths = Counter(map(len, rows))
    if separator in ",;" and '"' not in text and len(widths) > 1 and min(widths.keys() - {1}) == 2 and len(rows[0]) > 1:
        # A spreadsheet gives every row the same cells, so the further commas here are in the definitions.
        return [line.split(separator, 1) for line in text.split("\n") if line.strip(f"{separator} ")]
    return rows
