"""Writes records: append-only, one file per lesson or run, on disk before `append` returns."""

import os
import secrets
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Protocol

from yat.records.kinds import Actor, Data
from yat.records.record import VERSION, Record


class Clock(Protocol):
    def now(self) -> datetime: ...
    def day(self, moment: datetime) -> date: ...


class _Ids:
    """Ids rise in the order of writing, on the real clock, so they still do when YAT_NOW fixes `at`."""

    def __init__(self) -> None:
        self._last = 0
        self._lock = threading.Lock()

    def __call__(self) -> str:
        with self._lock:
            self._last = max(self._last + 1, time.time_ns() // 1000)
            return f"{self._last:014x}{secrets.token_hex(3)}"


new_id = _Ids()


class Journal:
    """The only writer of one file, which it creates with its first record."""

    def __init__(self, tracker: Path, clock: Clock, label: str, lesson: str | None = None) -> None:
        self.file = f"{clock.day(clock.now())}/{label}-{lesson or new_id()}.jsonl"
        self._path = tracker / self.file
        self._clock = clock
        self._lesson = lesson
        self._latest: datetime | None = None
        self._lock = threading.Lock()

    def append(
        self, data: Data, *, env: str | None = None, cites: Iterable[str] = (), actor: Actor | None = None
    ) -> Record:
        with self._lock:
            # A clock that steps back must not put an answer before its question.
            now = self._clock.now()
            at = self._latest = max(now, self._latest or now)
            record = Record(
                v=VERSION,
                id=new_id(),
                kind=data.kind,
                actor=actor or data.actor,
                at=at,
                day=self._clock.day(at),
                env=env,
                lesson=self._lesson,
                cites=tuple(cites),
                data=data,
            )
            self._write(record.model_dump_json().encode() + b"\n")
        return record

    def neighbours(self) -> set[tuple[str, int]]:
        """The names and sizes of the other files that may be growing: those begun today or yesterday."""
        today, tracker = self._clock.day(self._clock.now()), self._path.parent.parent
        found = set()
        for day in (today, today - timedelta(1)):
            with suppress(FileNotFoundError), os.scandir(tracker / str(day)) as files:
                found |= {(file.name, file.stat().st_size) for file in files if file.name != self._path.name}
        return found

    def _write(self, line: bytes) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a+b") as file:
            is_new = file.tell() == 0
            if not is_new:
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":  # a full disk tore the last line: keep this one apart from it
                    line = b"\n" + line
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        if is_new:
            sync_folder(self._path.parent)
            sync_folder(self._path.parent.parent)


def sync_folder(folder: Path) -> None:
    """Makes a new or renamed file's name survive a power cut."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
