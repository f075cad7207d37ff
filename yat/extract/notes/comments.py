"""Takes out what a note's app does not show: comments, and Templater's code. Either may span any other markup."""

import re
from collections.abc import Collection
from typing import NamedTuple

from yat.text.formulas.markdown_rules import INLINE_FORMULA
from yat.text.patterns import regex

_CLOSING = {"%%": "%%", "<!--": "-->", "<%": "%>"}
_CODE_SPAN = r"(?P<ticks>`++)(?:(?:(?!\n[ \t>]*\n).){1,2000}?(?<!`)(?P=ticks)(?!`))?"
# Whichever opens first wins: a comment may hold code, and code may hold the signs of a comment.
_OPENING = regex(
    r"^(?P<margin>(?:[ \t>]|[-*+] |\d{1,9}[.)] )*+)(?P<fence>`{3,}+(?![^\n`]*+`)|~{3,})"
    rf"|{_CODE_SPAN}|(?P<formula>\$|\\\()|\\.|(?P<comment>%%|<!--|<%)",
    re.MULTILINE | re.DOTALL,
)
_LOGBOOK = regex(r"^[ \t]*+:LOGBOOK:\n(?:[ \t]*+(?:CLOCK:|\* State).*\n)*+[ \t]*:END:$", re.MULTILINE)  # Logseq's
_BLANK_LINE = regex(r"\n[ \t]*\n")


class Uncommented(NamedTuple):
    text: str
    is_cut_short: bool = False  # by a comment that is never closed


def has_comments(text: str) -> bool:
    return any(opening in text for opening in (*_CLOSING, ":LOGBOOK:"))


def uncommented(text: str, code_lines: Collection[int]) -> Uncommented:
    """`code_lines` are the numbers of the lines of indented code and of displayed formulas."""
    last = {opening: text.rfind(closing) for opening, closing in _CLOSING.items()}
    kept: list[str] = []
    start = place = counted = line = 0
    is_cut_short = False
    while found := _OPENING.search(text, place):
        place, opening = found.end(), found["comment"]
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        if line in code_lines:
            continue
        if found["fence"]:
            place = _end_of_fence(text, found)
        elif found["formula"]:
            formula = INLINE_FORMULA.match(text, found.start())
            place = formula.end() if formula and _is_sure_formula(formula[0]) else place
        elif opening and last[opening] >= place:
            end = text.index(_CLOSING[opening], place) + len(_CLOSING[opening])
            first, place = _with_its_lines(text, found.start(), end)
            kept.append(text[start:first])
            start = place
        elif opening == "%%" and not text[found.start() - 1 : found.start()].isdigit():
            kept.append(text[start : found.start()])
            start, is_cut_short = len(text), bool(text[place:].strip())
            break
    return Uncommented(_LOGBOOK.sub("", "".join([*kept, text[start:]])), is_cut_short)


def _is_sure_formula(formula: str) -> bool:
    """Two prices with a comment between them are none."""
    return not _BLANK_LINE.search(formula) and not re.match(r"\$\d[\d.,]* [^\\^_=]*(?:%%|<!--)", formula)


def _end_of_fence(text: str, opening: re.Match[str]) -> int:
    """One in a quotation ends with it."""
    fence = opening["fence"]
    unquoted = r"|\n(?![ \t]*+>)" if ">" in opening["margin"] else ""
    closing = re.compile(rf"\n[ \t>]*+{fence[0]}{{{len(fence)},}}+[ \t]*+(?=\n|\Z){unquoted}")
    return found.end() if (found := closing.search(text, opening.end())) else len(text)


def _with_its_lines(text: str, start: int, end: int) -> tuple[int, int]:
    """The spaces after a comment that opens a line must not indent what follows."""
    if start and text[start - 1] != "\n":
        return start, end
    while text[end : end + 1] in (" ", "\t"):
        end += 1
    return start, end
