"""Runs a job in one env, with the model if there is one and by rules alone if there is not."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from yat.errors import YatError
from yat.home.settings import Settings, load_settings
from yat.model.batching import BatchingClient
from yat.model.request import Deferred
from yat.pipeline.batches import Batches, OpenBatches, drop_replies, has_replies, stored_reply
from yat.pipeline.run_ledger import Run, RunReport
from yat.pipeline.spending import spending_lines
from yat.records.kinds import ModelCalled
from yat.study.drafting.estimate import first_estimate
from yat.study.learner import Learner
from yat.study.model_calls.client import open_model
from yat.study.model_calls.usage import SpendingMeter
from yat.study.study import Study
from yat.warehouse.connection import Warehouse
from yat.warehouse.publish import WorkingCopy

Made = TypeVar("Made")
Job = Callable[[Study], Iterable[Made]]  # safe to repeat, and it returns only what is new

_MAX_BATCHES = 50  # for one job, so that one which never stops asking cannot spend without end


@dataclass
class EnvResult(Generic[Made]):
    env: str
    made: list[Made] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the summary
    warnings: list[str] = field(default_factory=list)
    outage: str = ""  # a failure of the model's server that may pass, so that another try may get further


def gathered(results: Iterable[EnvResult[Made]], report: RunReport) -> list[Made]:
    """All that was made. The notes and warnings join the report."""
    made = []
    for result in results:
        report.include(RunReport(result.notes, list(dict.fromkeys(result.warnings))))
        made += result.made
    return made


class EnvJobs:
    """The jobs of one run. They may go side by side, each on a thread of its own."""

    def __init__(self, run: Run, working_copy: WorkingCopy | None = None, *, retries_calls: bool = True) -> None:
        """A caller that tries a whole job again turns `retries_calls` off."""
        self.run, self.settings = run, load_settings(run.home)
        self.learner = Learner(
            run.home, run.clock, Warehouse(working_copy.path if working_copy else run.home.warehouse)
        )
        self.active = [env.name for env in self.learner.envs if env.spec.status == "active"]
        self.has_given_up = False  # on the model's server, which then gets one try for each job
        self._retries_calls = retries_calls
        self._batches = OpenBatches(self.learner.state.shared.model_calls)
        self._clients: list[BatchingClient] = []
        self._used: set[str] = set()  # the keys of batches' replies
        self._results: dict[tuple[str, object], EnvResult[Any]] = {}
        wait = 60 * self.settings.budget.batch_wait_minutes
        self._deadlines = defaultdict[object, float](lambda: time.monotonic() + wait)  # for a job in all the envs

    @property
    def has_model(self) -> bool:
        return self.settings.provider != "none"

    def calls(self) -> list[ModelCalled]:
        return [*self._batches.calls, *(call for client in self._clients for call in client.calls)]

    def finish(self) -> None:
        """Reports what was spent. Used replies are dropped only now, since two envs may make the same request."""
        drop_replies(self.run.home, self._used)
        self.run.report.summary += spending_lines(self.calls(), self.settings.budget)

    def draft(self, env: str, job: Job[Made]) -> EnvResult[Made]:
        """As `do`, under the learner's `drafting` setting, and with an estimate before a subject's first."""
        return self._tried(env, job, self.settings, is_drafting=True)

    def do(self, env: str, job: Job[Made], model: str | None = None) -> EnvResult[Made]:
        """The result holds what earlier tries made too. Failures are its warnings. `model` replaces the tutor's."""
        settings = self.settings.model_copy(update={"model": model or self.settings.model})
        return self._tried(env, job, settings, is_drafting=False)

    def _tried(self, env: str, job: Job[Made], settings: Settings, *, is_drafting: bool) -> EnvResult[Made]:
        result: EnvResult[Made] = self._results.setdefault((env, job), EnvResult(env))
        result.warnings, result.outage, learner = [], "", self.learner.of_env(env)

        def go(client: BatchingClient | None) -> None:
            try:
                with learner.warehouse.held_open():
                    study = Study(learner, learner.envs[0], client)
                    if is_drafting:
                        _before_drafting(study, settings, result)
                    result.made += job(study)
                result.warnings += study.notices
            except Deferred:
                pass
            except YatError as error:
                result.warnings.append(str(error))

        if live := open_model(learner, settings, result.warnings, even_if_stopped=True):
            client = BatchingClient(live, partial(stored_reply, self.run.home), queues=settings.batches)
            client.retry_waits = client.retry_waits if self._retries_calls else ()
            self._clients.append(client)
            meter = SpendingMeter(self.run.home, learner.warehouse, self.run.clock, settings.budget)
            batches = Batches(self.run, env, client, self._batches, meter, self._deadlines[job])
            self._with_model(batches, go)
            result.warnings += batches.problems
            result.outage = str(client.outage or "")
        if reason := live and live.stop_reason():
            result.warnings = [warning for warning in result.warnings if reason not in warning]
            result.warnings.append(f"{reason} For now, yat goes on with no model.")
        if not live or reason:
            go(None)
        return result

    def _with_model(self, batches: Batches, go: Callable[[BatchingClient], None]) -> None:
        client, home = batches.client, self.run.home
        batches.collect()
        if client.stop_reason() and not has_replies(home):
            return
        for _ in range(_MAX_BATCHES):
            client.deferred.clear()
            go(client)
            if not client.deferred:
                self._used |= client.served  # a repair needs the reply before it, so none goes sooner
                return
            if not batches.send_and_wait():
                return


def _before_drafting(study: Study, settings: Settings, result: EnvResult[Any]) -> None:
    if settings.drafting == "manual":
        study.client = None
    if estimate := first_estimate(study, settings, in_a_run=True):
        result.notes.append(f"{study.env.name}: {estimate}")
        logging.getLogger(__name__).warning(result.notes[-1])  # the report is printed only when the run has paid
