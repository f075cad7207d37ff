"""Checks a home and its services. It changes nothing, and makes no paid call."""

import os
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from yat.connectors.apps.deeptutor import is_ready
from yat.errors import YatError, describe
from yat.extract.extras import Extra, install_command, is_installed
from yat.home.api_key import check_api_key, find_api_key
from yat.home.env.env_file import env_names, load_envs
from yat.home.paths import Home
from yat.home.services import ANTHROPIC
from yat.home.settings import Clock, load_settings, settings_on_file
from yat.ops.missed_runs import local_time, schedule_statuses
from yat.ops.schedulers.environment import unattended_warnings
from yat.ops.schedulers.installation import SCHEDULERS, installed_in, usual_scheduler
from yat.ops.schedulers.scheduler import SchedulerName
from yat.ops.servers import prefect_answers, served_at, status_of, without_login
from yat.sources.env_library import warehouse_notice
from yat.study.deeptutor.knowledge_base import open_deeptutor
from yat.study.file_problems import typed_problems
from yat.study.model_calls.setup import server_warnings
from yat.study.model_calls.usage import SpendingMeter
from yat.text.tokens import counted
from yat.warehouse.checksum import is_damaged
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import CurrentState, load_state
from yat.warehouse.flow_runs import failure_notices, latest_runs
from yat.warehouse.lost_records import files_cut_short
from yat.warehouse.unpublished_records import read_tail

Status = Literal["ok", "warning", "error"]
Results = Iterator[tuple[Status, str]]

_NAMED_LINES = 3


class Diagnosis(NamedTuple):
    check: str
    status: Status
    message: str


def examine(home: Home) -> list[Diagnosis]:
    if not home.root.is_dir():
        return [Diagnosis("home", "error", f"There is no home at {home.root} yet. `yat start [FILE]` makes one.")]
    doctor = _Doctor(home)
    checks: dict[str, Callable[[], Results]] = {
        "home": doctor.folder,
        "settings": doctor.settings,
        "envs": doctor.envs,
        "warehouse": doctor.freshness,
        "records": doctor.quarantine,
        "runs": doctor.runs,
        "schedules": doctor.schedules,
        "model": doctor.model,
        "scheduled key": doctor.unattended,
        "prefect": doctor.prefect,
        "deeptutor": doctor.deeptutor,
        "extras": doctor.extras,
    }
    findings: list[Diagnosis] = []
    for name, check in checks.items():
        try:
            for status, message in check():
                findings.append(Diagnosis(name, status, message))
        except (YatError, OSError) as error:
            # Broken settings stop several checks, and are told once.
            if all(finding.message != describe(error) for finding in findings):
                findings.append(Diagnosis(name, "error", describe(error)))
    return findings


