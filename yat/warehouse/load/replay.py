"""Folds the whole journal for a reload, a batch at a time: in this process, or in another while this one reads on."""

import gc
import pickle
import subprocess
import sys
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple, Protocol

from yat.records.columns import Columns
from yat.records.record import Record
from yat.rules.progress import Progress
from yat.rules.retro.causes import SettledQuestion, settle
from yat.warehouse.unpublished_records import SHARED

Retracted = Mapping[str | None, Container[str]]  # by env; it has a default


class Fold(NamedTuple):
    progress: str  # as JSON
    settled: list[SettledQuestion]


class Replay(Protocol):
    def take(self, batch: Columns) -> None: ...
    def folds(self) -> dict[str, Fold]: ...


class SubprocessFailedError(Exception):
    """If the fault is the fold's own, it shows when the caller folds for itself."""


def fold_onto(progress: Progress, records: Iterable[Record], retracted: Container[str]) -> Fold:
    settled = [found[1] for record in records if (found := settle(progress, record, retracted))]
    return Fold(progress.model_dump_json(), settled)


class LocalReplay:
    def __init__(self, retracted: Retracted) -> None:
        self._retracted = retracted
        self._progress = defaultdict[str, Progress](Progress)
        self._settled = defaultdict[str, list[SettledQuestion]](list)

    def take(self, batch: Columns) -> None:
        for record in batch.records():
            scope = record.env or SHARED
            if found := settle(self._progress[scope], record, self._retracted[scope or None]):
                self._settled[scope].append(found[1])

    def folds(self) -> dict[str, Fold]:
        return {scope: Fold(state.model_dump_json(), self._settled[scope]) for scope, state in self._progress.items()}


class _RemoteReplay:
    """A write to the pipe waits until the batch before has been folded, so no more than two are ever in memory."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._to, self._from = process.stdin, process.stdout

    def take(self, batch: Columns | Retracted | None) -> None:
        try:
            self._to.write(pickle.dumps(batch))
            self._to.flush()
        except OSError as error:
            raise SubprocessFailedError from error

    def folds(self) -> dict[str, Fold]:
        self.take(None)
        try:
            return dict(pickle.load(self._from))
        except (EOFError, pickle.UnpicklingError) as error:
            raise SubprocessFailedError from error


@contextmanager
def replay_in_subprocess(retracted: Retracted) -> Iterator[Replay]:
    command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    try:
        replay = _RemoteReplay(process)
        replay.take(retracted)
        yield replay
    finally:
        process.kill()
        with suppress(OSError):  # there may be a batch that it never read
            process.communicate()


def _serve() -> None:
    """If the parent is killed, the end of the pipe ends this too."""
    gc.disable()  # a fold makes no cycles
    replay = LocalReplay(pickle.load(sys.stdin.buffer))
    while batch := pickle.load(sys.stdin.buffer):
        replay.take(batch)
    pickle.dump(replay.folds(), sys.stdout.buffer)
