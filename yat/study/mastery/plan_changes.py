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
    start, exam, asked = len(lesson.written), goal.saved_goal(lesson), lesson.asked
    yield
    records = [name for name, kind in lesson.written[start:] if kind in _OF_THE_PLAN]
    earlier_goal = None if exam == goal.saved_goal(lesson) else exam
    if records or earlier_goal:
        lesson.plan_changes.append(PlanChange(what, records, earlier_goal, asked))


def undo(lesson: Lesson) -> str:
    """Takes back the latest change, and returns its name. Answers given since then stand."""
    if not lesson.plan_changes:
        raise YatError("This lesson has no move, exam, dropped question or omitted chapter to undo.")
    change = lesson.plan_changes[-1]
    if change.goal:
        goal.save_goal(lesson, change.goal)
    if change.records:
        lesson.retract(change.records, "undone")
    lesson.plan_changes.pop()
    is_unanswered = change.asked and not change.asked.is_settled and change.asked.stage == "answering"
    if change.records and is_unanswered and change.asked and not lesson.progress.practice.grill:
        lesson.ask_again(change.asked)
    return change.what