class _Doctor:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.is_damaged = is_damaged(home.warehouse)
        # Reading a damaged one would delete it.
        self.warehouse = Warehouse(home.warehouse / "unread" if self.is_damaged else home.warehouse)

    @cached_property
    def clock(self) -> Clock:
        return Clock.of(load_settings(self.home))

    @cached_property
    def state(self) -> CurrentState:
        return load_state(self.home, self.warehouse, env_names(self.home))

    @cached_property
    def entries(self) -> dict[SchedulerName, list[str]]:
        return installed_in(self.home)

    def folder(self) -> Results:
        if os.access(self.home.root, os.W_OK):
            yield "ok", str(self.home.root)
        else:
            yield "error", f"{self.home.root} cannot be written to. Check its owner and permissions."
        if self.home.is_open_to_others():
            yield "warning", f"Other users may be able to read it. `chmod 700 {self.home.root}` makes it private."

    def settings(self) -> Results:
        zone = self.clock.zone or "the machine's time zone"
        source = "config.toml is valid" if self.home.config.exists() else "There is no config.toml, so defaults hold"
        yield "ok", f"{source}. Days and schedules follow {zone}."
        if self.clock.fixed:
            yield "warning", f"YAT_NOW fixes the clock at {local_time(self.clock.fixed, self.clock)}."
        last_day = max((day.name for day in self.home.tracker.glob("????-??-??")), default="")
        if last_day > str(self.clock.today() + timedelta(1)):  # a day's lead may be another time zone's
            advice = "If it is right, those lessons are kept, and count on the day after the one before them."
            yield "warning", f"Some records are dated {last_day}, which is in the future. Check the clock. {advice}"

    def envs(self) -> Results:
        envs, problems = load_envs(self.home)
        slips = {env.name: typed_problems(self.home, [env]) for env in envs}
        problems += dict.fromkeys(slip for some in slips.values() for slip in some)
        sound = [name for name, some in slips.items() if not some]
        yield from (("error", problem) for problem in problems)
        if sound:
            yield "ok", ", ".join(sound)
        elif not problems:
            yield "warning", "There is no subject yet. `yat start [FILE]` makes one."

    def freshness(self) -> Results:
        if self.is_damaged:
            yield "error", "yat's database is damaged, or another program changed it. `yat run nightly` rebuilds it."
            return
        if self.state.published_at is None:
            what = "cannot be read by this version of yat" if self.home.warehouse.exists() else "is not built yet"
            yield "warning", f"yat's database {what}. `yat run nightly` builds it; lessons work without it."
            return
        notices = (warehouse_notice(self.home, self.clock, self.warehouse, self.state, e) for e in env_names(self.home))
        stale = [notice.replace("This lesson has", "Lessons have") for notice in dict.fromkeys(notices) if notice]
        yield from (("warning", notice) for notice in stale)
        if not stale:
            yield "ok", f"Up to date, as of {local_time(self.state.published_at, self.clock)}."

    def quarantine(self) -> Results:
        with self.warehouse.read() as connection:
            tail = read_tail(connection, self.home.tracker)
            bad = [line[:3] for line in tail.new.bad]
            if connection and not tail.from_scratch:
                bad[:0] = connection.execute("SELECT file, line, reason FROM quarantine ORDER BY ALL").fetchall()
        for file, line, reason in bad[:_NAMED_LINES]:
            yield "warning", f"Could not read tracker/{file} line {line}: {reason}."
        if len(bad) > _NAMED_LINES:
            yield "warning", f"{counted(len(bad), 'line')} in all. After a run, `yat sql 'FROM quarantine'` lists them."
        for file in files_cut_short(self.home):
            yield "warning", f"tracker/{file} has lost its end. `yat run nightly` puts it back."
        if not bad:
            yield "ok", "Every record can be read."

    def runs(self) -> Results:
        runs = latest_runs(self.home, self.warehouse)
        told = failure_notices(runs)
        for flow, run in runs.items():
            when = local_time(run.started_at, self.clock)
            if flow in told:
                yield "error" if run.status == "failed" else "warning", f"{told[flow]} ({when})"
            else:
                yield "warning" if run.status in ("failed", "killed") else "ok", f"{flow}: {run.status} ({when})"
        if not runs:
            yield "ok", "No background job has run yet."

    def schedules(self) -> Results:
        found = schedule_statuses(self.home, load_settings(self.home), self.warehouse)
        first_day = min((day.name for day in self.home.tracker.glob("????-??-??")), default=str(date.max))
        for slot in found:
            # A home that is younger than the flow's last time has missed nothing.
            if slot.is_due and (slot.run or first_day < str(self.clock.day(slot.last_time))):
                missed = f"{slot.flow} is overdue: its time was {local_time(slot.last_time, self.clock)}"
                advice = ", and `yat schedule --install` has that done for you" * (not self.entries)
                yield "warning", f"{missed}. `yat run due` runs it{advice}."
            else:
                yield "ok", f"{slot.flow}: next {local_time(slot.next_time, self.clock)}"
        if not found:
            yield "ok", "Every schedule is off."
        for scheduler, names in self.entries.items():
            entry = f"The {scheduler} entry is installed ({', '.join(names)})"
            if SCHEDULERS[scheduler].is_working(self.home):
                yield "ok", f"{entry}, and runs what is due every hour."
            else:
                fix = f"`yat schedule {scheduler} --install` mends it."
                yield "warning", f"{entry}, but it is switched off or yat has moved. {fix}"
        if found and not self.entries:
            yield "ok", "No entry is installed in the system's scheduler. `yat schedule --install` makes one."

    def model(self) -> Results:
        settings = load_settings(self.home)
        if settings.provider == "none":
            yield "ok", "No model is set up, so yat works by its rules alone."
            return
        service, is_up = settings.service, False
        if settings.base_url is None and service.is_hosted:
            host = "Anthropic" if service == ANTHROPIC else service.title
            yield "ok", f"{settings.model} at {host}, which was not contacted."
            if service == ANTHROPIC and os.environ.get("ANTHROPIC_BASE_URL"):
                yield (
                    "warning",
                    "yat does not follow ANTHROPIC_BASE_URL. To use that server, set `base_url` in config.toml.",
                )
        elif is_up := bool(status_of(settings.address)):
            yield "ok", f"{settings.model} at {without_login(settings.address)}, which answers."
        else:
            yield "error", f"No model server answers at {without_login(settings.address)}. {service.to_start}"
        meter = SpendingMeter(self.home, self.warehouse, Clock.of(settings), settings.budget)
        if not service.is_free and (stopped := meter.stop_reason(settings.model)):
            yield "warning", stopped
        api_key = find_api_key(settings)
        if service.is_hosted and not api_key:
            fix = f"Run `yat model setup`, export {service.key_variable}, or set `key_command` in {self.home.config}."
            yield "error", f"There is no API key. {fix}"
            return
        check_api_key(settings, api_key)
        if is_up:
            yield from (("warning", warning) for warning in server_warnings(settings, api_key))

    def unattended(self) -> Results:
        settings = load_settings(self.home)
        if not settings.schedules.crons(None):
            return
        warnings = unattended_warnings(self.home, settings, next(iter(self.entries), usual_scheduler()))
        yield from (("warning", warning) for warning in warnings)
        on_file = settings_on_file(self.home)
        if warnings or on_file.provider == "none":
            return
        if on_file.key_command:
            yield "ok", "`key_command` gives an API key without your shell's variables."
        elif on_file.keyring:
            yield "ok", "The keyring has the API key. A scheduled run can read it while you are logged in."
        else:
            yield "ok", "This server needs no API key."

    def prefect(self) -> Results:
        served = served_at(self.home)
        url = os.environ.get("PREFECT_API_URL") or served
        if not url:
            yield "ok", "`yat serve` is not running, so each run starts a temporary server."
        elif prefect_answers(url):
            yield "ok", f"The server at {without_login(url)} answers." + " `yat serve` is running." * bool(served)
        else:
            fix = "Restart `yat serve`." if url == served else "Start it, or unset PREFECT_API_URL."
            yield "error", f"No Prefect server answers at {without_login(url)}. {fix}"

    def deeptutor(self) -> Results:
        for env, progress in self.state.envs.items():
            if kb := progress.kb:
                try:
                    found = open_deeptutor(self.home, kb.connected)
                    found.probe()
                    is_whole = not kb.name or is_ready(found.knowledge_bases(), kb.name)
                except YatError as error:
                    yield "warning", f"{env}: {error} Meanwhile yat teaches by itself."
                    continue
                if kb.synced and is_whole:
                    yield "ok", f"{env}: {kb.name or 'no source to put in a knowledge base yet'}"
                else:
                    yield "warning", f"{env} has no knowledge base there. `yat kb refresh --env {env}` builds it."

    def extras(self) -> Results:
        for extra in get_args(Extra):
            yield "ok", f"{extra}: " + ("installed" if is_installed(extra) else f"optional; {install_command(extra)}")
