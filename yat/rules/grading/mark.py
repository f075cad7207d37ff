"""What the rules make of an answer. `correct` and `wrong` need evidence, and all else is `unsure`."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

# `partial` is near enough to deserve a second try. `unsure` leaves the verdict to a model or the learner.
Ruling = Literal["correct", "partial", "wrong", "unsure"]

_BEST_FIRST: tuple[Ruling, ...] = ("correct", "partial", "unsure", "wrong")
_WORST_FIRST: tuple[Ruling, ...] = ("wrong", "unsure", "partial", "correct")


class Mark(NamedTuple):
    ruling: Ruling
    note: str = ""  # for the learner: what is off, or how a slip is spelt. Only a `correct` one may hold the key
    has_right_part: bool = False  # of a `wrong` answer with several


CORRECT, WRONG, UNSURE = Mark("correct"), Mark("wrong"), Mark("unsure")
SEVERAL = Mark("partial", "That is more than one answer.")


def best(marks: Iterable[Mark]) -> Mark:
    """Of the marks against several keys, any of which will do."""
    found = []
    for mark in marks:
        if mark.ruling == "correct":
            return mark
        found.append(mark)
    return min(found, key=lambda mark: _BEST_FIRST.index(mark.ruling), default=UNSURE)


def worst(marks: Iterable[Mark]) -> Mark:
    """Of the marks for several results, all of which are needed."""
    every = list(marks)
    found = min(every, key=lambda mark: (_WORST_FIRST.index(mark.ruling), not mark.note), default=UNSURE)
    has_right_part = any(mark.ruling == "correct" or mark.has_right_part for mark in every)
    return found._replace(has_right_part=has_right_part) if found.ruling == "wrong" else found


def never_wrong(mark: Mark) -> Mark:
    return UNSURE if mark.ruling == "wrong" else mark
