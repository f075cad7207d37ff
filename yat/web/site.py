"""The state that all browser tabs share: the home, the open lesson, and any publish under way."""

import threading
from contextlib import suppress

from yat.errors import YatError, describe, wants_traceback
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.sources.rebuild import catch_up
from yat.web.lesson_thread import LessonThread


class Site:
    def __init__(self, home: Home, api_key: str) -> None:
        self.home, self._api_key = home, api_key
        self.publishing_problems: list[str] = []
        self._live_lesson: LessonThread | None = None
        self._opening = threading.Lock()
        self._publishes = 0  # that are running or waiting
        self._counting = threading.Lock()

    @property
    def clock(self) -> Clock:
        return Clock.of(load_settings(self.home))

    @property
    def live_lesson(self) -> LessonThread | None:
        """The lesson that is open. It outlives a reload of the page."""
        live_lesson = self._live_lesson
        if live_lesson and live_lesson.is_from_an_earlier_day:
            live_lesson.set_aside()
        return live_lesson if live_lesson and not live_lesson.is_over else None

    def live_lesson_in(self, env: str) -> LessonThread | None:
        live_lesson = self.live_lesson
        return live_lesson if live_lesson and live_lesson.env == env else None

    def open_lesson(self, env: str, command: str = "") -> LessonThread:
        """One at a time. A `command` goes to the one that is open, if that is in this env."""
        with self._opening:
            if (live_lesson := self.live_lesson) and live_lesson.env != env:
                raise YatError(f"Your lesson in {live_lesson.env} is still open. End it on the Lesson page first.")
            if not live_lesson:
                live_lesson = self._live_lesson = LessonThread(self.home, self._api_key, env, command, self.publish)
            elif command:
                live_lesson.send(command)
            return live_lesson

    @property
    def is_publishing(self) -> bool:
        return self._publishes > 0

    @property
    def edition(self) -> tuple[int, bool]:
        """Changes when a page that shows the warehouse is out of date."""
        with suppress(FileNotFoundError):
            return self.home.warehouse.stat().st_mtime_ns, self.is_publishing
        return 0, self.is_publishing

    def publish(self) -> None:
        """In the background, since it waits its turn behind any flow."""
        self._count(+1)
        threading.Thread(target=self._publish, daemon=True).start()

    def _publish(self) -> None:
        try:
            self.publishing_problems = catch_up(self.home, self.clock)
        except Exception as error:
            if wants_traceback(error):
                raise
            self.publishing_problems = [describe(error)]
        finally:
            self._count(-1)

    def _count(self, step: int) -> None:
        with self._counting:
            self._publishes += step

    def close(self) -> None:
        if live_lesson := self.live_lesson:
            live_lesson.shut()
