"""Runs a lesson's turns on a thread of their own, so that no click or reload can cut one short."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial

from yat.errors import YatError, describe, wants_traceback
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.model.client import ModelClient
from yat.study.grading.slow_graders import load_ahead
from yat.study.lesson import Lesson
from yat.tutor.lesson.opener import NO_QUESTION
from yat.tutor.lesson.opening import open_lesson, prepare_lesson
from yat.tutor.turn.events import Event
from yat.tutor.turn.orchestrator import Orchestrator
from yat.web.lessons import places
from yat.web.lessons.controls import controls_for
from yat.web.lessons.screen import Exchange, SavedScreen, Screen

_IDLE_SECONDS = 3600
_QUICK_SECONDS = 0.4  # a turn with no model is over by then, and is drawn whole
_PATIENCE_SECONDS = 5
_STOPPABLE = ("thinking", "tool_call")
_STOP_POLL_SECONDS = 0.05


class LessonThread:
    def __init__(
        self,
        home: Home,
        api_key: str,
        env: str,
        on_end: Callable[[], object],
        screen: Screen | None = None,
        command: str = "",
        shown_as: str | None = None,
    ) -> None:
        """Takes up the lesson that left a `screen`, or opens a new one. A `command` replaces its first question."""
        self.env, self._home, self._on_end = env, home, on_end
        self._settings, self._saved = load_settings(home), SavedScreen(home, env)
        self.screen = screen or Screen(last_turn_at=self._now(), exchanges=[Exchange()])
        self.parting = ""
        self._saved.mark_as_shown()
        self.is_over = self.is_stopping = False
        self._tutor: Orchestrator | None = None
        self._client: ModelClient | None = None
        self._stopping = threading.Lock()  # one Stop interrupts the turn once, in a call or at an event
        self._turn, self._resting = threading.Lock(), threading.Event()
        self._idle: threading.Timer | None = None
        self._turn.acquire()
        self._begin(partial(self._take_up, api_key) if screen else partial(self._open, api_key, command, shown_as))
        if screen:
            self.wait(_PATIENCE_SECONDS)

    @property
    def has_model(self) -> bool:
        return self._client is not None

    @property
    def is_busy(self) -> bool:
        return not self._resting.is_set()

    def wait(self, seconds: float) -> bool:
        """Returns whether the turn is over."""
        return self._resting.wait(seconds)

    def send(self, message: str, shown_as: str | None = None, photo: bytes | None = None, seen: str = "") -> None:
        """`seen` is the version of the screen that the message is a reply to."""
        tutor = self._take_turn(seen)
        self.screen.add(message if shown_as is None else shown_as)
        self._begin(partial(_turn_of, tutor, message, photo))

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

    @contextmanager
    def between_turns(self, seen: str = "") -> Iterator[Lesson]:
        tutor = self._take_turn(seen)
        try:
            assert tutor.lesson
            tutor.lesson.catch_up()
            yield tutor.lesson
            asked = tutor.lesson.asked
            self.screen.controls.has_credit &= bool(asked and not asked.aided)
            self._saved.save(self.screen)
        finally:
            self._turn.release()

    def end(self) -> None:
        """At once, with no wrap-up."""
        tutor = self._take_turn()
        try:
            tutor.close()
            self._saved.drop()
            self._tutor, self.is_over = None, True
        finally:
            self._turn.release()

    def set_aside(self) -> None:
        """It writes no close, so its question stays open. A turn that will not stop is left as by a kill."""
        self.stop()
        if self._turn.acquire(timeout=_PATIENCE_SECONDS):
            if self._tutor:
                self._tutor.let_go()
            self._tutor, self._client, self.is_over = None, None, True
            self._turn.release()

    def _take_turn(self, seen: str = "") -> Orchestrator:
        if not self._turn.acquire(timeout=_QUICK_SECONDS):
            raise YatError("The tutor is still answering. Try again when it has finished.")
        if self._tutor and not self.is_over and seen in ("", self.screen.version):
            return self._tutor
        self._turn.release()
        if self._tutor and not self.is_over:
            raise YatError("The lesson has moved on in another tab, so that was not sent. This is where it stands.")
        raise YatError("That lesson has ended.")

    def _open(self, api_key: str, command: str = "", shown_as: str | None = None) -> bool:
        first = NO_QUESTION * bool(command)
        self._tutor = open_lesson(self._home, self._settings, api_key, self.env, self._hear, first, self._keep_client)
        if command:
            self.screen.add(command if shown_as is None else shown_as)
            self._tutor.send(command)
            is_shown = any(event.metadata.get("style") == "question" for event in self.screen.latest.events)
            if self._tutor.lesson and self._tutor.lesson.sealed_question and not is_shown:  # from an earlier lesson
                self._tutor.send("")
        return True

    def _take_up(self, api_key: str) -> bool:
        """Returns whether there is something new on the screen, as when a terminal has gone on with the subject."""
        screen = self.screen
        tutor = prepare_lesson(self._home, self._settings, api_key, self.env, self._hear, self._keep_client)
        lesson = tutor.take_up(screen.lesson, screen.turn, ((one.said, one.events) for one in screen.exchanges))
        asked, controls = lesson.asked, screen.controls
        if ((asked.record, asked.stage) if asked else (None, "")) != (controls.question, controls.stage):
            screen.add(None)
            return self._open(api_key)
        screen.give_to(lesson)
        self._tutor, controls.can_see = tutor, bool(lesson.client) and not lesson.is_closed_book
        return False

    def _keep_client(self, client: ModelClient | None) -> None:
        self._client = client

    def _hear(self, event: Event) -> None:
        self.screen.latest.events.append(event)
        with self._stopping:
            if self.is_stopping and (event.type in _STOPPABLE or event.metadata.get("style") == "markdown"):
                self.is_stopping = False
                raise KeyboardInterrupt

    def _now(self) -> datetime:
        return Clock.of(self._settings).now()

    def _begin(self, work: Callable[[], bool]) -> None:
        self._resting.clear()
        self.is_stopping, self.screen.last_turn_at = False, self._now()
        threading.Thread(target=self._run, args=[work], daemon=True).start()
        self.wait(_QUICK_SECONDS)

    def _run(self, work: Callable[[], bool]) -> None:
        try:
            if work() and self._tutor:
                self._end(self._tutor) if self._tutor.ended else self._settle(self._tutor)
        except Exception as error:
            if wants_traceback(error):
                raise
            self.screen.latest.events.append(Event("error", describe(error), "", 0, 0))
            self.is_over = not self._tutor or self._tutor.ended
        finally:
            self._watch_for_idling()
            self._resting.set()
            self._turn.release()

    def _settle(self, tutor: Orchestrator) -> None:
        screen, lesson = self.screen, tutor.lesson
        assert lesson and tutor.last_turn
        places.name_citations(screen.latest, lesson)
        places.turn_book(screen.latest, next(iter(screen.exchanges[-2:-1]), None), lesson)
        screen.controls = controls_for(tutor.last_turn, screen.latest.events)
        screen.lesson, screen.turn = lesson.id, tutor.events.turn
        screen.take_from(lesson)
        self._saved.save(screen)
        load_ahead(lesson)

    def _end(self, tutor: Orchestrator) -> None:
        self.parting = tutor.close()
        self._saved.drop()
        self.is_over = True
        self._resting.set()  # a model may take a while over its memory of the lesson
        self.parting += f" {tutor.remember_lesson(lambda: None)}"
        self._tutor = self._client = None
        self._on_end()

    def _watch_for_idling(self) -> None:
        if self._idle:
            self._idle.cancel()
        if self._tutor:
            self._idle = threading.Timer(_IDLE_SECONDS, self._after_idling)
            self._idle.daemon = True
            self._idle.start()

    def _after_idling(self) -> None:
        if not self.is_over:
            self.set_aside()
            self._on_end()


def _turn_of(tutor: Orchestrator, message: str, photo: bytes | None) -> bool:
    tutor.send(message, photo=photo)
    return True
