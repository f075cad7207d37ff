"""Folds the lessons themselves: when they opened, and what was lately said in them."""

from datetime import UTC, date, datetime, time, timedelta

from yat.records import kinds
from yat.records.record import Record
from yat.rules.progress_part import ProgressPart

HISTORY_LINES = 100
_OPEN_AT_ONCE = 8  # chats

KINDS = (kinds.LessonOpened, kinds.LearnerSaid, kinds.TutorSaid, kinds.RetroHeld, kinds.Simulated)


class Lessons(ProgressPart):
    opened: list[str] = []  # the ids of the latest
    last_visit: datetime | None = None
    clock_behind: timedelta = timedelta(0)  # the records' `at`, by the latest message
    last_said: str | None = None  # the record of the learner's latest message
    learner_messages: list[str] = []  # the latest
    model_replies: list[str] = []  # the latest, which an answer to a gate must not repeat
    retros: list[kinds.RetroHeld] = []
    simulated: bool = False

    def lesson_or_day(self, lesson: str | None, day: date) -> str:
        """What counts as one lesson: its id, or the day for `yat practice`, whose commands each have an id."""
        return lesson if lesson and lesson in self.opened else str(day)


def apply(lessons: Lessons, record: Record) -> None:
    match record.data:
        case kinds.LearnerSaid(text=text, clock=clock):
            lessons.last_said = record.id
            lessons.clock_behind = record.at - (clock or record.at)
            lessons.learner_messages += [text] * bool(text.strip())
            del lessons.learner_messages[:-HISTORY_LINES]
        case kinds.TutorSaid() as said:
            if said.model:
                lessons.model_replies = [*lessons.model_replies[1 - HISTORY_LINES :], said.text]
        case kinds.LessonOpened():
            is_on_time = abs((record.at.date() - record.day).days) <= 1  # not if it follows a clock that ran ahead
            lessons.last_visit = record.at if is_on_time else datetime.combine(record.day, time(), UTC)
            lessons.opened = [*lessons.opened[1 - _OPEN_AT_ONCE :], record.lesson or ""]
        case kinds.RetroHeld() as retro:
            lessons.retros.append(retro)
        case kinds.Simulated():
            lessons.simulated = True
