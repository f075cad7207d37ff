"""Records the start, end and report of each run, under the home's lock. Prefect's temporary server forgets its runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from filelock import FileLock

from yat.errors import YatError, describe, reporting_failure, wants_traceback
from yat.home.harness.prompts import use_harness_of
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.records.journal import Journal
from yat.records.kinds import DataCheck, FlowFinished, FlowStarted
from yat.warehouse.flow_runs import RUN_FILES, lock_file
from yat.warehouse.publish import publishing
from yat.warehouse.unpublished_records import listing_journal_once

ANY_RUN = "any-run"  # the name of the lock
_HAS_LESSONS = "SELECT count(*) > 0 FROM internal.bookmarks WHERE starts_with(parse_filename(file), 'lesson-')"

T = TypeVar("T")

_HOLDING: ContextVar[Home | None] = ContextVar("holding", default=None)
_JOURNAL: ContextVar[Journal | None] = ContextVar("journal", default=None)


@dataclass
class RunReport:
    summary: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # any of these makes the run a failure
    published: bool = False  # a run that failed may still have published the rest

    def include(self, other: "RunReport") -> None:
        self.summary += other.summary
        self.warnings += [warning for warning in other.warnings if warning not in self.warnings]
        self.problems += other.problems

    def or_raise(self) -> "RunReport":
        """Raising is how a flow tells Prefect that it failed."""
        if self.problems:
            raise RunFailedError(self)
        return self


class RunFailedError(YatError):
    def __init__(self, report: RunReport) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return " ".join(self.report.problems)


def report_of(flow: Callable[[], RunReport]) -> RunReport:
    """A flow's report, whether it completed or failed."""
    try:
        return flow()
    except RunFailedError as failure:
        return failure.report


def report_despite(flow: Callable[[], RunReport]) -> RunReport:
    """A flow's report, even if it broke before its run was recorded. For a flow that must not stop those after it."""
    try:
        return report_of(flow)
    except Exception as error:
        if wants_traceback(error):
            raise
        return RunReport(problems=[describe(error)])


@dataclass(frozen=True)
class Run:
    home: Home
    clock: Clock
    journal: Journal
    report: RunReport
    id: str = ""  # of the record of its start
    is_stage: bool = False  # of a night
    checks: list[DataCheck] = field(default_factory=list)
    new_records: list[int] = field(default_factory=list)  # in each of its earlier publishes


@contextmanager
def one_run_at_a_time(home: Home) -> Iterator[None]:
    """Waits for any other run in this home, so that no two find the same work undone and both pay a model for it."""
    if _HOLDING.get() == home:  # a stage of the run that holds it
        yield
        return
    with FileLock(lock_file(home, ANY_RUN)), _setting(_HOLDING, home):
        yield


@contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def recorded_run(home: Home, flow: str, *, post: bool) -> Iterator[Run]:
    """Records a run's start and end. A failure inside the block becomes one of its problems.

    A run cannot publish its own end, so `post` adds the ledger to the warehouse afterwards, and nothing else.
    """
    use_harness_of(home)
    # The flow's own lock is what tells others that this run is alive.
    with one_run_at_a_time(home), FileLock(lock_file(home, flow)):
        clock = Clock.of(load_settings(home))
        today = clock.today()
        # Its stages write to the night's file, since every lesson lists all the files as it opens.
        journal = (None if post else _JOURNAL.get()) or Journal(home.tracker, clock, RUN_FILES)
        run = Run(home, clock, journal, RunReport(), journal.append(FlowStarted(flow=flow)).id, is_stage=not post)
        with listing_journal_once(home.tracker, today) if post else nullcontext():
            with _finishing(run, flow), _setting(_JOURNAL, journal):
                if post:  # no stage of another run
                    _recover(run)
                yield run
            if post:
                _post_ledger(run)


@contextmanager
def _finishing(run: Run, flow: str) -> Iterator[None]:
    home, report = run.home, run.report
    before = _published_at(home)
    with reporting_failure(report.problems.append):
        yield
    report.published = _published_at(home) != before
    finished = FlowFinished(
        flow=flow,
        status="failed" if report.problems else "completed",
        summary=tuple(report.summary + report.warnings),
        problems=tuple(report.problems),
        checks=tuple(run.checks),
    )
    run.journal.append(finished, cites=[run.id])


def _recover(run: Run) -> None:
    from yat.pipeline.crash_recovery import recover  # an idle `yat run due` needs none of what it imports

    try:
        run.report.warnings += recover(run.home)
    except (YatError, OSError) as error:
        run.report.warnings.append(describe(error))


def _post_ledger(run: Run) -> None:
    from yat.warehouse.load.records import load_appended  # it brings polars, which an idle `yat run due` never needs

    try:
        with publishing(run.home, run.clock) as staged:
            load_appended(staged, run.home, only=f"{RUN_FILES}-")
            ((has_lessons,),) = staged.execute(_HAS_LESSONS).fetchall()
        if not has_lessons and not run.report.problems and any(run.home.tracker.glob("*/lesson-*.jsonl")):
            run.report.warnings.append(
                "The charts and tables hold none of your lessons yet. `yat run nightly` adds them."
            )
    except (YatError, OSError) as error:
        run.report.warnings.append(f"This run is recorded, but not yet in `flow_runs`. {describe(error)}")


def _published_at(home: Home) -> int | None:
    """By the file, since YAT_NOW can give two publishes one time."""
    return home.warehouse.stat().st_mtime_ns if home.warehouse.exists() else None
