"""Records of what is said and done in a lesson."""

from typing import Literal

from pydantic import AwareDatetime

from yat.records.kinds.base import Data

CommandRisk = Literal["reads", "changes", "deletes"]  # to overwrite is to delete


class LessonOpened(Data):
    kind = "lesson_opened"
    unit: str = ""
    model: str | None = None


class LessonClosed(Data):
    kind = "lesson_closed"


class LearnerSaid(Data):
    """Cites the question that was open."""

    kind = "learner_said"
    actor = "learner"
    text: str
    sent: bool = True  # False for a draft that Ctrl-C cut off
    clock: AwareDatetime | None = None  # what it showed, if the record had to be timed later than that


class TutorSaid(Data):
    kind = "tutor_said"
    actor = "tutor"
    text: str
    model: str | None = None  # None when the words are the engine's
    complete: bool = True


class GuardBlocked(Data):
    kind = "guard_blocked"
    rules: tuple[str, ...]
    text: str  # what the learner never saw, unless `shown`
    attempt: int
    shown: bool = False  # in a Claude Code that showed the reply before it could be checked


class CommandRun(Data):
    """Cites the learner's yes. What it printed is not kept."""

    kind = "command_run"
    command: str
    risk: CommandRisk | None = None  # as the tutor claimed it; None if it was not yet asked for
    loses: str = ""  # what the tutor said would be lost


class Moved(Data):
    kind = "moved"
    actor = "learner"
    stem: str
    location: str
    chapter: str
    section: str = ""  # its title, if a section was named
    reopened: tuple[str, ...] = ()  # no longer written


class Retracted(Data):
    """Takes back the records that it cites."""

    kind = "retracted"
    actor = "learner"
    reason: str = ""


class Simulated(Data):
    """Marks a home whose learner is a program."""

    kind = "simulated"
    days: int
    seed: int
