"""/note, which keeps a line of the learner's on the point in hand."""

from yat.errors import YatError
from yat.study.memory.notebook import Notebook
from yat.text.tokens import shorten
from yat.tutor.turn.context import TurnContext

_QUOTE_CHARS = 300


def note(turn: TurnContext, text: str) -> None:
    """A note that is typed as a new question comes up is most likely on the one before."""
    lesson = turn.lesson
    if not text:
        raise YatError("Write it after the command, as in /note The sign gives the direction.")
    lesson.need_open_book("notes")
    every = [asked for asked in lesson.progress.practice.asked.values() if lesson.mastery.find(asked.question.point)]
    worked_on = [asked for asked in every if asked.is_settled or asked.aided] or every
    if not (status := lesson.mastery.find(worked_on[-1].question.point) if every else None):
        raise YatError("A note belongs to a point of your map, and none has been asked yet.")
    notebook = Notebook(lesson)
    notebook.add(status, text)
    title = "this point" if lesson.title_check()(status.point.title) else f"“{status.point.title}”"
    turn.events.say("plain", f"Kept in your notebook, on {title}: “{shorten(text, _QUOTE_CHARS)}”")
