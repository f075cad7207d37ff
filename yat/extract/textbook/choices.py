"""Tells the options of a multiple-choice exercise from the parts (a), (b) and (c) of any other."""

import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

from yat.extract.document import Exercise
from yat.extract.textbook.captions import label_in
from yat.text.formulas.spans import FORMULA
from yat.text.patterns import regex

_MARK = regex(r"(?:^|(?<=\s))\(?([a-hA-H])[.)](?=\s)")
_LETTER_KEY = regex(r"\(?([a-hA-H])(?:\)?\.?$|[.):;,]\s(?!.*(?:^|\s)\(?[b-h][.)]\s))", re.DOTALL)
_PICKS_ONE = regex(r"___|\bwhich (?:one |\w+ )?of (?:the following|these)\b", re.IGNORECASE)
_ONE_QUESTION = regex(r"Wh(?:at|ich|ere|o|en|y) [^?\n]*(?:\?|:\n\n```)")
_ABOUT_SEVERAL = regex(r"\b(?:each|are|these|those|below|following(?: \w+s\b|[?:]))", re.IGNORECASE)
_CHOICE_SET = regex(r"multiple[ -]choice", re.IGNORECASE)


def letter_of(key: str) -> int | None:
    """The place of the option that a key names, as "B" and "(b) genes" do."""
    found = _LETTER_KEY.match(key)
    return ascii_lowercase.index(found[1].lower()) if found else None


def is_bare_letter(key: str) -> bool:
    return len(key.strip("(). ")) == 1 and letter_of(key) is not None


def lettered(question: str) -> tuple[str, list[str]]:
    """The stem, and the items from (a) on. There are none unless at least two count on."""
    marks: list[re.Match[str]] = []
    for mark in _MARK.finditer(FORMULA.sub(lambda found: "x" * len(found[0]), question)):
        opens_line = not mark.start() or question[mark.start() - 1] == "\n"
        if mark[1] in "aA" and (opens_line or len(marks) < 2):
            marks = [mark]
        elif marks and ord(mark[1]) == ord(marks[-1][1]) + 1 and mark[0][0] in "(" + mark[1]:
            # In a list, "Both A. and B." is no new item.
            is_listed = len(marks) > 1 and question[marks[1].start() - 1] == "\n"
            marks += [mark] * (opens_line or not is_listed or f"\n{mark[0]}" not in question[mark.end() :])
    if len(marks) < 2:
        return question, []
    ends = [*(mark.start() for mark in marks[1:]), len(question)]
    items = [" ".join(question[mark.end() : end].split()) for mark, end in zip(marks, ends, strict=True)]
    return question[: marks[0].start()].strip(), items


def take_all_choices(exercises: Sequence[Exercise]) -> None:
    """Under a title whose exercises mostly have options, the rest have them too."""
    for exercise in exercises:
        take_choices(exercise)
    with_options = Counter(exercise.heading for exercise in exercises if exercise.choices)
    with_parts = Counter(one.heading for one in exercises if not one.choices and lettered(one.question)[1])
    for exercise in exercises:
        if with_options[exercise.heading] > with_parts[exercise.heading]:
            take_choices(exercise, is_likely=True)


def take_choices(exercise: Exercise, *, is_likely: bool = False) -> None:
    """Moves its options, if that is what its lettered items are, out of its question."""
    stem, items = lettered(exercise.question)
    if exercise.choices or not items or not (stem or exercise.instructions) or not all(items):
        return
    key = exercise.answer.text if exercise.answer else ""
    key = key.removeprefix(label_in(key)).lstrip(" .:") if label_in(key) == label_in(stem) != "" else key
    if key and (letter := letter_of(key)) is not None and (letter or is_bare_letter(key) or items[0] in key):
        are_options = letter < len(items)
    elif lettered(key)[1] or any(item.endswith("?") for item in items):
        are_options = False
    else:
        is_capital = exercise.question[len(stem) :].lstrip("\n (")[0] == "A"
        is_asked = (stem.rstrip().endswith(("?", ":")) and is_capital) or (is_likely and not key)
        are_options = len(items) > 2 and bool(
            is_asked
            or (not key and len(items) > 3 and _asks_for_one(exercise.question, stem))
            or _CHOICE_SET.search(exercise.heading)
            or (not key and _PICKS_ONE.search(stem) and "each" not in stem)
        )
    if are_options:
        exercise.question, exercise.choices = stem, items


def _asks_for_one(question: str, stem: str) -> bool:
    """One whole question about one thing stands over a list."""
    return bool(_ONE_QUESTION.match(stem)) and not _ABOUT_SEVERAL.search(stem) and question[len(stem)] == "\n"
