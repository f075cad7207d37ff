"""Records the start, end and report of each run, under the home's lock. Prefect's temporary server forgets its runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from filelock import FileLock

from yat.errors import YatError, describe, reporting_failure, wants_traceback
from yat.home.harness.prompts import use_harness_of
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.records.journal import Journal
from yat.records.kinds import DataCheck, FlowFinished, FlowStarted
from yat.warehouse.flow_runs import RUN_FILES, lock_file
from yat.warehouse.publish import drop_working_copy, publishing

ANY_RUN = "any-run"  # the name of the lock


@dataclass
class RunReport:
    summary: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # any of these makes the run a failure
    published: bool = False  # a run that failed may still have published the rest

    def include(self, other: "RunReport") -> None:
        self.summary += other.summary
        self.warnings += [warning for warning in other.warnings if warning not in self.warnings]
        self.problems += [problem for problem in other.problems if problem not in self.problems]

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

    def __repr__(self) -> str:  # which Prefect logs
        return repr(str(self))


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
    flow: str = ""
    id: str = ""  # of the record of its start
    checks: list[DataCheck] = field(default_factory=list)

    def record_end(self) -> None:
        finished = FlowFinished(
            flow=self.flow,
            status="failed" if self.report.problems else "completed",
            summary=tuple(self.report.summary + self.report.warnings),
            problems=tuple(self.report.problems),
            checks=tuple(self.checks),
        )
        self.journal.append(finished, cites=[self.id])


def one_run_at_a_time(home: Home) -> FileLock:
    """Waits for any other run in this home, so that no two find the same work undone and both pay a model for it."""
    return FileLock(lock_file(home, ANY_RUN))


@contextmanager
def recorded_run(home: Home, flow: str) -> Iterator[Run]:
    """Records a run's start and end. A failure inside the block becomes one of its problems.

    The run's publish records its end. If it gets no publish through, the ledger alone is added to the warehouse.
    """
    use_harness_of(home)
    # The flow's own lock is what tells others that this run is alive.
    with one_run_at_a_time(home), FileLock(lock_file(home, flow)):
        clock = Clock.of(load_settings(home))
        run = _begun(home, clock, Journal(home.tracker, clock, RUN_FILES), flow)
        with reporting_failure(run.report.problems.append):
            _recover(run)
            try:
                yield run
            finally:
                drop_working_copy(home)
        if not run.report.published:
            run.record_end()
            _publish_ledger(run)


@contextmanager
def stage(run: Run, name: str) -> Iterator[RunReport]:
    """A part of a run, with a row of its own in the ledger. A failure inside the block does not stop the next stage."""
    if name == run.flow:
        with reporting_failure(run.report.problems.append):
            yield run.report
        return
    with FileLock(lock_file(run.home, name)):
        part = _begun(run.home, run.clock, run.journal, name)
        with reporting_failure(part.report.problems.append):
            yield part.report
        part.record_end()
    run.report.include(part.report)


def _begun(home: Home, clock: Clock, journal: Journal, flow: str) -> Run:
    return Run(home, clock, journal, RunReport(), flow, journal.append(FlowStarted(flow=flow)).id)


def _recover(run: Run) -> None:
    from yat.pipeline.crash_recovery import recover  # an idle `yat run due` needs none of what it imports

    try:
        run.report.warnings += recover(run.home)
    except (YatError, OSError) as error:
        run.report.warnings.append(describe(error))


def _publish_ledger(run: Run) -> None:
    from yat.warehouse.load.records import load_appended  # it brings polars, which an idle `yat run due` never needs

    try:
        with publishing(run.home, run.clock) as staged:
            load_appended(staged, run.home, only=f"{RUN_FILES}-")
    except (YatError, OSError) as error:
        run.report.warnings.append(f"This run is recorded, but not yet in `flow_runs`. {describe(error)}")
