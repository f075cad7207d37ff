"""The events by which a turn reaches the learner. The terminal, the web app, `--json` and the API get the same ones."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from yat.text.patterns import regex

EventType = Literal["content", "thinking", "tool_call", "tool_result", "warning", "error", "done"]

# Only `markdown`, the model's own text, is ever parsed as markup.
Style = Literal[
    "markdown", "plain", "block", "note", "source", "passage", "code", "table", "question", "correct", "miss"
]

REPLAY_EVENTS = 500
_TERMINAL_ONLY = regex("\x02(.*?)\x03")  # no learner's or book's text has control characters
# What no capability may publish: the ids, the outcome, and what fronts and scripts act on.
_ENGINES = ("type", "lesson", "turn", "seq", "status", "capability", "paused", "stage", "style", "verdict", "grader")


@dataclass(frozen=True)
class Event:
    type: EventType
    content: str
    lesson: str
    turn: int
    seq: int  # rises through the lesson
    metadata: dict[str, Any] = field(default_factory=dict)


Sink = Callable[[Event], None]


def terminal_only(words: str) -> str:
    """Marks a part of a text for `say` that a front with buttons leaves out, such as which key to press."""
    return f"\x02{words}\x03"


class EventStream:
    """Numbers a lesson's events and hands them to each subscriber, in one order."""

    def __init__(self, lesson: str, sink: Sink | None = None) -> None:
        self.lesson = lesson
        self.turn = 0  # the opener
        self.stage = ""
        self.this_turn: list[Event] = []  # since the learner's latest message
        self._sinks = [sink] if sink else []
        self._replay: deque[Event] = deque(maxlen=REPLAY_EVENTS)
        self._seq = 0
        self._lock = threading.RLock()  # a subscriber may join from another thread

    def subscribe(self, sink: Sink, after: int = -1) -> Callable[[], None]:
        """First replays what the latest turn has said past the `seq` `after`. Returns the way to unsubscribe."""
        with self._lock:
            for event in [event for event in self._replay if event.seq > after]:
                sink(event)
            self._sinks.append(sink)

        def unsubscribe() -> None:
            with self._lock:
                self._sinks = [other for other in self._sinks if other is not sink]

        return unsubscribe

    def emit(self, type: EventType, content: str = "", /, **metadata: Any) -> None:
        with self._lock:
            staged = metadata | {"stage": self.stage} if self.stage else metadata
            event = Event(type, content, self.lesson, self.turn, self._seq, staged)
            self._seq += 1
            if self._replay and self._replay[-1].turn != self.turn:
                self._replay.clear()
            self._replay.append(event)
            self.this_turn.append(event)
            for sink in list(self._sinks):
                sink(event)

    def say(self, style: Style, text: str, **metadata: Any) -> None:
        """One paragraph in the engine's own words. Joined end to end, `content` events read as the turn's text."""
        if _TERMINAL_ONLY.search(text):
            metadata["beside_buttons"], text = _TERMINAL_ONLY.sub("", text), _TERMINAL_ONLY.sub(r"\1", text)
        self.emit("content", text + "\n\n", style=style, **metadata)

    def text(self, *styles: Style) -> str:
        """This turn's text in those styles, but for the `private`, which is neither recorded nor shown to a model."""
        shared = (e for e in self.this_turn if e.metadata.get("style") in styles and not e.metadata.get("private"))
        return "".join(event.content for event in shared).strip()

    @property
    def has_failed(self) -> bool:
        return any(event.type == "error" for event in self.this_turn)

    def end_turn(
        self,
        status: str = "completed",
        capability: str = "",
        published: dict[str, Any] | None = None,
        *,
        paused: bool = False,
    ) -> None:
        """Sends `done`. A paused turn sends it too, so that a message is read, but keeps its number."""
        opted_in = {name: value for name, value in (published or {}).items() if name not in _ENGINES}
        self.emit("done", **opted_in, status=status, capability=capability, paused=paused)
        self.this_turn = []
        if not paused:
            self.next_turn()

    def next_turn(self) -> None:
        self.turn, self.stage = self.turn + 1, ""
