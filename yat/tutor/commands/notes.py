"""/note, which keeps a line of the learner's on the point in hand."""

from yat.errors import YatError
from yat.rules.mastery.mastery_map import PointStatus
from yat.study.memory.notebook import Notebook
from yat.text.tokens import shorten
from yat.tutor.turn.context import TurnContext

_QUOTE_CHARS = 300


def note(turn: TurnContext, text: str, point: str = "") -> None:
    lesson = turn.lesson
    if not text:
        raise YatError("Write it after the command, as in /note The sign gives the direction.")
    lesson.need_open_book("notes")
    status = lesson.point(point) if point else _point_in_mind(turn)
    notebook = Notebook(lesson)
    notebook.add(status, text)
    title = "this point" if lesson.title_check()(status.point.title) else f"“{status.point.title}”"
    turn.events.say("plain", f"Kept in your notebook, on {title}: “{shorten(text, _QUOTE_CHARS)}”")


def _point_in_mind(turn: TurnContext) -> PointStatus:
    """A note that is written as a new question comes up is on the one that was just answered."""
    lesson = turn.lesson
    every = [asked for asked in lesson.progress.practice.asked.values() if lesson.mastery.find(asked.question.point)]
    if len(every) > 1 and every[-2].is_settled and every[-2].day == lesson.today:
        last = every[-1]
        if not (last.is_settled or last.aided or (turn.dialogue and turn.dialogue.replies_on(last))):
            every.pop()
    if not (status := lesson.mastery.find(every[-1].question.point) if every else None):
        raise YatError("A note belongs to a point of your map, and none has been asked yet.")
    return status
