"""Numbers as books write them for their pages, parts and lists: in Roman numerals, letters, words and ranges."""

from collections.abc import Iterable
from itertools import groupby
from string import ascii_lowercase

_DIGITS = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def roman(value: int) -> str:
    text = ""
    for digit, worth in _DIGITS:
        times, value = divmod(value, worth)
        text += digit * times
    return text


ROMANS = {roman(value): value for value in range(1, 400)}
NUMBER_WORDS = {
    word: value
    for value, word in enumerate("one two three four five six seven eight nine ten eleven twelve".split(), start=1)  # noqa: SIM905
}


def item_mark(number: int, kind: str) -> str:
    """`kind` is "a", "A", "i" or "I". Any other gives digits, as does a number that it cannot write."""
    mark = str(number)
    if kind in ("a", "A") and 0 < number <= len(ascii_lowercase):
        mark = ascii_lowercase[number - 1]
    elif kind in ("i", "I") and 0 < number <= len(ROMANS):
        mark = roman(number)
    return mark.upper() if kind.isupper() else mark


def ranges_of(rising: Iterable[int]) -> list[range]:
    """Those that follow one another, as 3, 4 and 5 do, are one range."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(rising), lambda item: item[1] - item[0])]
    return [range(run[0], run[-1] + 1) for run in runs]
