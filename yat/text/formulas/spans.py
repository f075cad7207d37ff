"""Finds the formulas between dollar signs in Markdown."""

import re

from yat.text.patterns import regex

UNREAD = "[formula]"  # stands in a block's text for what could not be read for certain

# As pandoc reads dollars, and stricter at the close, so that prices and $HOME/$USER stay as they are.
DOLLARS = (
    r"\$\$(?P<display>(?:\\.|[^$\\]){1,4000}+)\$\$"
    r"|(?<![A-Za-z0-9_$\\])\$(?P<inline>(?!\s)(?:\\.|[^$\n\\]){1,2000}+(?<!\s))\$"
    r"(?![A-Za-z0-9_$])(?!\{|(?<=[/:]\$)\()"
)
FORMULA = regex(DOLLARS)
_WORD = regex(rf"(?:{DOLLARS}|\S)++")
_ESCAPED = regex(r"(\\+)\$")
_LITERAL = regex(r"(\\*)\$")


def latex_of(found: re.Match[str]) -> str:
    return (found["display"] or found["inline"]).strip()


def escaped(words: str) -> str:
    """Text in which no dollar sign can open a formula."""
    return _LITERAL.sub(r"\1\1\\$", words)


def unescaped(words: str) -> str:
    return _ESCAPED.sub(lambda found: found[1][: len(found[1]) // 2] + "$", words)


def pieces_of(text: str) -> list[str | re.Match[str]]:
    """Its words, with their dollar signs as they are printed, and between them its formulas."""
    pieces: list[str | re.Match[str]] = []
    end = 0
    for found in FORMULA.finditer(text):
        pieces += [unescaped(text[end : found.start()]), found]
        end = found.end()
    return [*pieces, unescaped(text[end:])]


def split_outside_formulas(text: str) -> list[str]:
    """As `str.split`, for cutting a text short: half of a formula is none."""
    return [word[0] for word in _WORD.finditer(text)]
