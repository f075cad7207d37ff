"""The deadline of a connector's check, so that a learner never waits long for a service."""

import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

from yat.connectors.base import CouldNotCheck

CHECK_SECONDS = 20

Result = TypeVar("Result")


class Deadline:
    def __init__(self, who: str, seconds: float | None = None) -> None:
        self._who, self._seconds = who, seconds or CHECK_SECONDS
        self._end = time.monotonic() + self._seconds

    @property
    def left(self) -> float:
        return max(0, self._end - time.monotonic())

    def missed(self) -> CouldNotCheck:
        return CouldNotCheck(f"{self._who} gave no full answer within {self._seconds:g} s. Try again later.")

    def check(self) -> None:
        if not self.left:
            raise self.missed()

    def wait_for(self, call: Callable[[], Result]) -> Result:
        """Calls it on a thread, and gives up at the deadline. An executor's thread would hold up yat's exit."""
        self.check()
        future: Future[Result] = Future()

        def run() -> None:
            try:
                future.set_result(call())
            except Exception as error:  # noqa: BLE001 (raised again in the thread that waits)
                future.set_exception(error)

        Thread(target=run, daemon=True).start()
        if not wait([future], self.left).done:
            raise self.missed()
        return future.result()
