"""Reads Anki's cloze deletions, such as {{c1::Paris::a city}}, which may stand inside one another."""

import re
from typing import NamedTuple

GAP = "[…]"
MAX_GAPS = 200  # in one text, all of which each of its cards repeats
TOO_MANY_GAPS = f"with over {MAX_GAPS} gaps"

_TOKEN = re.compile(r"\{\{c(\d{1,4}(?:,\d{1,4}){0,50})::|\}\}|::|\\[()\[\]]|\[/?\$\$?\]")
_DEEPEST = 20
_OPENS_MATHS = {
    "\\(": True,
    "\\[": True,
    "[$]": True,
    "[$$]": True,
    "\\)": False,
    "\\]": False,
    "[/$]": False,
    "[/$$]": False,
}


class Cloze(NamedTuple):
    text: str  # with a gap for each deletion of this card, and the words of the others
    answers: list[str]


class _Deletion:
    def __init__(self, opening: str, numbers: set[int], *, is_in_maths: bool) -> None:
        self.opening, self.numbers, self.is_in_maths = opening, numbers, is_in_maths
        self.whole: list[str] = []
        self.asked: list[str] = []  # the same, with gaps
        self.answers: list[str] = []
        self.hint: list[str] | None = None

    def write(self, whole: str, asked: str) -> None:
        if self.hint is None:
            self.whole.append(whole)
            self.asked.append(asked)
        else:
            self.hint.append(whole)


def numbers_in(html: str) -> list[int]:
    return sorted({int(number) for token in _TOKEN.finditer(html) if token[1] for number in token[1].split(",")} - {0})


def cloze_of(html: str, number: int) -> Cloze:
    """The card with that number. Both its text and its answers are still HTML."""
    open_ones, is_in_maths, end = [_Deletion("", set(), is_in_maths=False)], False, 0
    for token in _TOKEN.finditer(html):
        inner, between, end = open_ones[-1], html[end : token.start()], token.end()
        inner.write(between, between)
        if token[1] and len(open_ones) <= _DEEPEST:
            open_ones.append(_Deletion(token[0], set(map(int, token[1].split(","))), is_in_maths=is_in_maths))
        elif token[0] == "::" and inner.opening and inner.hint is None:
            inner.hint = []
        elif token[0] == "}}" and inner.opening:
            _close(open_ones.pop(), open_ones[-1], number)
        else:
            is_in_maths = _OPENS_MATHS.get(token[0], is_in_maths)
            inner.write(token[0], token[0])
    open_ones[-1].write(html[end:], html[end:])
    # One that is never closed is text.
    text = "".join(one.opening + "::".join(map("".join, filter(None, [one.asked, one.hint]))) for one in open_ones)
    return Cloze(text, [answer for one in open_ones for answer in one.answers])


def _close(inner: _Deletion, outer: _Deletion, number: int) -> None:
    whole, hint = "".join(inner.whole), "".join(inner.hint or ())
    if number not in inner.numbers:
        outer.write(whole, "".join(inner.asked))
        outer.answers += inner.answers
    elif inner.is_in_maths:
        outer.write(whole, rf"[\text{{{hint}}}]" if hint else r"[\ldots]")
        outer.answers.append(rf"\({whole}\)")
    else:
        outer.write(whole, f"[{hint}]" if hint else GAP)
        outer.answers.append(whole)
