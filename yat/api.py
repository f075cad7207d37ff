"""The Python API: take a lesson from a program, or write a plugin. docs/reference/python.md describes it."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self

from yat.connectors.base import Connector, CouldNotCheck, Findings, Item, Query
from yat.errors import YatError
from yat.home.harness.prompts import use_harness_of
from yat.home.paths import Home
from yat.home.settings import load_settings
from yat.tutor.lesson.opening import open_lesson
from yat.tutor.turn import teaching
from yat.tutor.turn.context import Capability, Pause, Tool, ToolResult
from yat.tutor.turn.context import TurnContext as Turn
from yat.tutor.turn.events import Event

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
    """One lesson, opened as `yat chat` opens it. With no `env` it is today's plan."""

    def __init__(self, env: str | None = None, *, home: str | Path | None = None) -> None:
        folder = Home.locate(Path(home) if home else None)
        use_harness_of(folder)
        self._home = folder
        self._events: list[Event] = []
        self._tutor = open_lesson(folder, load_settings(folder), "", env, self._events.append)
        self._change = threading.Condition()  # guards the rest, and is never held while other code runs
        self._busy: int | None = None  # the thread that is taking a turn, or closing
        self._listening: list[int] = []  # the threads that are inside a listener
        self._is_closed = self._is_saved = False
        self._raised: list[Exception] = []
        self.opener = list(self._events)

    @property
    def ended(self) -> bool:
        return self._is_closed or self._tutor.ended

    def send(self, message: str, *, capability: str | None = None) -> list[Event]:
        """Takes one turn, and returns its events. The last is `done`."""
        with self._change:
            if threading.get_ident() in self._listening:
                raise YatError("A listener cannot take a turn. Send the message after `send` has returned.")
            if self.ended:
                raise YatError("This lesson has ended. Open another.")
            if self._busy:
                raise YatError("A turn is still running. Wait for its `done` event.")
            self._busy = threading.get_ident()
        try:
            use_harness_of(self._home)
            self._raised.clear()
            self._events.clear()
            self._tutor.send(message, capability)
            if self._raised:
                raise self._raised[0]
            return list(self._events)
        finally:
            self._finish()

    def subscribe(self, listener: Callable[[Event], None], *, after: int = -1) -> Callable[[], None]:
        """Replays the latest turn's events past the `seq` `after`, then follows live. Returns the way to stop."""
        is_replaying = True

        def notify(event: Event) -> None:
            with self._change:
                self._listening.append(threading.get_ident())
            try:
                listener(event)
            except Exception as error:  # `send` raises it, once the turn is whole
                if is_replaying:
                    raise
                self._raised.append(error)
            finally:
                with self._change:
                    self._listening.remove(threading.get_ident())

        stop = self._tutor.events.subscribe(notify, after)
        is_replaying = False
        return stop

    def close(self) -> None:
        """Waits for a turn that is running, unless that turn may be waiting for the caller: then its end closes."""
        with self._change:
            self._is_closed = True
            self._change.wait_for(lambda: self._busy in (None, threading.get_ident()) or self._listening)
            if self._busy:
                return
            self._busy = threading.get_ident()
        self._finish()

    def _finish(self) -> None:
        """Ends the work of the busy thread, with the close if one was asked for meanwhile."""
        with self._change:
            if not self._is_closed or self._is_saved:
                self._busy = None
                self._change.notify_all()
                return
            self._is_saved = True
        try:
            use_harness_of(self._home)
            self._tutor.close()
            self._tutor.remember_lesson(lambda: None)
        finally:
            self._finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def teach(turn: Turn, instructions: str) -> bool:
    """For a capability: has the model reply through the one loop, with the guard. Returns whether it did."""
    if not turn.dialogue:
        raise YatError(f"/{turn.capability.name} needs a model, and this lesson has none.")
    return teaching.instruct(turn, instructions, turn.lesson.sealed_question)
