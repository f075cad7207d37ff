"""Writes the text of the entries that make cron, systemd or launchd call `yat run due` every hour."""

import plistlib
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from yat.errors import YatError
from yat.home.paths import Home

Scheduler = Literal["cron", "systemd", "launchd"]

_UNITS = "~/.config/systemd/user"
_LABEL = "local.yat.due"


@dataclass(frozen=True)
class File:
    path: str | None  # None for the crontab
    text: str


@dataclass(frozen=True)
class SchedulerEntry:
    files: list[File]
    install: str


def usual_scheduler() -> Scheduler:
    if sys.platform == "darwin":
        return "launchd"
    return "systemd" if Path("/run/systemd/system").is_dir() else "cron"


def entry_for(scheduler: Scheduler, home: Home) -> SchedulerEntry:
    command = [*_program(), "run", "due", "--home", str(home.root)]
    if any(character < " " for word in command for character in word):
        raise YatError(f"No scheduler takes a path with a line break or a tab in it: {command!r}. Rename the folder.")
    match scheduler:
        case "cron":
            return _cron(command)
        case "systemd":
            return _systemd(command)
        case "launchd":
            return _launchd(command, home)


def _program() -> list[str]:
    """Not resolved: a virtual environment's interpreter is a link, and its target knows nothing of yat."""
    python = Path(sys.executable).absolute()
    script = python.with_name("yat")
    return [str(script)] if script.is_file() else [str(python), "-P", "-m", "yat"]


def _cron(command: list[str]) -> SchedulerEntry:
    # Cron reads % as a line break, even in quotes. Empty quotes keep a backslash from escaping what follows it.
    line = shlex.join(command).replace("\\", "\\''").replace("%", "\\%")
    return SchedulerEntry([File(None, f"0 * * * * {line} >/dev/null\n")], "Add the line with `crontab -e`.")


def _systemd(command: list[str]) -> SchedulerEntry:
    # systemd refuses some characters in a program's own path, but none in an argument.
    words = " ".join(map(_systemd_word, ["/usr/bin/env", *command] if set(command[0]) & set("\"'\\$") else command))
    service = f"[Unit]\nDescription=yat: run what is due\n\n[Service]\nType=oneshot\nExecStart={words}\n"
    timer = (
        "[Unit]\nDescription=yat: look for due runs every hour\n\n"
        "[Timer]\nOnCalendar=hourly\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n"
    )
    return SchedulerEntry(
        [File(f"{_UNITS}/yat-due.service", service), File(f"{_UNITS}/yat-due.timer", timer)],
        "Save the two files, then run `systemctl --user daemon-reload && systemctl --user enable --now yat-due.timer`.",
    )


def _systemd_word(word: str) -> str:
    escaped = word.translate({ord("\\"): "\\\\", ord('"'): '\\"', ord("%"): "%%", ord("$"): "$$"})
    return escaped if shlex.quote(word) == word else f'"{escaped}"'


def _launchd(command: list[str], home: Home) -> SchedulerEntry:
    path = f"~/Library/LaunchAgents/{_LABEL}.plist"
    job = {
        "Label": _LABEL,
        "ProgramArguments": command,
        "StartCalendarInterval": {"Minute": 0},  # unlike an interval, it fires on waking
        "RunAtLoad": True,
        "Umask": 0o077,  # for the log
        "StandardErrorPath": str(home.root / "due.log"),
    }
    install = f"Save it as {path}, then run `launchctl bootstrap gui/$(id -u) {path}`."
    return SchedulerEntry([File(path, plistlib.dumps(job).decode())], install)
