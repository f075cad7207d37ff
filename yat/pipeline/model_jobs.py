"""Runs one step's job in each env, with the model if there is one and by rules alone if there is not."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from yat.errors import YatError
from yat.home.settings import load_settings
from yat.model.batching import BatchingClient
from yat.model.request import Deferred
from yat.pipeline.batches import Batches, drop_replies, has_replies
from yat.pipeline.run_ledger import Run
from yat.study.learner import Learner
from yat.study.model_calls.client import open_model
from yat.study.study import Study
from yat.warehouse.connection import Warehouse

Made = TypeVar("Made")
_MAX_BATCHES = 50  # in one run, so that a job which never stops asking cannot spend without end


def in_each_env(
    run: Run, job: Callable[[Study], Iterable[Made]], *, active_only: bool = True, model: str | None = None
) -> list[Made]:
    """All that `job` made. Failures become warnings. A job must be safe to repeat, and return only what is new.

    `model` takes the place of the tutor's.
    """
    warehouse, warnings = Warehouse(run.home.warehouse), run.report.warnings
    if not warehouse.is_usable():
        return []
    learner, settings = Learner(run.home, run.clock, warehouse), load_settings(run.home)
    settings = settings.model_copy(update={"model": model or settings.model})
    made, problems = list[Made](), list[str]()

    def run_job(client: BatchingClient | None) -> None:
        for env in (env for env in learner.envs if env.spec.status == "active" or not active_only):
            if client:
                client.env = env.name
            try:
                with warehouse.held_open():
                    study = Study(learner, env, client)
                    made.extend(job(study))
                problems.extend(study.notices)
            except Deferred:
                continue
            except YatError as error:
                problems.append(str(error))

    if live := open_model(learner, settings, problems, even_if_stopped=True):
        _with_model(run, Batches(run, learner, settings, live, problems), run_job)
    if reason := live and live.stop_reason():
        problems = [problem for problem in problems if reason not in problem]
        problems.append(f"{reason} For now, yat goes on with no model.")
    if not live or reason:
        run_job(None)
    warnings += [problem for problem in dict.fromkeys(problems) if problem not in warnings]
    return made


def _with_model(run: Run, batches: Batches, run_job: Callable[[BatchingClient], None]) -> None:
    client = batches.client
    batches.collect()
    if client.stop_reason() and not has_replies(run.home):
        return
    for _ in range(_MAX_BATCHES):
        client.deferred.clear()
        run_job(client)
        if not client.deferred:
            drop_replies(run.home, client.served)  # a repair needs the reply before it, so none goes sooner
            return
        if not batches.send_and_wait():
            return
