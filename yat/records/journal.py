"""Writes records: append-only, one file per lesson or run, on disk before `append` returns."""

import os
import secrets
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from io import FileIO
from pathlib import Path
from typing import Protocol

from yat.records.kinds import Actor, Data
from yat.records.loss_notices import leave_notice
from yat.records.record import VERSION, Record, new_record
from yat.records.redaction import without_api_keys

_TICK = timedelta(microseconds=1)

Files = set[tuple[str, int]]  # names and sizes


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
        self._lines: list[bytes] = []
        self._left_as: tuple[int, int] | None = None  # the file's inode and size
        self._lock = threading.Lock()

    def append(
        self,
        data: Data,
        *,
        env: str | None = None,
        cites: Iterable[str] = (),
        actor: Actor | None = None,
        after: tuple[datetime, str] | None = None,
    ) -> Record:
        """Writes a record. It is timed later than `after`, the order of the last record that the writer knows of."""
        return self.append_all([data], env=env, cites=cites, actor=actor, after=after)[0]

    def append_all(
        self,
        every: Iterable[Data],
        *,
        env: str | None = None,
        cites: Iterable[str] = (),
        actor: Actor | None = None,
        after: tuple[datetime, str] | None = None,
    ) -> list[Record]:
        """Writes several records, and waits for the disk once."""
        records, cited = [], tuple(cites)
        with self._lock:
            for data in every:
                text = data.model_dump_json()
                # A clock that was set back must not put an answer before its question. The day is still the clock's.
                now, name = self._clock.now(), new_id()
                at = max(now, self._latest or now)
                if after and (at, name) <= after:
                    at = after[0] + _TICK
                self._latest = at
                record = new_record(
                    v=VERSION,
                    id=name,
                    kind=data.kind,
                    actor=actor or data.actor,
                    at=at,
                    day=self._clock.day(now),
                    env=env,
                    lesson=self._lesson,
                    cites=cited,
                    data=data if (struck := without_api_keys(text)) == text else data.model_validate_json(struck),
                )
                records.append(record)
            if records:
                self._write([record.as_line() + b"\n" for record in records])
        return records

    def neighbours(self, among: Files | None = None) -> Files:
        """The other writers' files that may be growing, or else those of `among`."""
        if among is None:
            among = growing_files(self._path.parent.parent, self._clock.day(self._clock.now()))
        return {(name, size) for name, size in among if name != self._path.name}

    def _write(self, lines: list[bytes]) -> None:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # private even in a home that is not
        with self._path.open("a+b", buffering=0) as file:
            status = os.fstat(file.fileno())
            is_as_left = (status.st_ino, status.st_size) == self._left_as
            rest = memoryview(b"".join(lines if is_as_left else [self._repair(file), *lines]))
            try:
                while rest:
                    rest = rest[file.write(rest) :]
                os.fsync(file.fileno())
            except OSError as error:
                file.truncate(status.st_size)  # what was reported as not saved must not count later
                error.filename = str(self._path)
                raise
            self._lines += lines
            self._left_as = status.st_ino, file.tell()
        if not is_as_left:
            sync_folder(self._path.parent)
            sync_folder(self._path.parent.parent)

    def _repair(self, file: FileIO) -> bytes:
        """Another program may have torn the last line, or put an older copy in the file's place."""
        file.seek(0)
        content = file.readall()
        lost = [line for line in self._lines if line.rstrip() not in content]
        if lost:
            with suppress(OSError):  # the records matter more
                leave_notice(
                    self._path.parent.parent,
                    f"tracker/{self.file} had lost records while it was in use, as if an older copy had replaced it. "
                    "yat has written them again.",
                )
        return b"\n" * (content[-1:] not in (b"", b"\n")) + b"".join(lost)


def growing_files(tracker: Path, today: date) -> Files:
    """The journal files that may still be growing: those begun within a day of today."""
    found = set()
    for day in (today, today - timedelta(1), today + timedelta(1)):  # tomorrow, in another time zone
        with suppress(FileNotFoundError), os.scandir(tracker / str(day)) as files:
            found |= {(file.name, file.stat().st_size) for file in files}
    return found


def sync_folder(folder: Path) -> None:
    """Makes a new or renamed file's name survive a power cut."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
