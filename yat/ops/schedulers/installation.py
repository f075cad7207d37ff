"""Installs, finds and removes a home's entry, whichever scheduler has it."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from yat.errors import YatError, describe
from yat.home.paths import Home
from yat.ops.schedulers import cron, launchd, schtasks, systemd
from yat.ops.schedulers.scheduler import Change, Scheduler, SchedulerName

SCHEDULERS: dict[SchedulerName, Scheduler] = {
    "cron": cron,
    "systemd": systemd,
    "launchd": launchd,
    "schtasks": schtasks,
}


@dataclass
class Outcome:
    scheduler: SchedulerName
    status: Change | Literal["removed", "absent"]
    removed: list[SchedulerName] = field(default_factory=list)  # the schedulers that lost their entry
    warnings: list[str] = field(default_factory=list)


def usual_scheduler() -> SchedulerName:
    platform: str = sys.platform
    by_platform: dict[str, SchedulerName] = {"darwin": "launchd", "win32": "schtasks"}
    return by_platform.get(platform) or ("systemd" if Path("/run/systemd/system").is_dir() else "cron")


def install(home: Home, name: SchedulerName) -> Outcome:
    """Also takes the home's entry out of any other scheduler, once this one has it."""
    try:
        outcome = Outcome(name, SCHEDULERS[name].install(home))
    except (YatError, OSError) as error:
        other = " `yat schedule cron --install` uses cron instead." * (name == "systemd")
        raise YatError(f"The schedule was not installed. {describe(error)}{other}") from error
    for other_name in installed_in(home):
        if other_name != name:
            try:
                _remove(home, other_name)
                outcome.removed.append(other_name)
            except YatError as error:
                outcome.warnings.append(str(error))
    return outcome


def uninstall(home: Home, name: SchedulerName | None) -> Outcome:
    """From the named scheduler, or else from all. The home itself may be gone."""
    chosen = name or usual_scheduler()
    names = [chosen] if SCHEDULERS[chosen].find(home) else []
    if not name:
        names += [other for other in installed_in(home) if other != chosen]
    for one in names:
        _remove(home, one)
    return Outcome(names[0] if names else chosen, "removed" if names else "absent", names)


def installed_in(home: Home) -> dict[SchedulerName, list[str]]:
    """The names of the home's entries, in each scheduler that has any."""
    return {name: found for name in SCHEDULERS if (found := _find_if_allowed(home, name))}


def _find_if_allowed(home: Home, name: SchedulerName) -> list[str]:
    try:
        return SCHEDULERS[name].find(home)
    except (YatError, OSError):  # a machine may well deny its users cron
        return []


def _remove(home: Home, name: SchedulerName) -> None:
    try:
        SCHEDULERS[name].uninstall(home)
    except (YatError, OSError) as error:
        raise YatError(f"The {name} entry could not be removed. {describe(error)}") from error
