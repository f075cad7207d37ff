"""A task in Windows' Task Scheduler."""

import shutil
import sys
from pathlib import Path
from subprocess import list2cmdline
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from yat.home.paths import Home
from yat.ops.schedulers.scheduler import Change, Entry, File, ask, due_command, require, tag_of

# By default a task neither starts on battery nor makes up for a missed time. InteractiveToken needs no password or
# administrator, and can read the keyring.
_TASK = """<?xml version="1.0" ?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>yat: run what is due in {home}</Description>
  </RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <Repetition>
        <Interval>PT1H</Interval>
      </Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author">
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>{program}</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


def entry(home: Home) -> Entry:
    install = f"Save it as yat-due.xml, then run `schtasks /Create /TN {_name(home)} /XML yat-due.xml /F`."
    return Entry([File("yat-due.xml", _task(home))], install)


def find(home: Home) -> list[str]:
    if not shutil.which("schtasks"):
        return []
    if not ask("schtasks", "/Query", "/TN", _name(home)).returncode:
        return [_name(home)]
    # Every failure has one status, and a message in the local language. This tells "no such task" from the rest.
    require(ask("schtasks", "/Query", "/FO", "CSV", "/NH"))
    return []


def is_working(home: Home) -> bool:
    task = ask("schtasks", "/Query", "/TN", _name(home), "/XML").stdout
    return b"<Enabled>false</Enabled>" not in task.replace(b"\0", b"")  # it may come as UTF-16


def install(home: Home) -> Change:
    was_there = not ask("schtasks", "/Query", "/TN", _name(home)).returncode
    with TemporaryDirectory(prefix="yat-task-") as folder:
        path = Path(folder, "yat-due.xml")
        path.write_text(_task(home), encoding="utf-16")  # as Task Scheduler itself exports a task
        require(ask("schtasks", "/Create", "/TN", _name(home), "/XML", str(path), "/F"))
    return "updated" if was_there else "installed"


def uninstall(home: Home) -> None:
    require(ask("schtasks", "/Delete", "/TN", _name(home), "/F"))


def _name(home: Home) -> str:
    """Never the plain name, since all the users of a machine share one list of tasks."""
    return f"yat-due-{tag_of(home)}"


def _task(home: Home) -> str:
    # Not the virtual environment's own pythonw.exe, which opens a console if uv made it.
    python = Path(getattr(sys, "_base_executable", sys.executable)).with_name("pythonw.exe")
    arguments = ["-I", str(Path(__file__).with_name("windowless.py")), str(home.due_log), *due_command(home)]
    task = _TASK.format(
        home=escape(str(home.root)), program=escape(str(python)), arguments=escape(list2cmdline(arguments))
    )
    return task.encode("ascii", "xmlcharrefreplace").decode()  # so that it means the same however it is saved
