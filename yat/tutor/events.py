"""What a turn tells its front. The terminal and `--json` get the very same events."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

EventType = Literal["content", "thinking", "tool_call", "tool_result", "warning", "error", "done"]

# Only `markdown`, the model's own text, is ever parsed as markup.
Style = Literal[
    "markdown", "plain", "block", "note", "source", "passage", "code", "table", "question", "correct", "miss"
]


@dataclass(frozen=True)
class Event:
    type: EventType
    content: str
    lesson: str
    turn: int
    seq: int  # rises through the lesson
    metadata: dict[str, Any] = field(default_factory=dict)


Sink = Callable[[Event], None]


class EventStream:
    """Numbers a lesson's events and hands them to the front."""

    def __init__(self, lesson: str, sink: Sink) -> None:
        self.lesson = lesson
        self.turn = 0  # the opener
        self.this_turn: list[Event] = []
        self._sink = sink
        self._seq = 0

    def emit(self, type: EventType, content: str = "", **metadata: Any) -> None:
        event = Event(type, content, self.lesson, self.turn, self._seq, metadata)
        self._seq += 1
        self.this_turn.append(event)
        self._sink(event)

    def say(self, style: Style, text: str, **metadata: Any) -> None:
        """One paragraph in the engine's own voice. Joined end to end, `content` events read as the turn's text."""
        self.emit("content", text + "\n\n", style=style, **metadata)

    def text(self, *styles: Style) -> str:
        """Without what is marked `private`, which is neither recorded nor shown to a model."""
        shared = (event for event in self.this_turn if not event.metadata.get("private"))
        return "".join(event.content for event in shared if event.metadata.get("style") in styles).strip()

    @property
    def has_failed(self) -> bool:
        return any(event.type == "error" for event in self.this_turn)

    def end_turn(self, **metadata: Any) -> None:
        self.emit("done", **metadata)
        self.turn += 1
        self.this_turn = []
