"""How the tasks that call a model are limited and retried."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from hashlib import sha256
from typing import Any, TypeVar

from prefect import get_client, get_run_logger, task
from prefect.client.schemas.actions import GlobalConcurrencyLimitCreate, GlobalConcurrencyLimitUpdate
from prefect.client.schemas.objects import State, TaskRun
from prefect.concurrency.sync import concurrency
from prefect.exceptions import ObjectNotFound
from prefect.runtime import task_run

from yat.home.paths import Home
from yat.home.settings import load_settings
from yat.pipeline.model_jobs import EnvJobs, EnvResult
from yat.pipeline.run_ledger import Run, RunReport
from yat.warehouse.publish import WorkingCopy

from . import artifacts
from .running import MINUTE, TASKS_AT_ONCE, TryAgainError, log

Made = TypeVar("Made")

BACKOFF: list[float] = [2, 8, 32]  # seconds before each further try
RETRIES = len(BACKOFF)


def may_pass(_task: Any, _run: TaskRun, state: State[Any]) -> bool:
    """A refused API key or an empty account is not tried again."""
    return isinstance(state.data, TryAgainError) and not state.data.is_last_try


@task(name="load learner", task_run_name="load learner", persist_result=False, timeout_seconds=30 * MINUTE)
def load_learner(run: Run, working_copy: WorkingCopy | None = None) -> EnvJobs:
    set_up_limit(run.home)
    return EnvJobs(run, working_copy, retries_calls=False)


def finish(jobs: EnvJobs) -> None:
    jobs.finish()
    artifacts.spent(jobs.calls(), jobs.settings.budget)


def with_model(jobs: EnvJobs, work: Callable[[EnvJobs, str], EnvResult[Made]], env: str) -> EnvResult[Made]:
    """One try of a job. Once a task has used up its tries the server counts as down, and later ones try only once."""
    with model_slot(jobs.run.home):
        result = work(jobs, env)
    if result.outage:
        jobs.has_given_up |= task_run.run_count > RETRIES
        raise TryAgainError(result.outage, result, is_last_try=jobs.has_given_up)
    log(RunReport(result.notes, result.warnings))
    return result


def model_slot(home: Home) -> AbstractContextManager[None]:
    name = _limit_name(home)
    return concurrency(name) if name else nullcontext()


def set_up_limit(home: Home) -> None:
    """Only one run at a time works in a home, so a slot that is taken now was left by one that was killed."""
    if not (name := _limit_name(home)):
        return
    with get_client(sync_client=True) as client:
        try:
            client.update_global_concurrency_limit(name, GlobalConcurrencyLimitUpdate(active_slots=0))
        except ObjectNotFound:
            limit = 1 if load_settings(home).service.is_free else TASKS_AT_ONCE  # a local model serves one at a time
            client.create_global_concurrency_limit(GlobalConcurrencyLimitCreate(name=name, limit=limit))
    get_run_logger().info("Model calls share the concurrency limit %s.", name)


def _limit_name(home: Home) -> str | None:
    provider = load_settings(home).provider
    return None if provider == "none" else f"yat-{provider}-{home_id(home)}"


def home_id(home: Home) -> str:
    """Tells apart the homes that share a Prefect server."""
    return sha256(os.fsencode(home.root)).hexdigest()[:6]
