"""Deploys the scheduled flows, and executes the runs that Prefect's scheduler makes of them, one at a time.

Prefect's own runner would execute every run that a sleeping laptop missed, so this one takes only the latest.
"""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from threading import Event
from typing import Any, cast
from uuid import UUID
from zoneinfo import ZoneInfo

import httpx
import tzlocal
from prefect import Flow, states
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.client.schemas.responses import FlowRunResponse, SetStateStatus
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType

from yat.errors import YatError
from yat.home.paths import Home
from yat.home.schedules import Schedules
from yat.home.settings import Clock, Settings
from yat.ops.missed_runs import local_time
from yat.ops.servers import serve_folder
from yat.warehouse.connection import Warehouse
from yat.warehouse.flow_runs import latest_runs

from ..tasks.model_calls import home_id
from .runner import flow_named

_WATCH_SECONDS = 1


class Deployments:
    def __init__(
        self, home: Home, settings: Settings, tell: Callable[[str, str], None], stop: Event, *, is_shared: bool
    ) -> None:
        self._home, self._tell, self._stop = home, tell, stop
        self._clock = Clock.of(settings)
        self._crons = settings.schedules.crons(settings.timezone or _machine_zone())
        self._client = get_client(sync_client=True)
        self._is_out_of_reach = False
        self._last_flow = ""
        # Two homes on one server must not take each other's runs.
        suffix = f"-{home_id(home)}" * is_shared
        self._flows = {self._deploy(name, name + suffix): name for name in Schedules.model_fields}
        self._close_abandoned_runs()

    def _deploy(self, flow: str, name: str) -> UUID:
        """One that is off has no schedule, and can still be run from the UI."""
        cron = self._crons.get(flow)
        deployment = RunnerDeployment.from_flow(
            cast("Flow[..., Any]", flow_named(flow)),
            name,
            schedules=[Cron(cron.text, timezone=str(cron.zone), day_or=cron.takes_either_day)] if cron else [],
            paused=False,
            parameters={"home": str(self._home.root)},
            tags=["yat"],
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        return cast(UUID, deployment.apply())

    def _close_abandoned_runs(self) -> None:
        """Only this process runs these deployments, so one that is still going was cut off with the last."""
        going = FlowRunFilter.model_validate({"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}})
        ours = DeploymentFilter.model_validate({"id": {"any_": list(self._flows)}})
        for run in self._client.read_flow_runs(flow_run_filter=going, deployment_filter=ours):
            self._client.set_flow_run_state(run.id, states.Crashed(message="`yat serve` was killed."), force=True)

    def pause(self) -> None:
        """So that a server which stays up makes no runs for nobody."""
        with suppress(httpx.HTTPError, ObjectNotFound):  # late runs are skipped at the next start anyway
            for deployment in self._flows:
                self._client.pause_deployment(deployment)

    def run_what_has_come(self) -> None:
        try:
            if run := self._next_run():
                self._execute(run)
        except ObjectNotFound:
            self._tell("warning", "A run was deleted from the server.")
        except httpx.HTTPError as error:
            if not self._is_out_of_reach:
                self._tell("warning", f"Prefect's server does not answer ({type(error).__name__}). Still trying.")
            self._is_out_of_reach = True
        else:
            self._is_out_of_reach = False

    def _next_run(self) -> FlowRunResponse | None:
        waiting = self._client.get_scheduled_flow_runs_for_deployments(list(self._flows), datetime.now(UTC))
        waiting.sort(key=_time_of)
        latest = {run.deployment_id: run.id for run in waiting if run.auto_scheduled}
        wanted = []
        for run in waiting:
            if reason := self._reason_to_skip(run, latest):
                self._client.set_flow_run_state(run.id, states.Cancelled(name="Skipped", message=reason), force=True)
            else:
                wanted.append(run)
        # After a sleep, a retro should find the night's work done; but no flow waits twice for a busier one.
        return min(wanted, key=self._turn_of, default=None)

    def _turn_of(self, run: FlowRunResponse) -> tuple[bool, int]:
        flow = self._flow_of(run)
        return flow == self._last_flow, list(Schedules.model_fields).index(flow)

    def _flow_of(self, run: FlowRunResponse) -> str:
        assert run.deployment_id
        return self._flows[run.deployment_id]

    def _reason_to_skip(self, run: FlowRunResponse, latest: dict[UUID | None, UUID]) -> str | None:
        if not run.auto_scheduled:  # someone asked for it
            return None
        flow = self._flow_of(run)
        if flow not in self._crons:
            return "Its schedule is off."
        if latest[run.deployment_id] != run.id:
            return "A later run does its work."
        # Under YAT_NOW, the ledger's times say nothing of the server's.
        past = None if self._clock.fixed else latest_runs(self._home, Warehouse(self._home.warehouse)).get(flow)
        if past and past.status != "killed" and _time_of(run) <= past.started_at <= datetime.now(UTC):
            return "It has been run since its time."
        return None

    def _execute(self, run: FlowRunResponse) -> None:
        flow = self._last_flow = self._flow_of(run)
        if self._client.set_flow_run_state(run.id, states.Pending()).status != SetStateStatus.ACCEPT:
            return
        self._tell("news", f"{self._now()} {flow} started")
        log = serve_folder(self._home) / f"{flow}.log"
        # As Prefect's workers do. A process for each run gives its memory back, and a crash costs one run.
        command = [sys.executable, "-P", "-m", "prefect.engine", str(run.id)]
        with log.open("wb") as output:
            engine = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        while engine.poll() is None and not self._stop.wait(_WATCH_SECONDS) and not self._is_cancelled(run.id):
            pass
        was_cut_short = engine.poll() is None
        engine.kill()
        engine.wait()
        state = self._client.read_flow_run(run.id).state
        if not state or not state.is_final():
            crash = f"Its process ended with status {engine.returncode}: see {log}."
            state = states.Cancelled(message="It was stopped.") if was_cut_short else states.Crashed(message=crash)
            self._client.set_flow_run_state(run.id, state, force=True)
        if state.is_completed():
            self._tell("news", f"{self._now()} {flow} completed")
        else:
            cause = (state.message or "").rpartition("RunFailedError: ")[2]
            self._tell("warning", f"{self._now()} {flow} {state.type.value.lower()}. {cause}")

    def _is_cancelled(self, run: UUID) -> bool:
        """From the UI. A server that is away for a moment must not end the run."""
        try:
            state = self._client.read_flow_run(run).state
        except ObjectNotFound:
            return True
        except httpx.HTTPError:
            return False
        return state is not None and (state.is_cancelling() or state.is_cancelled())

    def _now(self) -> str:
        return local_time(self._clock.now(), self._clock)


def _time_of(run: FlowRunResponse) -> datetime:
    return run.expected_start_time or datetime.now(UTC)


def _machine_zone() -> ZoneInfo:
    try:
        return ZoneInfo(tzlocal.get_localzone_name() or "UTC")
    except (LookupError, ValueError):
        raise YatError(
            'This machine\'s time zone has no name. Set `timezone = "Europe/Paris"`, or yours, in config.toml.'
        ) from None
