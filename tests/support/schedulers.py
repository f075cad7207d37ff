"""Stand-ins for systemctl, launchctl, schtasks and crontab, which keep their state in a folder and refuse what the real
ones refuse. Run as a script, this file is one of them."""

import json
import os
import plistlib
import shlex
import sys
from pathlib import Path

PROGRAMS = {"systemd": "systemctl", "launchd": "launchctl", "schtasks": "schtasks", "cron": "crontab"}


class Machine:
    """A scratch HOME, and a PATH with the stand-ins alone."""

    def __init__(self, folder, monkeypatch):
        self.user, self.programs, self._file = folder / "user", folder / "bin", folder / "schedulers.json"
        self.user.mkdir()
        self.programs.mkdir()
        self._file.write_text(json.dumps({"systemctl": [], "launchctl": {}, "schtasks": {}, "crontab": None}))
        for program in PROGRAMS.values():
            command = shlex.join([sys.executable, "-IS", __file__, str(self._file), program])
            (self.programs / program).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            (self.programs / program).chmod(0o755)
        monkeypatch.setenv("HOME", str(self.user))
        monkeypatch.setenv("PATH", str(self.programs))
        monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)

    def __getitem__(self, key):
        return json.loads(self._file.read_text())[key]

    def __setitem__(self, key, value):
        self._file.write_text(json.dumps(json.loads(self._file.read_text()) | {key: value}))

    def refuse(self, *words, times=99, status=1):
        """A call that has any of these words fails."""
        self["refusal"] = {"words": words, "times": times, "status": status}

    def files(self):
        return {p.relative_to(self.user).as_posix(): p.read_text() for p in self.user.rglob("*") if p.is_file()}

    def jobs(self):
        """The text of each job that is switched on, in any scheduler."""
        on = [timer.replace(".timer", ".service") for timer in self["systemctl"]]
        services = [text for path, text in self.files().items() if path.rpartition("/")[2] in on]
        lines = [line for line in (self["crontab"] or "").splitlines() if line.startswith("0 * ")]
        return [*services, *self["launchctl"].values(), *self["schtasks"].values(), *lines]


def _systemctl(state, arguments):
    units = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd/user")
    match arguments:
        case ["--user", "daemon-reload"]:
            return 0
        case ["--user", "is-enabled", timer]:
            return int(timer not in state["systemctl"])
        case ["--user", "enable" | "disable" as verb, "--now", timer] if (units / timer).exists():
            state["systemctl"] = sorted(set(state["systemctl"]) - {timer}) + [timer] * (verb == "enable")
            return 0
    return "Unit file does not exist."


def _launchctl(state, arguments):
    loaded = state["launchctl"]
    match arguments:
        case ["enable", _]:
            return 0
        case ["print", target]:
            return 0 if target.rpartition("/")[2] in loaded else 113
        case ["bootout", target]:
            return 0 if loaded.pop(target.rpartition("/")[2], None) else 3
        case ["bootstrap", _, path] if (label := plistlib.loads(Path(path).read_bytes())["Label"]) not in loaded:
            loaded[label] = Path(path).read_text()
            return 0
    return 5


def _schtasks(state, arguments):
    tasks = state["schtasks"]
    match arguments:
        case ["/Query", "/FO", *_]:
            return 0
        case ["/Query", "/TN", name, *_] if name in tasks:
            print(tasks[name])
            return 0
        case ["/Create", "/TN", name, "/XML", path, "/F"]:
            tasks[name] = Path(path).read_text(encoding="utf-16")
            return 0
        case ["/Delete", "/TN", name, "/F"] if tasks.pop(name, None):
            return 0
    return "FEHLER: Das System kann die angegebene Datei nicht finden."


def _crontab(state, arguments):
    if arguments == ["-"]:
        state["crontab"] = os.fsdecode(sys.stdin.buffer.read())
    elif state["crontab"] is None:
        return "no crontab for learner"
    else:
        sys.stdout.buffer.write(os.fsencode(state["crontab"]))
    return 0


if __name__ == "__main__":
    file, program, *arguments = sys.argv[1:]
    state = json.loads(Path(file).read_text())
    if (refusal := state.get("refusal")) and refusal["times"] and {program, *arguments} & set(refusal["words"]):
        refusal["times"] -= 1
        print("Access is denied.", file=sys.stderr)
        status = refusal["status"]
    else:
        status = globals()[f"_{program}"](state, arguments)
    Path(file).write_text(json.dumps(state))
    sys.exit(status)
