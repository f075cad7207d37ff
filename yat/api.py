"""The Python API: take a lesson from a program, or write a plugin. docs/python.md describes it."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self

from yat.connectors.base import Connector, CouldNotCheck, Findings, Item, Query
from yat.errors import YatError
from yat.home.harness import use_harness_of
from yat.home.paths import Home
from yat.home.settings import KEY_VARIABLE, load_settings
from yat.tutor import teaching
from yat.tutor.context import Capability
from yat.tutor.context import TurnContext as Turn
from yat.tutor.events import Event
from yat.tutor.opening import open_lesson
from yat.tutor.tool import Pause, Tool, ToolResult

__all__ = [
    "Capability",
    "Connector",
    "CouldNotCheck",
    "Event",
    "Findings",
    "Item",
    "Lesson",
    "Pause",
    "Query",
    "Tool",
    "ToolResult",
    "Turn",
    "YatError",
    "teach",
]


class Lesson:
    """One lesson, opened as `yat chat` opens it. With no `env` it is today's block."""

    def __init__(self, env: str | None = None, *, home: str | Path | None = None) -> None:
        folder = Home.locate(Path(home) if home else None)
        use_harness_of(folder)
        self._heard: list[Event] = []
        self._tutor = open_lesson(
            folder, load_settings(folder), os.environ.get(KEY_VARIABLE, ""), env, self._heard.append
        )
        self._turn = threading.Lock()
        self._is_closed = False
        self.opener = list(self._heard)

    @property
    def ended(self) -> bool:
        return self._is_closed or self._tutor.ended

    def send(self, message: str, *, capability: str | None = None) -> list[Event]:
        """Takes one turn, and returns its events. The last is `done`."""
        if not self._turn.acquire(blocking=False):
            raise YatError("A turn is still running. Wait for its `done` event.")
        try:
            if self.ended:
                raise YatError("This lesson has ended. Open another.")
            self._heard.clear()
            self._tutor.send(message, capability)
            return list(self._heard)
        finally:
            self._turn.release()

    def subscribe(self, listener: Callable[[Event], None], *, after: int = -1) -> Callable[[], None]:
        """Replays the latest turn's events past the `seq` `after`, then follows live. Returns the way to stop."""
        return self._tutor.events.subscribe(listener, after)

    def close(self) -> None:
        with self._turn:
            if not self._is_closed:
                self._is_closed = True
                self._tutor.close()
                self._tutor.remember_lesson(lambda: None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def teach(turn: Turn, instructions: str) -> bool:
    """For a capability: has the model reply through the one loop, with the guard. Returns whether it did."""
    if not turn.dialogue:
        raise YatError(f"/{turn.capability.name} needs a model, and this lesson has none.")
    return teaching.instruct(turn, instructions, turn.lesson.sealed_question)
