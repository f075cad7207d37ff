"""Opens and closes a flow's run, and gathers what its tasks return."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

from prefect import allow_failure, get_run_logger
from prefect.futures import PrefectFuture
from prefect.runtime import flow_run
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from yat.errors import YatError, reporting_failure
from yat.home.paths import Home
from yat.pipeline.run_ledger import Run, RunReport, recorded_run

from . import artifacts

T = TypeVar("T")
Futures = list[PrefectFuture[Any]]

MINUTE, HOUR = 60, 3600
TASKS_AT_ONCE = 4  # most of them wait, for a model or for the processes that read a PDF

# The last warns that a thread's timeout cannot break into a blocked call. yat's tasks never block for long.
_NOISE = ("Finished in state", "Engine execution exited", "Timeout of ")


class TryAgainError(YatError):
    """Has Prefect retry a task. It holds what the task has to show, in case no try is left."""

    def __init__(self, cause: str, result: object, is_last_try: bool = False) -> None:
        super().__init__(cause, result, is_last_try)
        self.result, self.is_last_try = result, is_last_try

    def __str__(self) -> str:
        return str(self.args[0])

    def __repr__(self) -> str:  # which Prefect logs
        return repr(self.args[0])


def threads() -> TaskRunner[PrefectFuture[Any]]:
    return cast("TaskRunner[PrefectFuture[Any]]", ThreadPoolTaskRunner(max_workers=TASKS_AT_ONCE))


def run_name() -> str:
    return f"{flow_run.flow_name} {flow_run.scheduled_start_time.astimezone():%Y-%m-%d %H:%M}"


@contextmanager
def reported_run(home: Path, flow: str) -> Iterator[Run]:
    """A recorded run, whose report ends Prefect's log. If it has problems, the flow fails with them."""
    with recorded_run(Home(home), flow) as run:
        yield run
    log(run.report)
    artifacts.summary(run.report)
    run.report.or_raise()


def log(report: RunReport) -> RunReport:
    levels = {logging.INFO: report.summary, logging.WARNING: report.warnings, logging.ERROR: report.problems}
    for level, lines in levels.items():
        for line in lines:
            get_run_logger().log(level, "%s", line)
    return report


def results(futures: Mapping[str, PrefectFuture[T]], report: RunReport) -> list[T]:
    """Waits for tasks, which are keyed by what they work on. One that failed becomes a problem of the report."""
    found: list[T] = []
    for name, future in futures.items():
        with reporting_failure(report.problems.append):
            try:
                found.append(future.result())
            except TryAgainError as last_try:
                found.append(cast(T, last_try.result))
            except TimeoutError:
                report.problems.append(f"The work on {name} was stopped at its time limit. The next run takes it up.")
    return found


def ended(futures: Futures) -> list[Any]:
    """For `wait_for`: a task that follows these runs whether or not they failed."""
    return [allow_failure(future) for future in futures]


def _tidied(record: logging.LogRecord) -> bool:
    """Makes a run's log read as an account: the UI mixes the lines of all its tasks, and does not say whose each is."""
    message = record.getMessage()
    if message.startswith(_NOISE):
        return False
    if record.exc_info and isinstance(record.exc_info[1], YatError):
        record.exc_info = None  # its message names the cause, and a traceback would bury that
    if " - Retry " in message:
        record.levelno, record.levelname = logging.WARNING, "WARNING"
    if name := getattr(record, "task_run_name", None):
        record.msg, record.args = f"[{name}] {message}", ()
    return True


for _logger in ("prefect.task_runs", "prefect.flow_runs", "prefect.engine"):
    logging.getLogger(_logger).addFilter(_tidied)
