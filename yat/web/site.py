"""The state that all browser tabs share: the home, its open lessons, and the work that goes on in the background."""

import secrets
import threading
from collections.abc import Collection
from typing import TYPE_CHECKING, Literal, NamedTuple

from yat.extract.document import parse_location, split_version
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.web.background import Job, Jobs
from yat.web.lessons.screen import SavedScreen, Screen
from yat.web.lessons.thread import LessonThread
from yat.web.snapshot import Snapshot
from yat.web.update import Updater

if TYPE_CHECKING:
    from yat.extract.pdf.printed_page import PagePrinter
    from yat.model.discovery import ListedModel
    from yat.study.model_calls.setup import Choice

Tone = Literal["plain", "good", "warning", "problem"]
UPDATE, ERASURE = "update", "erasure"  # kinds of job


class Notice(NamedTuple):
    text: str
    tone: Tone = "warning"


class Site:
    def __init__(self, home: Home) -> None:
        self.home, self.jobs, self.snapshot = home, Jobs(), Snapshot(home)
        self.model_choice: tuple[Choice, list[ListedModel]] | None = None  # between the steps of set-up
        self.typed_keys: dict[str, str] = {}  # API keys that no keyring keeps, by their server's address
        self.updater, self.last_subject = Updater(home), ""
        self._lessons: dict[str, LessonThread] = {}
        self._notices: dict[str, list[Notice]] = {}
        self._printer: PagePrinter | None = None
        self._lock = threading.RLock()

    @property
    def clock(self) -> Clock:
        return Clock.of(load_settings(self.home))

    @property
    def printer(self) -> "PagePrinter":
        from yat.extract.pdf.printed_page import PagePrinter  # the server starts without PDFium

        with self._lock:
            self._printer = self._printer or PagePrinter()
            return self._printer

    def keep_notices(self, notices: list[Notice]) -> str:
        """For the page that comes next, which asks for them by the name that this returns."""
        self._notices[name := secrets.token_hex(4)] = notices
        return name

    def take_notices(self, name: str) -> list[Notice]:
        return self._notices.pop(name, [])

    def screen_of(self, env: str) -> Screen | None:
        """Of the subject's open lesson, without taking up one that an earlier server left."""
        thread = self._running(env)
        return thread.screen if thread else SavedScreen(self.home, env).load(self.clock)

    def lesson_in(self, env: str) -> LessonThread | None:
        """The subject's open lesson. It outlives a reload of the page, and a restart of the server."""
        with self._lock:
            if not self._running(env) and (screen := self.screen_of(env)):
                self._lessons[env] = LessonThread(self.home, self._api_key(), env, self.update, screen)
                return self._lessons[env]
            return self._running(env)

    def last_lesson_in(self, env: str) -> LessonThread | None:
        """The open one, or else one that has just ended."""
        thread = self.lesson_in(env) or self._lessons.get(env)
        is_erased = SavedScreen(self.home, env).may_be_erased
        return thread if thread and not (is_erased or thread.screen.is_stale(self.clock)) else None

    def open_lesson(self, env: str, command: str = "", shown_as: str | None = None) -> LessonThread:
        """A `command` goes to the one that is open, or takes the place of a new one's first question."""
        with self._lock:
            if not (thread := self.lesson_in(env)):
                thread = self._lessons[env] = LessonThread(
                    self.home, self._api_key(), env, self.update, None, command, shown_as
                )
            elif command:
                thread.send(command, shown_as)
            return thread

    def end_lesson(self, env: str) -> None:
        """When its plan or its books have changed, so that the next one starts from them."""
        with self._lock:
            if thread := self.lesson_in(env):
                thread.end()
            self._lessons.pop(env, None)

    def end_lesson_on(self, env: str, stems: Collection[str]) -> None:
        """If its book lies open at one of these sources, which are going. Any other lesson follows the change."""
        place = screen.latest.place if (screen := self.screen_of(env)) else None
        if place and split_version(parse_location(place.location)[0])[0] in stems:
            self.end_lesson(env)

    def set_lessons_aside(self) -> None:
        """Each is taken up again when it is next wanted, with the settings and the records as they are then."""
        with self._lock:
            while self._lessons:
                self._lessons.popitem()[1].set_aside()

    def _api_key(self) -> str:
        return self.typed_keys.get(load_settings(self.home).address, "")

    def _running(self, env: str) -> LessonThread | None:
        thread = self._lessons.get(env)
        if thread and not thread.is_over and not thread.is_busy and thread.screen.is_stale(self.clock):
            thread.set_aside()
        return thread if thread and not thread.is_over else None

    def update(self) -> Job:
        def publish(job: Job) -> None:
            job.problems += self.updater.run()
            self.snapshot.load_soon()

        return self.jobs.start(UPDATE, "Bringing the charts up to date", publish)

    def close(self) -> None:
        """Lets go of the home's files."""
        self.set_lessons_aside()
        self.snapshot.drop()
        with self._lock:
            if self._printer:
                self._printer.close()
            self._printer = None
