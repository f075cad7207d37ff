"""A flashcard as its source has it."""

from typing import Any, NamedTuple

from yat.text.patterns import regex

MAX_CARDS = 100_000  # in one file
MAX_SIDE_CHARS = 10_000
PICTURE = "[Picture]"  # stands for a side that has no words
# A line of a note's card that stands for a part of a note. That is filled in later, since it changes by itself.
EMBED = regex(r"(?m)^!\[\[([^\[\]\n]+)\]\]$")


class Schedule(NamedTuple):
    """Where a card stands in the program that it comes from. Times are in milliseconds since 1970."""

    due: int = 0  # or 0 for a card that is still new
    interval: int = 0  # days
    passes: tuple[int, ...] = ()
    misses: tuple[int, ...] = ()
    suspended: bool = False

    @property
    def latest(self) -> int:
        return max((*self.passes, *self.misses), default=0)


class Card(NamedTuple):
    """Its texts are plain, with LaTeX between dollar signs."""

    id: str
    front: str
    back: str
    extra: str = ""  # shown after the answer, and not asked for
    hint: str = ""
    front_pictures: tuple[str, ...] = ()  # their names inside the source's file
    back_pictures: tuple[str, ...] = ()
    has_lasting_id: bool = False  # otherwise it is made of the wording, and changes with it
    is_from_yat: bool = False  # `yat anki export` wrote it
    edited: int = 0  # when, in seconds since 1970, if its source says
    schedule: Schedule = Schedule()

    @classmethod
    def from_json(cls, row: list[Any]) -> "Card":
        *fields, (due, interval, passes, misses, suspended) = row
        fields[5:7] = map(tuple, fields[5:7])
        return cls._make((*fields, Schedule(due, interval, tuple(passes), tuple(misses), suspended)))
