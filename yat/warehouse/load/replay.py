"""Folds the whole journal for a reload: while its rows are being made, or in another process if it is long."""

import gc
import os
import pickle
import subprocess
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from yat.home.process_group import when_parent_ends
from yat.records.record import Record
from yat.records.scan import Bookmark, Entry
from yat.records.stream import Stream, read_whole
from yat.rules.progress import Progress
from yat.rules.retro.causes import SettledQuestion, settle
from yat.warehouse.unpublished_records import SHARED

_RECORDS_AT_ONCE = 250  # so that one step's code and its records both stay in the processor's cache


@dataclass
class Fold:
    progress: Progress = field(default_factory=Progress)
    settled: list[SettledQuestion] = field(default_factory=list)

    def take(self, record: Record, retracted: Container[str]) -> None:
        if found := settle(self.progress, record, retracted):
            self.settled.append(found[1])


Folds = defaultdict[str, Fold]
Bookmarks = dict[str, Bookmark]


def folded_into(folds: Folds, stream: Stream) -> Iterator[Entry]:
    """Yields the stream's entries, and folds each into `folds` on the way."""
    entries = iter(stream.entries)
    while batch := list(islice(entries, _RECORDS_AT_ONCE)):
        for _, _, record in batch:
            folds[record.env or SHARED].take(record, stream.retracted[record.env or None])
        yield from batch


@contextmanager
def folding_in_subprocess(tracker: Path) -> Iterator[Callable[[Bookmarks], Folds | None]]:
    """Another process reads the journal for itself, which is quicker than being sent the records.

    What is yielded waits for its folds. They are None if it failed, or read other bytes than those of the bookmarks.
    """
    command = [sys.executable, "-P", "-c", f"from {__name__} import _report; _report()", str(tracker)]
    quiet = subprocess.DEVNULL  # a fault of the fold's own shows when the caller folds for itself
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=quiet) as process:

        def folds_of(bookmarks: Bookmarks) -> Folds | None:
            assert process.stdout
            report = process.stdout.read()
            folds, read = (None, None) if process.wait() else pickle.loads(report)
            return folds if read == bookmarks else None

        try:
            yield folds_of
        finally:
            process.kill()


def _report() -> None:
    def fold(stream: Stream) -> tuple[Folds, Bookmarks]:
        folds = Folds(Fold)
        deque(folded_into(folds, stream), maxlen=0)
        return folds, stream.bookmarks

    when_parent_ends(lambda: os._exit(1))
    gc.disable()  # a fold makes no cycles
    pickle.dump(read_whole(Path(sys.argv[1]), fold), sys.stdout.buffer)
