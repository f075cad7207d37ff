"""The run ledger. It lives in the records, since Prefect's temporary server forgets its runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from yat.errors import YatError, describe, wants_traceback
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.records.journal import Journal
from yat.records.kinds import FlowFinished, FlowStarted
from yat.warehouse.load_records import load_appended
from yat.warehouse.publish import publishing

_FILE_LABEL = "run"


@dataclass
class Report:
    summary: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # any of these makes the run a failure
    published: bool = False  # a run that failed may still have published the rest

    def include(self, other: "Report") -> None:
        self.summary += other.summary
        self.warnings += [warning for warning in other.warnings if warning not in self.warnings]
        self.problems += other.problems

    def or_raise(self) -> "Report":
        """Raising is how a flow tells Prefect that it failed."""
        if self.problems:
            raise RunFailedError(self)
        return self


class RunFailedError(YatError):
    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return " ".join(self.report.problems)


def report_of(flow: Callable[[], Report]) -> Report:
    """A flow's report, whether it completed or failed."""
    try:
        return flow()
    except RunFailedError as failure:
        return failure.report


@dataclass(frozen=True)
class Run:
    home: Home
    clock: Clock
    journal: Journal
    report: Report


@contextmanager
def recorded_run(home: Home, flow: str, *, post: bool) -> Iterator[Run]:
    """Records a run's start and end. A failure inside the block becomes one of its problems.

    A run cannot publish its own end, so `post` adds the ledger to the warehouse afterwards, and nothing else.
    """
    clock = Clock.of(load_settings(home))
    run = Run(home, clock, Journal(home.tracker, clock, _FILE_LABEL), Report())
    report = run.report
    started = run.journal.append(FlowStarted(flow=flow))
    before = _published_at(home)
    try:
        yield run
    except Exception as error:
        if wants_traceback(error):
            raise
        report.problems.append(describe(error))
    report.published = _published_at(home) != before
    finished = FlowFinished(
        flow=flow,
        status="failed" if report.problems else "completed",
        summary=tuple(report.summary + report.warnings),
        problems=tuple(report.problems),
    )
    run.journal.append(finished, cites=[started.id])
    if post:
        try:
            with publishing(home, clock) as staged:
                load_appended(staged, home, only=f"{_FILE_LABEL}-")
        except (YatError, OSError) as error:
            report.warnings.append(f"This run is recorded, but not yet in `flow_runs`. {describe(error)}")


def _published_at(home: Home) -> int | None:
    """By the file, since YAT_NOW can give two publishes one time."""
    return home.warehouse.stat().st_mtime_ns if home.warehouse.exists() else None


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
