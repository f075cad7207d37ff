"""Finds what a chapter lacks once its author's own material is on the map, which is all that a model is paid for."""

from collections.abc import Sequence

from yat.home.env.point_map import Point
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.passages import Passage, is_topic
from yat.rules.drafting.textbook.sections import sections_of

ENOUGH = 3  # questions with a key, to a point; a model is not paid for more
_LEAST_PASSAGES = 3  # a section with fewer is a lead-in or an aside


def is_authored(text: ChapterText) -> bool:
    """Whether its author says what to learn. If not, rules can only guess at that, and a model does better."""
    has_objectives = any(block.purpose == "objective" for _, block in text.pieces)
    return bool(has_objectives or text.exercises or text.glossary)


def passages_to_draft(text: ChapterText, points: Sequence[Point]) -> list[Passage]:
    """Those of the sections that have none of the `points`; with nothing of the author's to go by, all of them."""
    if not is_authored(text):
        return text.passages
    sections = sections_of(text, with_exercises=False)
    return [
        passage
        for section in sections[1:] or sections  # the chapter's opening is a welcome
        if len(section.teaching) >= _LEAST_PASSAGES and (not section.title or is_topic(section.title))
        if not any(point.section == section.title or stands_on(point, section.passages) for point in points)
        for passage in section.teaching
        if passage.pieces[0].block.purpose != "summary"
    ]


def stands_on(point: Point, passages: Sequence[Passage]) -> bool:
    return bool(point.anchor) and any(passage.has(point.anchor) for passage in passages)


def keys_wanted(point: Point) -> int:
    """How many questions a model should add to one of the author's points, so that rules can grade its reviews."""
    if point.kind == "procedure":
        return max(0, ENOUGH - sum(bool(one.answers and not one.options) for one in point.questions))
    if point.kind == "fact":
        return int(not point.questions)
    if any(question.answers for question in point.questions):
        return 0
    return 1 if len(point.questions) >= ENOUGH else 2
