"""Runs the nightly pipeline for every home in a folder, a task for each, on this machine or on a Dask cluster."""

import queue
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, cast

from prefect import flow, get_client, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.events.worker import EventsWorker
from prefect.futures import PrefectFuture
from prefect.settings import PREFECT_API_URL, temporary_settings
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from yat.errors import YatError, wants_traceback
from yat.extract.pdf.workers import count_cores
from yat.school.homes import School
from yat.school.nightly import DEFAULT_TIMEOUT_SECONDS, HomeReport, SchoolReport, SchoolRun, school_run

from .runtime.cluster import CONNECT_SECONDS, try_cluster
from .runtime.home_process import run_in_process
from .tasks.progress import announce

_IN_FLIGHT = 2000  # tasks; each carries Prefect's context, which a scheduler would otherwise hold for every home
_PATIENCE_SECONDS = (2.0, 30.0)  # for another run in a home, at the first try and at the last
_POLL_SECONDS = 2
_DESERTED_SECONDS = 60  # Dask itself would wait for a worker for ever


class HomeFailedError(YatError):
    """Raising is how a task tells Prefect that it failed."""

    def __init__(self, outcome: HomeReport) -> None:
        super().__init__(outcome)
        self.outcome = outcome

    def __str__(self) -> str:
        return " ".join(self.outcome.problems)


class HomesFailedError(YatError):
    """Prefect keeps a flow's error on disk, so this one holds nothing from inside a home."""

    def __init__(self, failure: str, extracted: int) -> None:
        super().__init__(failure, extracted)
        self.extracted = extracted

    def __str__(self) -> str:
        return str(self.args[0])


@task(task_run_name="nightly {name}", cache_policy=NO_CACHE, persist_result=False)
def nightly_home(homes: Path, run: str, name: str, patience: float, timeout: float) -> HomeReport:
    outcome = run_in_process(SchoolRun(School(homes), run), name, patience, timeout)
    if outcome.problems:
        raise HomeFailedError(outcome)
    return outcome


@flow(name="nightly-homes", persist_result=False)
def nightly_homes(
    homes: Path, dask: str | None = None, workers: int | None = None, timeout: float = DEFAULT_TIMEOUT_SECONDS
) -> SchoolReport:
    """`dask` is a scheduler's address. Without it, `workers` homes are done at once. `timeout` is for each."""
    school, log, outcomes = School.locate(homes), get_run_logger(), []
    roster = school.roster()
    for reason in roster.skipped:
        log.warning("%s", reason)
    with school_run(school) as run, _runner(run, dask, workers) as (runner, has_workers):
        for outcome in _fan_out(runner, has_workers, run, roster.homes, timeout):
            outcomes.append(outcome)
            _tell(outcome)
        report = SchoolReport(sorted(outcomes, key=lambda outcome: outcome.home), run.count_extractions())
    log.info("Homes: %d. Failed: %d. Files extracted: %d.", len(outcomes), len(report.failed), report.extracted)
    if report.failed:
        raise HomesFailedError(report.failure(), report.extracted)
    return report


def _tell(outcome: HomeReport) -> None:
    if outcome.problems:
        get_run_logger().error("%s failed: %s", outcome.home, " ".join(outcome.problems))
    announce("home", asdict(outcome))


@contextmanager
def _runner(
    run: SchoolRun, dask: str | None, workers: int | None
) -> Iterator[tuple[TaskRunner[Any], Callable[[], bool]]]:
    if not dask:
        # Each thread only waits for its process. In Prefect's process pool, one death would fail every home.
        with ThreadPoolTaskRunner[Any](max_workers=workers or count_cores()) as threads:
            yield threads, lambda: True
        return
    api_url = str(get_client(sync_client=True).api_url)
    try_cluster(dask, run, api_url)
    from prefect_dask.task_runners import DaskTaskRunner

    cluster = DaskTaskRunner(address=dask, client_kwargs={"timeout": CONNECT_SECONDS})
    # A temporary server is in no setting, and each worker would start one of its own.
    with temporary_settings({PREFECT_API_URL: api_url}), cluster:
        cast(Any, cluster.client).run(_forget_last_server)
        yield cluster, lambda: _has_workers(cluster.client)


async def _forget_last_server() -> None:
    """A worker would go on telling of its tasks to the first server that it knew, which may have been temporary."""
    await cast(Awaitable[object], EventsWorker.drain_all(timeout=1))


def _has_workers(client: Any) -> bool:
    try:
        return client.status == "running" and bool(client.nthreads())
    except OSError:
        return False


def _fan_out(
    runner: TaskRunner[Any], has_workers: Callable[[], bool], run: SchoolRun, names: list[str], timeout: float
) -> Iterator[HomeReport]:
    """A home that was cut short has one more try, after the others. Dask itself moves a dead worker's homes."""
    waiting, ended = deque(names), queue.SimpleQueue[str]()
    going: dict[str, PrefectFuture[HomeReport]] = {}
    first_tries: dict[str, HomeReport] = {}
    deserted_for = 0  # seconds

    def note_end(name: str, _: object) -> None:
        ended.put(name)

    while (waiting or going) and deserted_for < _DESERTED_SECONDS:
        if waiting and len(going) < _IN_FLIGHT and ended.empty() and not deserted_for:
            name = waiting.popleft()
            patience = min(_PATIENCE_SECONDS[name in first_tries], timeout / 2)
            parameters = {"homes": run.school.root, "run": run.id, "name": name}
            going[name] = runner.submit(nightly_home, parameters | {"patience": patience, "timeout": timeout})
            going[name].add_done_callback(partial(note_end, name))
            continue
        try:
            name = ended.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            deserted_for = 0 if has_workers() else deserted_for + _POLL_SECONDS
            continue
        outcome = _outcome_of(name, going.pop(name))
        if outcome.was_cut_short and name not in first_tries:
            first_tries[name] = outcome
            waiting.append(name)
            deserted_for = deserted_for or (0 if has_workers() else _POLL_SECONDS)
            continue
        if name in first_tries and not outcome.problems:
            outcome.warnings.append(f"This was its second try. At the first: {' '.join(first_tries[name].problems)}")
        yield outcome
    for name in [*going, *waiting]:
        yield HomeReport(name, problems=["The Dask cluster was lost, or had no workers left."])


def _outcome_of(name: str, future: PrefectFuture[HomeReport]) -> HomeReport:
    try:
        return future.result()
    except HomeFailedError as failure:
        return failure.outcome
    except Exception as error:  # whatever befell one task, such as the loss of its workers, the others go on
        if wants_traceback(error):
            raise
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        return HomeReport(name, problems=[f"Its task was lost ({cause})."], was_cut_short=True)
