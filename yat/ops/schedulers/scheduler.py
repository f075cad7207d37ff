"""What every scheduler offers, and the parts that they share."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from yat.errors import YatError
from yat.home.paths import Home, write_whole

SchedulerName = Literal["cron", "systemd", "launchd", "schtasks"]
Change = Literal["installed", "updated", "unchanged"]

_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class File:
    path: str | None  # None for the crontab
    text: str


@dataclass(frozen=True)
class Entry:
    files: list[File]
    install: str  # how to do it by hand


class Scheduler(Protocol):
    def entry(self, home: Home) -> Entry: ...

    def find(self, home: Home) -> list[str]:
        """The names of the home's entries, whether yat installed them or the learner did."""

    def is_working(self, home: Home) -> bool:
        """Whether the entry that `find` names is switched on, and names a program that is still there."""

    def install(self, home: Home) -> Change:
        """Leaves the home with one entry, or if it fails with what it had."""

    def uninstall(self, home: Home) -> None: ...


def due_command(home: Home) -> list[str]:
    # Not resolved: a virtual environment's interpreter is a link, and its target knows nothing of yat.
    python = Path(sys.executable).absolute()
    script = python.with_name("yat")
    program = [str(script)] if script.is_file() else [str(python), "-P", "-m", "yat"]
    command = [*program, *due_arguments(home)]
    if any(character < " " for word in command for character in word):
        raise YatError(f"No scheduler takes a path with a line break or a tab in it: {command!r}. Rename the folder.")
    return command


def due_arguments(home: Home) -> list[str]:
    """An entry belongs to the home that these name, wherever yat itself was installed at the time."""
    return ["run", "due", "--home", str(home.root)]


def tag_of(home: Home) -> str:
    """Tells the names of two homes' entries apart."""
    return hashlib.sha256(os.fsencode(os.path.normcase(home.root))).hexdigest()[:8]


def shortened(path: Path) -> str:
    return f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else str(path)


def ask(program: str, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    """Runs a scheduler's program, and leaves its exit status to the caller."""
    if not (path := shutil.which(program)):
        raise YatError(f"There is no `{program}` on your PATH.")
    try:
        return subprocess.run(
            [path, *arguments],
            input=stdin,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            env={**os.environ, "LC_ALL": "C"},
        )
    except subprocess.TimeoutExpired:
        raise YatError(f"`{program}` gave no answer in {_TIMEOUT_SECONDS} seconds.") from None
    except OSError as error:
        raise YatError(f"{path} could not be started: {error.strerror}.") from None


def require(done: subprocess.CompletedProcess[bytes], statuses: Collection[int] = (0,)) -> None:
    if done.returncode not in statuses:
        command = " ".join([Path(done.args[0]).stem, *done.args[1:]])
        said = (done.stderr or done.stdout).decode("oem" if sys.platform == "win32" else "utf-8", errors="replace")
        reason = " ".join(said.split()).rstrip(".") or f"it ended with status {done.returncode}"
        raise YatError(f"`{command}` failed: {reason}.")


def saved_text(path: Path) -> str | None:
    return os.fsdecode(path.read_bytes()) if path.is_file() else None


@contextmanager
def saving(texts: dict[Path, str]) -> Iterator[None]:
    """Writes the files, and puts back what was there unless the block finishes."""
    before = {path: saved_text(path) for path in texts}
    try:
        for path, text in texts.items():
            write_whole(path.resolve(), os.fsencode(text))
        yield
    except BaseException:
        for path, old in before.items():
            if old is None and path.is_file():
                path.unlink()
            elif old is not None and old != saved_text(path):
                write_whole(path.resolve(), os.fsencode(old))
        raise
