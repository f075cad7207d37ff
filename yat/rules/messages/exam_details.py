"""Reads an exam's date, its chapters and the days to study on from the learner's words."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from yat.errors import YatError
from yat.home.env.env_file import WEEKDAYS
from yat.text.numerals import NUMBER_WORDS
from yat.text.patterns import regex
from yat.text.tokens import lowered

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_MONTH = rf"(?P<month>{MONTH})\.?"
_DAY, _YEAR = r"\b(?P<day>\d\d?)(?:st|nd|rd|th)?\b\.?", r"(?:,? (?P<year>\d{4}))?"
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?"
_DATES = [
    regex(rf"(?:\b{_WEEKDAY},? (?:the )?)?{pattern}")
    for pattern in (
        r"\b(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)\b",
        rf"{_DAY} (?:of )?{_MONTH}(?! \d\d?\b(?:st|nd|rd|th)?(?:$|,| \d{{4}})){_YEAR}",
        rf"\b{_MONTH} (?:the )?{_DAY}{_YEAR}",
    )
]
_DIGITS_ALONE = regex(r"\b\d\d?/\d\d?(?:/\d+)?\b|\b\d\d?\.\d\d?\.\d*|\b\d\d?-\d\d?-\d{4}")
_IN = regex(r"\bin (?P<count>\d{1,4}|an?) (?P<unit>day|week|fortnight|month)s?\b|\b(?P<next>tomorrow|next week)")
_ON = regex(rf"\b(?:next|this|on) ({_WEEKDAY})\b(?<!days)(?!,? ?(?:and )?{_WEEKDAY})")
_LENGTHS = {"day": 1, "week": 7, "fortnight": 14, "month": 30}
_RUN = r"\d{1,3}(?: ?(?:[-–—]|\.\.|to|through|thru) ?(?:chapter )?\d{1,3})?"
_CHAPTERS = regex(rf"\b(?:chapters?|chs?\.?|units?) ?=?({_RUN}(?:(?:,? and |, ?| ?& ?| )(?:chapter )?{_RUN})*)")
_LEFT_OUT = regex(
    r"\b(?:not|no|except|without|but|minus|excluding|drop\w*|skip\w*)(?: for)? (?:chapter|ch\b|unit)"
    r"|\d (?:\w+ )?(?:not|no longer|(?:is|are|wo)n'?t|off|out|dropped)\b"
)
_FIRST = regex(r"\bfirst (\d{1,3}) chapters")
_ALL = regex(r"\b(?:everything|whole book|all (?:the )?chapters|chapters all)\b")
_WEEKDAYS = regex(rf"\b({_WEEKDAY})(?:(?: ?- ?| to )({_WEEKDAY}))?\b|\b(weekdays|weekends?|every day|daily)\b")
_GROUPS = {"weekdays": WEEKDAYS[:5], "weekend": WEEKDAYS[5:], "weekends": WEEKDAYS[5:]}


class ExamDetails(NamedTuple):
    """None for what was not said."""

    day: date | None = None
    chapters: str | None = None  # empty for all
    days: tuple[str, ...] | None = None


def details_in(text: str, today: date) -> ExamDetails:
    said = re.sub(r"[a-z]+", lambda word: str(NUMBER_WORDS.get(word[0], word[0])), lowered(text))
    day, rest = _take_date(said, today)
    listed, first = _CHAPTERS.search(rest), _FIRST.search(rest)
    if listed and _LEFT_OUT.search(rest):
        raise YatError("Name the chapters that are on the exam, as in chapters 4-5, and none that is not.")
    chapters = listed[1] if listed else f"1-{first[1]}" if first else "" if _ALL.search(rest) else None
    return ExamDetails(day, chapters, weekdays_in(rest) or None)


def date_in(text: str, today: date) -> date:
    if not (day := details_in(f"on {text}", today).day):
        raise YatError(f"{text!r} is no date. Write it as {today + timedelta(14)}, 20 January or in 2 weeks.")
    return day


def weekdays_in(text: str) -> tuple[str, ...]:
    named: set[str] = set()
    for first, last, group in _WEEKDAYS.findall(text.casefold()):
        if group:
            named.update(_GROUPS.get(group, WEEKDAYS))
        else:
            start, end = _place_of(first), _place_of(last or first)
            named.update(WEEKDAYS[(start + n) % 7] for n in range((end - start) % 7 + 1))
    return tuple(day for day in WEEKDAYS if day in named)


def _place_of(weekday: str) -> int:
    return [day[:3] for day in WEEKDAYS].index(weekday[:3])


def _take_date(said: str, today: date) -> tuple[date | None, str]:
    """The date, and the words without it. One with no year is the next such day."""
    if found := next(filter(None, (pattern.search(said) for pattern in _DATES)), None):
        month = int(found["month"]) if found["month"].isdecimal() else _MONTHS.index(found["month"][:3]) + 1
        has_passed = (month, int(found["day"])) < (today.month, today.day)
        try:
            day = date(int(found["year"] or today.year + has_passed), month, int(found["day"]))
        except ValueError:
            raise YatError(f"There is no such day as {found[0]!r}.") from None
    elif found := _DIGITS_ALONE.search(said):
        raise YatError(f"Countries read {found[0]} differently. Name the month, as in 20 January.")
    elif found := _IN.search(said):
        count = int(found["count"]) if (found["count"] or "").isdecimal() else 1
        day = today + timedelta(count * _LENGTHS[found["unit"] or ("day" if found["next"] == "tomorrow" else "week")])
    elif found := _ON.search(said):
        day = today + timedelta((_place_of(found[1]) - today.weekday() - 1) % 7 + 1)
    else:
        return None, said
    return day, f"{said[: found.start()]} ; {said[found.end() :]}"
