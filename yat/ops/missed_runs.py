"""Finds the scheduled flows that have missed their time, from their cron expressions and their recorded runs."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from yat.home.env.env_file import env_names
from yat.home.paths import Home
from yat.home.settings import Clock, Settings
from yat.warehouse.checksum import despite_damage
from yat.warehouse.connection import Warehouse
from yat.warehouse.flow_runs import PastRun, latest_runs

# Not at the next call: a fault that lasts would then be paid for every hour.
_RETRY_AFTER = timedelta(days=1)
# A run dated further ahead than this was made on a wrong clock, and must not hold up the schedule until then.
_CLOCK_SLACK = timedelta(hours=1)


@dataclass(frozen=True)
class ScheduleStatus:
    flow: str
    last_time: datetime
    next_time: datetime
    run: PastRun | None  # the flow's latest
    is_due: bool


def schedule_statuses(home: Home, settings: Settings, warehouse: Warehouse | None = None) -> list[ScheduleStatus]:
    """The last and next time of each schedule that is on, and whether it is due. In a home with no env, none is."""
    clock = Clock.of(settings)
    now = clock.now()
    runs = latest_runs(home, warehouse or Warehouse(home.warehouse), until=now + _CLOCK_SLACK)
    has_work = bool(env_names(home))
    found = []
    for flow, cron in settings.schedules.crons(clock.zone).items():
        last_time, run = cron.last(now), runs.get(flow)
        found.append(ScheduleStatus(flow, last_time, cron.next(now), run, has_work and _is_due(run, last_time, now)))
    return found


def due_flows(home: Home, settings: Settings) -> list[str]:
    return [slot.flow for slot in despite_damage(lambda: schedule_statuses(home, settings)) if slot.is_due]


def _is_due(run: PastRun | None, last_time: datetime, now: datetime) -> bool:
    if run is None or run.status == "killed":
        return True
    if run.status == "running":
        return False
    return run.started_at < last_time or (run.status == "failed" and now - run.started_at >= _RETRY_AFTER)


def local_time(moment: datetime, clock: Clock) -> str:
    return f"{moment.astimezone(clock.zone):%a %Y-%m-%d %H:%M}"
