"""Waits for a server in such a way that Stop or Ctrl-C ends the wait at once, and hangs up."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

Value = TypeVar("Value")
_POLL_SECONDS = 0.1  # on Windows, and under polars' signal handler, Ctrl-C does not end a wait
_call_at_work: ContextVar["Call | None"] = ContextVar("call_at_work", default=None)


class Call:
    """Whatever can block runs on a thread of its own, so the caller is always free to leave."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self._inbox: SimpleQueue[Callable[[], object]] = SimpleQueue()  # for the caller's thread to run
        self._sockets: list[socket.socket] = []
        self._is_over = False
        self._lock = threading.Lock()

    def run(self, work: Callable[[], Value]) -> Value:
        """Returns or raises as `work` does. Raises KeyboardInterrupt if the call is cancelled first."""
        results: list[Value] = []

        def in_background() -> None:
            _call_at_work.set(self)
            try:
                self._inbox.put(partial(results.append, work()))
            except BaseException as error:  # noqa: BLE001 - the caller's thread raises it
                self._inbox.put(partial(_raise, error))

        self._leave_if_cancelled()
        threading.Thread(target=in_background, daemon=True).start()
        while not results:
            try:
                step = self._inbox.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            self._leave_if_cancelled()
            step()
        return results[0]

    def relayed(self, callback: Callable[[Value], object]) -> Callable[[Value], None]:
        """For `work` to call in place of `callback`, which then runs on the caller's thread."""
        return lambda value: self._inbox.put(partial(callback, value))

    def sleep(self, seconds: float) -> None:
        self.run(partial(threading.Event().wait, seconds))

    def cancel(self) -> None:
        self.is_cancelled = True
        self._inbox.put(lambda: None)
        self.hang_up()

    def hang_up(self) -> None:
        """A server goes on writing, and charging, until its connection is closed."""
        with self._lock:
            self._is_over = True
            while self._sockets:
                with self._sockets.pop() as connection, suppress(OSError):  # the server has closed it already
                    connection.shutdown(socket.SHUT_RDWR)

    def adopt(self, connection: socket.socket) -> None:
        with self._lock:
            self._sockets.append(connection.dup())  # TLS takes the original's descriptor away
        if self._is_over:
            self.hang_up()

    def _leave_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise KeyboardInterrupt


class Calls:
    """Those of one client that are in progress, on any thread."""

    def __init__(self) -> None:
        self._open: set[Call] = set()
        self._lock = threading.Lock()

    @contextmanager
    def open(self) -> Iterator[Call]:
        call = Call()
        try:
            with self._lock:
                self._open.add(call)
            yield call
        finally:
            with self._lock:
                self._open.discard(call)
            call.hang_up()
            if call.is_cancelled:  # even as it ended, since `cancel` has told its caller that it was stopped
                raise KeyboardInterrupt

    def cancel(self) -> bool:
        with self._lock:
            for call in self._open:
                call.cancel()
            return bool(self._open)


def note_connection(connection: socket.socket) -> None:
    """Gives a new connection to the call that this thread works for, if there is one."""
    if call := _call_at_work.get():
        call.adopt(connection)


def _raise(error: BaseException) -> None:
    raise error
