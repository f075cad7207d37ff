"""A service and a timer among the learner's own systemd units."""

import os
import re
import shlex
import shutil
from contextlib import suppress
from pathlib import Path
from subprocess import CompletedProcess

from yat.errors import YatError
from yat.home.paths import Home
from yat.ops.schedulers.scheduler import (
    Change,
    Entry,
    File,
    ask,
    due_arguments,
    due_command,
    require,
    saved_text,
    saving,
    shortened,
    tag_of,
)

_NAME = "yat-due"
_ENV = "/usr/bin/env"
_TIMER = (
    "[Unit]\nDescription=yat: look for due runs every hour\n\n"
    "[Timer]\nOnCalendar=hourly\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n"
)


def entry(home: Home) -> Entry:
    units = _units(home)
    commands = f"systemctl --user daemon-reload && systemctl --user enable --now {_timer_of(next(iter(units))).name}"
    files = [File(shortened(path), text) for path, text in units.items()]
    return Entry(files, f"Save the two files, then run `{commands}`.")


def find(home: Home) -> list[str]:
    return [_timer_of(service).name for service in _services(home)]


def is_working(home: Home) -> bool:
    return any(
        shutil.which(program) and not _systemctl("is-enabled", _timer_of(service).name).returncode
        for service, program in _services(home).items()
    )


def install(home: Home) -> Change:
    old, units = _services(home), _units(home)
    service = next(iter(units))
    is_saved = list(old) == [service] and all(saved_text(path) == text for path, text in units.items())
    is_same = is_saved and is_working(home)
    try:
        with saving(units):
            require(_systemctl("daemon-reload"))
            try:
                require(_systemctl("enable", "--now", _timer_of(service).name))
            except BaseException:
                if not old:  # it may have been enabled, and then have failed to start
                    _try("disable", "--now", _timer_of(service).name)
                raise
    except BaseException:
        _try("daemon-reload")
        raise
    for other in old.keys() - {service}:
        _remove(other, is_on=other.name != service.name)
    return "unchanged" if is_same else "updated" if old else "installed"


def uninstall(home: Home) -> None:
    for service in _services(home):
        _remove(service, is_on=True)


def _remove(service: Path, *, is_on: bool) -> None:
    timer = _timer_of(service)
    if is_on and timer.exists():
        require(_systemctl("disable", "--now", timer.name))
    timer.unlink(missing_ok=True)
    service.unlink()
    _try("daemon-reload")


def _folders() -> list[Path]:
    """The one to install in, then the default one, in which a learner may have saved units by hand."""
    chosen, default = Path(os.environ.get("XDG_CONFIG_HOME", "")), Path.home() / ".config"
    is_other = chosen.is_absolute() and chosen.resolve() != default.resolve()
    return [folder / "systemd" / "user" for folder in [chosen] * is_other + [default]]


def _services(home: Home) -> dict[Path, str]:
    """Each service that runs what is due in this home, with its program."""
    arguments = re.escape(" ".join(map(_quoted, due_arguments(home))))
    start = re.compile(rf'(?m)^ExecStart=(?:{_ENV} )?(".*"|\S+)(?: -P -m yat)? {arguments}(?!\S)')
    paths = (path for folder in _folders() for path in sorted(folder.glob(f"{_NAME}*.service")))
    return {path: _unquoted(match[1]) for path in paths if (match := start.search(saved_text(path) or ""))}


def _units(home: Home) -> dict[Path, str]:
    """The service, then the timer. The first home to be installed has the plain name."""
    is_taken = any((folder / f"{_NAME}.service").exists() for folder in _folders())
    name = next((path.stem for path in _services(home)), f"{_NAME}-{tag_of(home)}" if is_taken else _NAME)
    command = due_command(home)
    # systemd refuses some characters in a program's own path, but none in an argument.
    words = " ".join(map(_quoted, [_ENV, *command] if set(command[0]) & set("\"'\\$") else command))
    service = _folders()[0] / f"{name}.service"
    return {
        service: f"[Unit]\nDescription=yat: run what is due\n\n[Service]\nType=oneshot\nExecStart={words}\n",
        _timer_of(service): _TIMER,
    }


def _timer_of(service: Path) -> Path:
    return service.with_suffix(".timer")


def _quoted(word: str) -> str:
    escaped = word.translate({ord("\\"): "\\\\", ord('"'): '\\"', ord("%"): "%%", ord("$"): "$$"})
    return escaped if shlex.quote(word) == word else f'"{escaped}"'


def _unquoted(word: str) -> str:
    return re.sub(r"[\\%$](.)", r"\1", word.removeprefix('"').removesuffix('"'))


def _systemctl(*arguments: str) -> CompletedProcess[bytes]:
    return ask("systemctl", "--user", *arguments)


def _try(*arguments: str) -> None:
    """For tidying up, whose failure would hide the one that matters."""
    with suppress(YatError):
        _systemctl(*arguments)
