"""Notes what a change to the learner's plan has done, so that it can be undone during the lesson."""

from collections.abc import Iterator
from contextlib import contextmanager

from yat.errors import YatError
from yat.records import kinds
from yat.study.exam import goal
from yat.study.lesson import Lesson, PlanChange

_OF_THE_PLAN = (kinds.Moved, kinds.QuestionDropped, kinds.PointSuspended, kinds.ChapterOmitted, kinds.QuestionSkipped)


@contextmanager
def undoable(lesson: Lesson, what: str) -> Iterator[None]:
    """`what` names the change, as in "the move". A block that changes nothing leaves nothing to undo."""
    start, exam, asked = len(lesson.written), goal.saved_goal(lesson), lesson.asked.record if lesson.asked else None
    yield
    records = [name for name, kind in lesson.written[start:] if kind in _OF_THE_PLAN]
    earlier_goal = None if exam == goal.saved_goal(lesson) else exam
    if records or earlier_goal:
        lesson.plan_changes.append(PlanChange(lesson.progress.lessons.last_said, what, records, earlier_goal, asked))


def undo(lesson: Lesson) -> list[PlanChange]:
    """Takes back all that the latest message to change the plan changed. Answers given since then stand."""
    if not lesson.plan_changes:
        raise YatError("This lesson has no move, exam, dropped question or omitted chapter to undo.")
    changes = [change for change in lesson.plan_changes if change.said == lesson.plan_changes[-1].said]
    if earlier_goal := next((change.goal for change in changes if change.goal), None):
        goal.save_goal(lesson, earlier_goal)
    if records := [record for change in changes for record in change.records]:
        lesson.retract(records, "undone")
    del lesson.plan_changes[-len(changes) :]
    if records and not lesson.progress.practice.grill:
        lesson.go_back_to(changes[0].asked)
    return changes
