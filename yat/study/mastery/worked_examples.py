"""Finds the worked example that goes with a question, and records each step of it that is uncovered."""

from typing import NamedTuple

from yat.errors import YatError
from yat.extract.document import parse_location
from yat.home.env.point_map import Point
from yat.records import kinds
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.textbook.worked_examples import WorkedExample
from yat.rules.mastery.practice import Asked
from yat.study.lesson import Lesson
from yat.study.mastery import next_point


class PlacedExample(NamedTuple):
    chapter: Chapter
    example: WorkedExample

    @property
    def location(self) -> str:
        return self.chapter.source.location(self.example.pieces[0].page.number)

    @property
    def name(self) -> str:
        """As the records have it."""
        return f"{self.location}#{self.example.checksum}"


def _examples_of(lesson: Lesson, chapter: Chapter | None) -> list[PlacedExample]:
    return [PlacedExample(chapter, one) for one in lesson.course.text_of(chapter).examples] if chapter else []


def example_of(lesson: Lesson, point: Point) -> PlacedExample | None:
    """The one that a procedure is taught by, which has the point's quote."""
    chapter = lesson.course.step_of(point).chapter if point.kind == "procedure" and point.quote else None
    found = (one for one in _examples_of(lesson, chapter) if one.example.opens_with(point.quote))
    return min(found, key=lambda one: one.location != point.location, default=None)


def example_near(lesson: Lesson, wanted: str = "") -> PlacedExample | None:
    """One by its label, or else the open question's own, or the nearest of its chapter that has not been seen."""
    status = lesson.mastery.find(lesson.asked.question.point) if lesson.asked else None
    step = lesson.course.step_of(status.point) if status else next_point.current_step(lesson)
    if wanted:
        label, chapters = f"example {wanted.casefold().removeprefix('example').strip()}", lesson.course.chapters
        for chapter in chapters:
            pages = [n for name, n in lesson.library.labelled_pages(chapter.source.stem) if name.casefold() == label]
            examples = _examples_of(lesson, chapter) if any(page in chapter.pages for page in pages) else []
            if found := next((one for one in examples if one.example.label.casefold() == label), None):
                return found
        raise YatError(f"There is no worked {label}. /example by itself shows the nearest.")
    prompt = lesson.asked.question.prompt if lesson.asked else ""
    examples = [
        one for one in _examples_of(lesson, step.chapter if step else None) if not one.example.is_posed_by(prompt)
    ]
    page = parse_location(status.point.location)[2] if status and status.point.location else 0
    seen = lesson.progress.practice.examples_seen
    nearest = min(
        examples, key=lambda one: (one.name in seen, abs(one.example.pieces[0].page.number - page)), default=None
    )
    return (status and example_of(lesson, status.point)) or nearest


def in_hand(lesson: Lesson) -> tuple[PlacedExample, int] | None:
    """The example that is being uncovered, and its step on screen. None also if its source has changed."""
    if not lesson.asked or not lesson.asked.example:
        return None
    name, step = lesson.asked.example
    chapters = (chapter for chapter in lesson.course.chapters if chapter.holds(name.rpartition("#")[0]))
    found = (one for chapter in chapters for one in _examples_of(lesson, chapter) if one.name == name)
    return next(((one, step) for one in found if step < len(one.example.steps)), None)


def note_shown(lesson: Lesson, asked: Asked, name: str, step: int, *, is_last: bool) -> None:
    lesson.record(kinds.ExampleShown(example=name, step=step, is_last=is_last), [asked.record])
