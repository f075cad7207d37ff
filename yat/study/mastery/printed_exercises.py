"""Finds the one exercise that a printed number means, or says why there is none and what to type."""

from collections.abc import Sequence

from yat.errors import YatError
from yat.extract.document import Exercise
from yat.rules.drafting.chapters import Chapter, find_chapter
from yat.study.study import Study
from yat.text.tokens import shorten

_OPENING = 60  # characters, by which two exercises are told apart


def with_place(study: Study, number: str, place: str) -> str:
    """With no place, 4.31 is looked for in chapter 4."""
    chapter = number.rpartition(".")[0].partition(".")[0]
    return place or (chapter if chapter and find_chapter(chapter, study.course.chapters) else "")


def printed_exercise(study: Study, chapter: Chapter, number: str, place: str, section_in_hand: str) -> Exercise:
    """A chapter may number each of its sets from 1, and then `place` or else the section in hand must pick one."""
    every = study.course.text_of(chapter).exercises
    found = [one for one in every if one.number == number] or [
        one for one in every if number in (f"{one.chapter}.{one.number}", f"{one.section}.{one.number}")
    ]
    if not found:
        numbers = [int(one.number) for one in every if one.number.isdecimal()]
        span = f" Those that yat found run from {min(numbers)} to {max(numbers)}." if numbers else ""
        way = f"`/exercise of {_name(chapter)}` asks one that you have not seen." if every else "It has no exercises."
        raise YatError(f"Exercise {number} of {_name(chapter)} is not there.{span} {way}")
    if place:
        there = _within(study, chapter, place, found)
    else:
        there = [one for one in found if one.section == section_in_hand] or found
    if len({one.page for one in there}) == 1:
        return there[0]
    why = f"More than one exercise is numbered {number} there" if there else f"Exercise {number} is not in {place}"
    ways = (
        f"/exercise {number} of {chapter.source.location(one.page)} for “{shorten(one.question, _OPENING)}”"
        for one in there or found
    )
    raise YatError("\n".join([f"{why}. Type:", *ways]))


def _within(study: Study, chapter: Chapter, place: str, exercises: Sequence[Exercise]) -> list[Exercise]:
    _, page, section = study.course.find(place, chapter)
    if study.course.is_page(place):
        return [one for one in exercises if one.page == page]
    number = next((one.number for one in chapter.source.sections if section and one.title == section), "")
    return [one for one in exercises if not (number and one.section) or one.section == number]


def _name(chapter: Chapter) -> str:
    return f"chapter {chapter.number}" if chapter.number else chapter.title
