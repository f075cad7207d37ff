"""What a turn is given (`TurnContext`), and the types of a capability and of a tool."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from yat.model.request import Json
from yat.records.record import Record
from yat.rules.guard.context import GuardContext
from yat.rules.guard.key_masking import masked
from yat.rules.guard.model_steps import StepLabel
from yat.study.guard.meaning_check import Finding
from yat.study.lesson import Lesson
from yat.tutor.turn.dialogue import Dialogue
from yat.tutor.turn.events import EventStream

RESULT_CHARS = 8000

Handler = Callable[["TurnContext"], object]


@dataclass(frozen=True)
class ToolResult:
    content: str  # for the model alone; cut at RESULT_CHARS
    sources: tuple[str, ...] = ()
    success: bool = True
    ends_turn: bool = False
    pause: "Pause | None" = None
    pictures: tuple[Path, ...] = ()  # sent after the content, to a model that can see


def _pass_on_reply(turn: "TurnContext") -> ToolResult:
    return ToolResult(turn.message or "-")


@dataclass(frozen=True)
class Pause:
    """The turn waits for the learner. What `resume` makes of their reply becomes the tool's result."""

    question: str
    resume: Callable[["TurnContext"], ToolResult] = _pass_on_reply


@dataclass(frozen=True)
class Tool:
    name: str
    arguments: type[BaseModel]
    run: Callable[["TurnContext", Any], ToolResult]
    description: str = ""  # by default, the docstring of `run`; a built-in's is in the harness
    when: Callable[["TurnContext"], bool] = lambda turn: True
    rare: bool = True  # then a request has one line on it, until the model asks for more
    aliases: tuple[str, ...] = ()
    acts: bool = False  # on the screen, where any other tool only tells the model something
    moves_on: bool = False  # it may end the turn, so it runs after the others of its step


@dataclass(frozen=True)
class Capability:
    """The one owner of a turn. A learner calls on it with `/name TEXT`."""

    name: str
    summary: str
    run: Handler
    usage: str = ""  # what follows the name
    stages: tuple[str, ...] = ()  # a turn begins in the first
    aliases: tuple[str, ...] = ()
    needs_model: bool = False
    tools: tuple[Tool, ...] = ()  # mounted for its turns alone
    seldom: tuple[str, ...] = ()  # common tools that are rare in its turns
    commands: Mapping[str, Callable[["TurnContext", str], None]] = field(default_factory=dict)  # while it is in charge


class Route(NamedTuple):
    capability: Capability
    message: str
    is_named: bool = False
    is_command: bool = False  # so it is no reply to a question
    is_aside: bool = False  # /help or a mistyped command, past which a question goes on waiting


class ModelStep(NamedTuple):
    """One call of the model, as it came and before the guard."""

    labels: tuple[StepLabel, ...]
    text: str
    calls: list[Json]  # each with a name and an input
    guard_context: GuardContext


class Waiting(NamedTuple):
    then: Handler  # takes the turn up again, with the reply as its message
    otherwise: Callable[[], None]  # the learner typed a command instead
    cites: tuple[str, ...]  # what the reply is a reply to


@dataclass
class TurnContext:
    """docs/reference/python.md names the few members that a plugin may rely on."""

    lesson: Lesson
    events: EventStream
    dialogue: Dialogue | None  # None with no model
    capability: Capability
    message: str = ""
    is_named: bool = False  # the learner called on the capability, and the message is what followed its name
    can_pause: bool = True
    last_to_call_model: Capability | None = None  # in this turn or an earlier one, for /retry
    actions: tuple[Tool, ...] = ()  # on offer unless the capability has tools of its own
    attachment: bytes | None = None  # a picture that came with the message
    photo: Json | None = None  # that picture, or the file that the message names, as the model gets it
    has_more: bool = False  # the message holds a question or a request besides its answer
    has_acted: bool = False  # a tool has done something on screen, so the model need say nothing more
    has_more_to_do: bool = False  # after the tool that is running, which therefore puts no next question
    has_moved_on: bool = False  # a tool has put a new question
    finding: Finding | None = None  # of the meaning check, on all that the model has shown in this turn
    recorded_reply: str | None = None  # history, which stands in for a call
    said: Record | None = None  # the message as it was recorded; None in the opener
    rests_on: list[str] = field(default_factory=list)  # other records that what it says derives from
    is_on_other_topic: bool = False  # than the open question, so what it shows is help only if it bears on that
    hint: str | None = None  # the rung that the model was asked to give
    given: dict[str, str] = field(default_factory=dict)  # the context that was assembled for it, in order
    tools: list[str] = field(default_factory=list)  # on offer to the model
    steps: list[ModelStep] = field(default_factory=list)
    shown: str = ""  # of the model's words
    sources: list[str] = field(default_factory=list)  # the locations that its tools found
    scratch: dict[str, Any] = field(default_factory=dict)  # never published, recorded or traced
    published: dict[str, Any] = field(default_factory=dict)
    waiting: Waiting | None = None
    ends_lesson: bool = False

    @property
    def env(self) -> str:
        return self.lesson.env.name

    @property
    def cites(self) -> list[str]:
        return [*([self.said.id] if self.said else []), *self.rests_on]

    def stage(self, name: str) -> None:
        if name not in self.capability.stages:
            raise ValueError(f"{self.capability.name} has no stage named {name!r}")
        self.events.stage = name

    def say(self, text: str) -> None:
        self.events.say("plain", masked(text, self.lesson.sealed(), known=self.message))

    def publish(self, **values: Any) -> None:
        """Opts values in to the `done` event. They are copied as JSON, so no front shares an object with the turn."""
        self.published |= masked(json.loads(json.dumps(values)), self.lesson.sealed(), known=self.message)

    def ask(self, question: str, then: Handler) -> None:
        """Pauses the turn. The learner's next message resumes it, and is not graded."""
        self.events.say("question", masked(question, self.lesson.sealed(), known=self.message), step="ask")
        self.wait(then)

    def wait(self, then: Handler, otherwise: Callable[[], None] = lambda: None, cites: tuple[str, ...] = ()) -> None:
        self.waiting = Waiting(then, otherwise, cites)
