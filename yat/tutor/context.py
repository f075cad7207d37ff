"""Everything that a turn is given, in one object."""

from dataclasses import dataclass, field
from typing import Protocol

from yat.model.client import Json, ModelClient
from yat.records.record import Record
from yat.study.lesson import Lesson
from yat.tutor.events import EventStream


@dataclass
class Dialogue:
    """A lesson as its model has seen it. Only ever appended to, which keeps the cache and its thinking valid."""

    client: ModelClient
    system: str
    prompt_version: str
    messages: list[Json] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)  # what was on screen since the model last spoke
    unanswered: list[Json] | None = None  # the message of a turn that failed, for /retry


@dataclass
class TurnContext:
    lesson: Lesson
    events: EventStream
    dialogue: Dialogue | None  # None with no model
    message: str = ""
    said: Record | None = None  # the message as it was recorded; None in the opener
    hint: str | None = None  # the rung that the model was asked to give
    ends_lesson: bool = False


class Capability(Protocol):
    """The one owner of a turn."""

    def __call__(self, turn: TurnContext, /) -> None: ...
