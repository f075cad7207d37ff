"""A lesson for the browser. Turns run on a thread of their own, so that no click or reload can cut one short."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

from yat.errors import YatError, describe, wants_traceback
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.model.client import ModelClient
from yat.study.grading.slow_graders import load_ahead
from yat.study.lesson import Lesson
from yat.tutor.lesson.opening import open_lesson
from yat.tutor.turn.events import Event
from yat.tutor.turn.orchestrator import Orchestrator
from yat.web.reply_buttons import QuickReply, citations_in, replies_for

_IDLE_SECONDS = 3 * 3600
_QUICK_SECONDS = 0.4  # a turn with no model is over by then, and is drawn whole
_STOPPABLE = ("thinking", "tool_call")
_STOP_POLL_SECONDS = 0.05


@dataclass
class Exchange:
    said: str | None  # None in the opener
    events: list[Event] = field(default_factory=list)
    citations: dict[str, str] = field(default_factory=dict)  # by location, as people write it
    is_covered: bool = False  # its passage, which the learner had to read
    is_kept: bool = False

    @property
    def passage(self) -> Event | None:
        """The heading of a passage that comes ahead of its question."""
        return next((event for event in self.events if event.metadata.get("to_read")), None)

    @property
    def is_being_read(self) -> bool:
        return self.passage is not None and not (self.is_covered or self.is_kept)

    @property
    def hides_a_question(self) -> bool:
        """A stretch of a read-along has none behind it."""
        return self.is_being_read and bool(self.passage and not self.passage.metadata.get("alone"))


class LessonThread:
    def __init__(self, home: Home, api_key: str, env: str, command: str, on_end: Callable[[], None]) -> None:
        self.env, self.exchanges = env, [Exchange(None)]
        self.replies: list[QuickReply] = []
        self.is_closed_book = False
        self.parting = ""
        self._home, self._on_end = home, on_end
        self._tutor: Orchestrator | None = None
        self._client: ModelClient | None = None
        self.is_over = self.is_stopping = False
        self._stopping = threading.Lock()  # one Stop interrupts the turn once, in a call or at an event
        self._turn, self._resting = threading.Lock(), threading.Event()
        self._idle: threading.Timer | None = None
        self._settings = load_settings(home)
        self._turn.acquire()
        self._begin(partial(self._open, api_key, command))

    @property
    def has_model(self) -> bool:
        return self._settings.provider != "none"

    @property
    def is_busy(self) -> bool:
        return not self._resting.is_set()

    @property
    def has_credit_at_stake(self) -> bool:
        """A question is in view, and has had no help."""
        asked = self._tutor.lesson.asked if self._tutor and self._tutor.lesson and not self.is_busy else None
        return bool(asked and asked.stage == "answering" and not asked.aided and not self.exchanges[-1].is_being_read)

    def wait(self, seconds: float) -> bool:
        """Returns whether the turn is over."""
        return self._resting.wait(seconds)

    def send(self, message: str, photo: bytes | None = None) -> None:
        tutor = self._take_turn()
        self.exchanges[-1].is_covered = not self.exchanges[-1].is_kept
        self.exchanges.append(Exchange(message if photo is None else f"(A photo) {message}"))
        self._begin(partial(tutor.send, message, photo=photo))

    def stop(self) -> None:
        """As Ctrl-C does at a terminal."""
        self.is_stopping = self.is_busy
        threading.Thread(target=self._cancel_a_call, daemon=True).start()

    def _cancel_a_call(self) -> None:
        """The one in progress, or else the next that the turn makes."""
        while self.is_stopping and self.is_busy:
            with self._stopping:
                if self.is_stopping and self._client and self._client.cancel():
                    self.is_stopping = False
            self.wait(_STOP_POLL_SECONDS)

    def cover_passage(self) -> None:
        self.exchanges[-1].is_covered = True

    def keep_passage(self) -> None:
        with self.lesson() as lesson:
            lesson.note_help("passage")
        self.exchanges[-1].is_kept = True

    @contextmanager
    def lesson(self) -> Iterator[Lesson]:
        """Between turns."""
        tutor = self._take_turn()
        try:
            assert tutor.lesson
            yield tutor.lesson
        finally:
            self._turn.release()

    def shut(self) -> None:
        """As the server stops. A turn that is still running is left as a killed chat would leave it."""
        if self._turn.acquire(timeout=2) and self._tutor:
            self._tutor.close()

    def _take_turn(self) -> Orchestrator:
        if not self._turn.acquire(timeout=_QUICK_SECONDS):
            raise YatError("The tutor is still answering. Try again when it has finished.")
        if not self._tutor or self.is_over:
            self._turn.release()
            raise YatError("That lesson has ended.")
        return self._tutor

    def _open(self, api_key: str, command: str) -> None:
        self._tutor = open_lesson(self._home, self._settings, api_key, self.env, self._hear, command, self._keep_client)

    def _keep_client(self, client: ModelClient | None) -> None:
        self._client = client

    def _hear(self, event: Event) -> None:
        self.exchanges[-1].events.append(event)
        with self._stopping:
            if self.is_stopping and (event.type in _STOPPABLE or event.metadata.get("style") == "markdown"):
                self.is_stopping = False
                raise KeyboardInterrupt

    def _begin(self, work: Callable[[], None]) -> None:
        self._resting.clear()
        self.is_stopping, self._last_turn_at = False, Clock.of(self._settings).now()
        threading.Thread(target=self._run, args=[work], daemon=True).start()
        self.wait(_QUICK_SECONDS)

    def _run(self, work: Callable[[], None]) -> None:
        exchange = self.exchanges[-1]
        try:
            work()
            assert self._tutor and self._tutor.lesson
            exchange.citations = citations_in(exchange.events, self._tutor.lesson)
            self.replies = replies_for(self._tutor, exchange.events)
            self.is_closed_book = self._tutor.lesson.is_closed_book
            load_ahead(self._tutor.lesson)
            if self._tutor.ended:
                self._end(self._tutor)
        except Exception as error:
            if wants_traceback(error):
                raise
            exchange.events.append(Event("error", describe(error), "", 0, 0))
            self.is_over = not self._tutor or self._tutor.ended
        finally:
            self._watch_for_idling()
            self._resting.set()
            self._turn.release()

    def _end(self, tutor: Orchestrator) -> None:
        self.parting = tutor.close()
        self.is_over = True
        self._resting.set()  # a model may take a while over its memory of the lesson
        self.parting += f" {tutor.remember_lesson(lambda: None)}"
        self._tutor = None
        self._on_end()

    def _watch_for_idling(self) -> None:
        if self._idle:
            self._idle.cancel()
        if self._tutor:
            self._idle = threading.Timer(_IDLE_SECONDS, self.set_aside)
            self._idle.daemon = True
            self._idle.start()

    def set_aside(self) -> None:
        """It writes no close, which would put away the open question of a lesson begun elsewhere since."""
        with self._turn:
            if self._tutor:
                self._tutor.let_go()
                self.parting = "This lesson was left open, and has been put away. Your answers are saved."
                self._tutor, self.is_over = None, True
                self._on_end()

    @property
    def is_from_an_earlier_day(self) -> bool:
        """One that runs across midnight goes on. A computer that slept through the night has stopped the timer."""
        clock = Clock.of(self._settings)
        last, now = self._last_turn_at, clock.now()
        return not self.is_busy and clock.day(last) != clock.day(now) and now - last > timedelta(hours=1)
