"""One line in the learner's crontab. Every other line keeps its bytes and its place."""

import os
import re
import shlex
import shutil

from yat.home.paths import Home
from yat.ops.schedulers.scheduler import Change, Entry, File, ask, due_arguments, due_command, require

_TIMES = r"[ \t]*(?:@\w+|[\d*]\S*(?:[ \t]+\S+){4})[ \t]+"
_WORD = r"""(?:'[^']*'|"'"|[^\s'";&|])+"""
_NO_CRONTAB = re.compile(rb"no crontab|can't open .*No such file")  # the second is BusyBox's


def entry(home: Home) -> Entry:
    return Entry([File(None, _line(home))], "Add the line with `crontab -e`.")


def find(home: Home) -> list[str]:
    return ["crontab"] * any(_program_in(line, home) for line in _read()) if shutil.which("crontab") else []


def is_working(home: Home) -> bool:
    programs = (program for line in _read() if (program := _program_in(line, home)))
    return any(shutil.which(shlex.split(program.replace("\\%", "%"))[0]) for program in programs)


def install(home: Home) -> Change:
    lines, own = _read(), _line(home)
    old = [line for line in lines if _program_in(line, home)]
    if old == [own]:
        return "unchanged"
    kept = [line for line in lines if line not in old]
    kept.insert(lines.index(old[0]) if old else len(kept), own)  # a variable holds for the lines below it
    _write(kept)
    return "updated" if old else "installed"


def uninstall(home: Home) -> None:
    _write([line for line in _read() if not _program_in(line, home)])


def _line(home: Home) -> str:
    return f"0 * * * * {_quoted(due_command(home))} >/dev/null\n"


def _quoted(words: list[str]) -> str:
    # Cron reads % as a line break, even in quotes. Empty quotes keep a backslash from escaping what follows it.
    return shlex.join(words).replace("\\", "\\''").replace("%", "\\%")


def _program_in(line: str, home: Home) -> str | None:
    """None unless the line is yat's for this home. One that also does something else is the learner's own."""
    arguments = re.escape(_quoted(due_arguments(home)))
    match = re.fullmatch(rf"{_TIMES}({_WORD})(?: -P -m yat)? {arguments}(?: +2?>>? ?(?:&1|{_WORD}))*\s*", line)
    return match[1] if match else None


def _read() -> list[str]:
    listed = ask("crontab", "-l")
    if listed.returncode and _NO_CRONTAB.search(listed.stderr):
        return []
    require(listed)  # to take any other failure for an empty crontab would erase it
    return [f"{line}\n" for line in os.fsdecode(listed.stdout).removesuffix("\n").split("\n") if listed.stdout]


def _write(lines: list[str]) -> None:
    require(ask("crontab", "-", stdin=os.fsencode("".join(lines))))
