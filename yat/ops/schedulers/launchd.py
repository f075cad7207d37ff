"""A launch agent of the learner's, on macOS."""

import os
import plistlib
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from xml.parsers.expat import ExpatError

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

_LABEL = "local.yat.due"
# `launchctl bootout` ends with these if the job is gone, was not loaded, is going, is unknown, or nobody is logged in.
_UNLOADED = (0, 3, 36, 113, 125)
_STILL_UNLOADING = 5  # `launchctl bootstrap` ends with this for a moment after a bootout
_TRIES, _PAUSE_SECONDS = 10, 0.5


def entry(home: Home) -> Entry:
    path, text = _agent(home)
    saved = shortened(path)
    return Entry([File(saved, text)], f"Save it as {saved}, then run `launchctl bootstrap gui/$(id -u) {saved}`.")


def find(home: Home) -> list[str]:
    return [path.stem for path in _agents(home)]


def is_working(home: Home) -> bool:
    return any(shutil.which(program) and _is_loaded(path) for path, program in _agents(home).items())


def install(home: Home) -> Change:
    old, (path, text) = _agents(home), _agent(home)
    was_loaded = _is_loaded(path)
    if was_loaded and list(old) == [path] and saved_text(path) == text:
        return "unchanged"
    if was_loaded:  # launchd reads the file only as it loads it
        _unload(path)
    try:
        with saving({path: text}):
            _load(path, tries=_TRIES if was_loaded else 1)
    except BaseException:
        if was_loaded and path.exists():
            with suppress(YatError):  # the first failure is the one to report
                _load(path, tries=1)
        raise
    for other in old.keys() - {path}:
        _remove(other)
    return "updated" if old else "installed"


def uninstall(home: Home) -> None:
    for path in _agents(home):
        _remove(path)


def _remove(path: Path) -> None:
    _unload(path)
    path.unlink()


def _folder() -> Path:
    return Path.home() / "Library" / "LaunchAgents"


def _agents(home: Home) -> dict[Path, str]:
    """Each agent that runs what is due in this home, with its program."""
    found = {}
    for path in sorted(_folder().glob(f"{_LABEL}*.plist")):
        with suppress(OSError, ValueError, ExpatError):  # launchd cannot run it either
            match plistlib.loads(path.read_bytes()):
                case {"ProgramArguments": [str(program), *arguments]} if arguments[-4:] == due_arguments(home):
                    found[path] = program
    return found


def _agent(home: Home) -> tuple[Path, str]:
    """The first home to be installed has the plain label."""
    plain = _folder() / f"{_LABEL}.plist"
    path = next(iter(_agents(home)), plain.with_stem(f"{_LABEL}.{tag_of(home)}") if plain.exists() else plain)
    job = {
        "Label": path.stem,
        "ProgramArguments": due_command(home),
        "StartCalendarInterval": {"Minute": 0},  # unlike an interval, it fires on waking
        "RunAtLoad": True,
        "Umask": 0o077,  # for the log
        "StandardErrorPath": str(home.due_log),
    }
    return path, plistlib.dumps(job).decode()


def _domain() -> str:
    if sys.platform == "win32":
        raise YatError("Windows has no launchd.")
    return f"gui/{os.getuid()}"


def _is_loaded(path: Path) -> bool:
    return not ask("launchctl", "print", f"{_domain()}/{path.stem}").returncode


def _load(path: Path, tries: int) -> None:
    require(ask("launchctl", "enable", f"{_domain()}/{path.stem}"))  # a label stays disabled after its file is gone
    while (done := ask("launchctl", "bootstrap", _domain(), str(path))).returncode == _STILL_UNLOADING and tries > 1:
        tries -= 1
        time.sleep(_PAUSE_SECONDS)
    require(done)


def _unload(path: Path) -> None:
    require(ask("launchctl", "bootout", f"{_domain()}/{path.stem}"), _UNLOADED)
