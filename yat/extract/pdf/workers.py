"""The processes that read a PDF. PDFium is not thread-safe, and a crash in one of them costs one file."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager


def count_cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Pool(ProcessPoolExecutor):
    """A second shutdown waits for one that did not, since Windows cannot move a PDF that a worker has open."""

    _ending: threading.Thread | None = None

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self._ending:
            self._ending.join()
        elif wait:
            super().shutdown(cancel_futures=cancel_futures)
        else:
            self._ending = threading.Thread(target=super().shutdown, kwargs={"cancel_futures": cancel_futures})
            self._ending.start()


@contextmanager
def worker_pool(workers: int) -> Iterator[Executor]:
    pool = _Pool(workers, multiprocessing.get_context("spawn"), initializer=_follow_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000, 50, 100)  # a page makes thousands of tuples and no cycles

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
