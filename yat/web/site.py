"""What all of a browser's tabs share: the home, the open lesson, and publishing."""

import threading
from contextlib import suppress

from yat.errors import YatError, describe, wants_traceback
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.pipeline.rebuild import catch_up
from yat.web.lesson_thread import Sitting


class Site:
    def __init__(self, home: Home, key: str) -> None:
        self.home, self._key = home, key
        self.publishing_problems: list[str] = []
        self._sitting: Sitting | None = None
        self._opening = threading.Lock()
        self._publishes = 0  # that are running or waiting
        self._counting = threading.Lock()

    @property
    def clock(self) -> Clock:
        return Clock.of(load_settings(self.home))

    @property
    def sitting(self) -> Sitting | None:
        """The lesson that is open. It outlives a reload of the page."""
        sitting = self._sitting
        if sitting and sitting.is_from_an_earlier_day:
            sitting.set_aside()
        return sitting if sitting and not sitting.is_over else None

    def sitting_in(self, env: str) -> Sitting | None:
        sitting = self.sitting
        return sitting if sitting and sitting.env == env else None

    def open_lesson(self, env: str, command: str = "") -> Sitting:
        """One at a time. A `command` goes to the one that is open, if that is in this env."""
        with self._opening:
            if (sitting := self.sitting) and sitting.env != env:
                raise YatError(f"Your lesson in {sitting.env} is still open. End it on the Lesson page first.")
            if not sitting:
                sitting = self._sitting = Sitting(self.home, self._key, env, command, self.publish)
            elif command:
                sitting.send(command)
            return sitting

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
        if sitting := self.sitting:
            sitting.shut()
