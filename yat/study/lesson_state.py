"""What a lesson holds only in memory, for a front that has to take it up again in another process."""

from typing import Literal

from pydantic import BaseModel

from yat.records.kinds import Spot
from yat.study.lesson import Lesson, PlanChange
from yat.study.read_along.stretch_finder import StretchFinder


class LessonState(BaseModel):
    unit: str = ""
    closing: Literal["offered", "meditating", "keeping"] | None = None
    points_offered: int = 0
    re_explaining: str | None = None
    notes_offered: list[str] = []
    parked: str | None = None
    retold: tuple[Spot, str] | None = None
    plan_changes: list[PlanChange] = []
    focus: str | None = None
    problem: str = ""

    def take_from(self, lesson: Lesson) -> None:
        self.unit, self.closing, self.plan_changes = lesson.unit, lesson.closing, list(lesson.plan_changes)
        self.focus, self.problem = lesson.focus, lesson.problem
        self.points_offered, self.notes_offered = lesson.points_offered, lesson.notes_offered
        mistakes = lesson.progress.practice.mistakes.items()
        self.re_explaining = next((key for key, mistake in mistakes if mistake == lesson.re_explaining), None)
        self.parked = lesson.parked.record if lesson.parked else None
        self.retold = (lesson.retold[0].start.spot, lesson.retold[1]) if lesson.retold else None

    def give_to(self, lesson: Lesson) -> None:
        practice = lesson.progress.practice
        lesson.unit, lesson.closing, lesson.plan_changes = self.unit, self.closing, list(self.plan_changes)
        lesson.focus, lesson.problem = self.focus, self.problem
        lesson.points_offered, lesson.notes_offered = self.points_offered, self.notes_offered
        lesson.re_explaining = practice.mistakes.get(self.re_explaining or "")
        lesson.parked = practice.asked.get(self.parked or "")
        if self.retold and (stretch := StretchFinder(lesson).at(self.retold[0])):
            lesson.retold = stretch, self.retold[1]
