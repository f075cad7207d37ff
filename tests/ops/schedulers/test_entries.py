import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.support.learner import YAT


@pytest.fixture
def odd_home(learner):
    home = learner.folder / """Zoë's "100%" $HOME & a\\%h"""
    home.mkdir()
    return home


def test_the_cron_line_runs_with_no_environment(learner, odd_home):
    *times, command = learner.ok("schedule", "cron", "--home", odd_home).out.split(" ", 5)
    assert times == ["0", "*", "*", "*", "*"] and not re.search(r"(?<!\\)%|\\\\", command)
    subprocess.run(["/bin/sh", "-c", command.replace("\\%", "%")], env={}, cwd="/", check=True)
    assert (odd_home / ".locks").is_dir()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd's own parser")
def test_systemd_accepts_the_units(learner, odd_home):
    files = learner.ok("schedule", "systemd", "--json", "--home", odd_home).json["files"]
    units = [learner.write(file["path"].rpartition("/")[2], file["text"]) for file in files]
    verdict = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert verdict.returncode == 0 and "yat-due" not in verdict.stderr
    assert r'''Zoë's \"100%%\" $$HOME & a\\%%h"''' in files[0]["text"]


def test_the_launchd_job_is_a_property_list(learner, odd_home):
    job = plistlib.loads(learner.ok("schedule", "launchd", "--home", odd_home).out.encode())
    assert job["ProgramArguments"] == [YAT, "run", "due", "--home", str(odd_home)]


def test_the_windows_task_runs_on_battery_and_after_a_missed_time_with_no_console(learner):
    (home := learner.folder / "Zoë & me").mkdir()
    task = ElementTree.fromstring(learner.ok("schedule", "schtasks", "--home", home).out.encode("ascii"))
    said = {element.tag.partition("}")[2]: element.text for element in task.iter()}
    assert (said["DisallowStartIfOnBatteries"], said["StopIfGoingOnBatteries"]) == ("false", "false")
    assert (said["StartWhenAvailable"], said["Interval"]) == ("true", "PT1H")
    assert said["Command"].endswith("pythonw.exe")
    (home / "config.toml").write_text("provider =")
    assert subprocess.run([sys.executable, *shlex.split(said["Arguments"])]).returncode == 1
    assert "config.toml" in (home / "due.log").read_text()


def test_a_line_break_in_the_path_is_refused(learner):
    (home := learner.folder / "two\nlines").mkdir()
    outcome = learner.run("schedule", "cron", "--home", home)
    assert (outcome.code, outcome.out) == (1, "") and "line break" in outcome.err


def test_what_only_the_shell_knows_is_warned_of(learner, monkeypatch):
    def warnings(config):
        learner.write("home/config.toml", config)
        return " ".join(learner.ok("schedule", "cron", "--json").json["warnings"])

    assert warnings("") == ""
    monkeypatch.setenv("YAT_PROVIDER", "anthropic")
    assert all(words in warnings("") for words in ("YAT_PROVIDER", "YAT_BASE_URL", "no API key"))
    on_file = "provider = 'anthropic'\nbase_url = 'http://127.0.0.1:9'\n"
    assert "no API key" in warnings(on_file + "key_command = 'echo $ANTHROPIC_API_KEY'")
    assert warnings(on_file + "key_command = 'echo sk-test'") == ""
