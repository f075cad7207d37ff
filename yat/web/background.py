"""Work that takes longer than a page should, such as reading a book. It goes on whether or not a page watches it."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from yat.errors import reporting_failure
from yat.extract.readers import OnProgress

_KEPT = 50


@dataclass
class Job:
    kind: str
    title: str
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    doing: str = ""
    share: float | None = None  # that is done, if that is known
    lines: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    env: str = ""  # the subject that it has added something to
    chapters: list[tuple[str, str]] = field(default_factory=list)  # of that, by number and title
    finished: threading.Event = field(default_factory=threading.Event)

    @property
    def is_running(self) -> bool:
        return not self.finished.is_set()

    def watch(self, path: Path) -> OnProgress:
        self.doing, self.share = f"Reading {path.name}", None

        def advance(done: int, total: int) -> None:
            self.share = done / total if done < total else None

        return advance


class Jobs:
    def __init__(self) -> None:
        self._jobs: list[Job] = []

    def start(self, kind: str, title: str, work: Callable[[Job], None]) -> Job:
        def run() -> None:
            try:
                with reporting_failure(job.problems.append):
                    work(job)
            finally:
                job.finished.set()

        job = Job(kind, title)
        self._jobs = [*self._jobs[-_KEPT:], job]
        threading.Thread(target=run, daemon=True).start()
        return job

    def keep_only(self, job: Job) -> None:
        """The others' reports may name what has been erased."""
        self._jobs = [job]

    def find(self, name: str) -> Job | None:
        return next((job for job in self._jobs if job.id == name), None)

    def latest(self, kind: str) -> Job | None:
        return next((job for job in reversed(self._jobs) if job.kind == kind), None)

    def running(self, kind: str) -> list[Job]:
        return [job for job in self._jobs if job.kind == kind and job.is_running]
