import shutil
import sys
from pathlib import Path

import pytest

from tests.support.schedulers import PROGRAMS, Machine

each_scheduler = pytest.mark.parametrize("scheduler", PROGRAMS)
STARTS = {"systemd": "enable", "launchd": "bootstrap", "schtasks": "/Create", "cron": "-"}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    return Machine(tmp_path, monkeypatch)


@pytest.fixture
def move_yat(tmp_path, monkeypatch):
    def move():
        (python := tmp_path / "new venv" / "python").parent.mkdir()
        python.symlink_to(sys.executable)
        monkeypatch.setattr(sys, "executable", str(python))
        return python

    return move


def status(learner, *arguments):
    return learner.ok("schedule", *arguments, "--json").json["status"]


def diagnosis(learner):
    rows = learner.run("doctor", "--json").json
    return [f"{row['status']}: {row['message']}" for row in rows if "entry" in row["message"]]


@each_scheduler
def test_an_entry_is_installed_once_and_removed_without_a_trace(learner, machine, scheduler):
    assert status(learner, "--uninstall") == "absent"
    assert diagnosis(learner)[0].startswith("ok: No entry is installed")
    assert status(learner, scheduler, "--install") == "installed"
    assert status(learner, scheduler, "--install") == ("updated" if scheduler == "schtasks" else "unchanged")
    [job] = machine.jobs()
    assert str(learner.home.root) in job
    [told] = diagnosis(learner)
    assert told.startswith(f"ok: The {scheduler} entry is installed")
    shutil.rmtree(learner.home.root)
    assert f"Removed the {scheduler} entry" in learner.ok("schedule", "--uninstall").out
    assert (machine.jobs(), machine.files()) == ([], {})
    assert status(learner, scheduler, "--uninstall") == "absent"


@each_scheduler
@pytest.mark.parametrize("name", ["home2", """home "it's" 100% $HOME & a\\%h é"""], ids=["longer", "odd"])
def test_each_home_has_an_entry_of_its_own(learner, machine, scheduler, name):
    (other := learner.folder / name).mkdir()
    learner.ok("schedule", scheduler, "--install", "--home", other)
    others = machine.jobs(), machine.files()
    assert status(learner, scheduler, "--install") == "installed" and len(machine.jobs()) == 2
    assert status(learner, "--uninstall") == "removed" and (machine.jobs(), machine.files()) == others
    learner.ok("schedule", scheduler, "--install")
    assert status(learner, "--uninstall", "--home", other) == "removed"
    assert status(learner, scheduler, "--install") != "installed" and len(machine.jobs()) == 1


@each_scheduler
def test_after_yat_has_moved_the_entry_is_replaced(learner, machine, scheduler, move_yat):
    learner.ok("schedule", scheduler, "--install")
    move_yat()
    assert status(learner, scheduler, "--install") == "updated"
    [job] = machine.jobs()
    assert "new venv" in job


@pytest.mark.parametrize("scheduler", ["cron", "systemd", "launchd"])
def test_the_doctor_sees_that_an_entrys_program_is_gone(learner, machine, scheduler, move_yat):
    python = move_yat()
    learner.ok("schedule", scheduler, "--install")
    assert diagnosis(learner)[0].startswith("ok")
    python.unlink()
    assert diagnosis(learner)[0].startswith("warning")


@pytest.mark.parametrize(
    ("scheduler", "path", "text"),
    [
        ("systemd", ".config/systemd/user/yat-due.service", "[Service]\nExecStart=/old/yat run due --home {home}\n"),
        (
            "launchd",
            "Library/LaunchAgents/local.yat.due.plist",
            "<plist><dict><key>ProgramArguments</key><array><string>/old/yat</string><string>run</string>"
            "<string>due</string><string>--home</string><string>{home}</string></array></dict></plist>",
        ),
    ],
    ids=["systemd", "launchd"],
)
def test_a_file_that_was_saved_by_hand_is_replaced(learner, machine, scheduler, path, text):
    learner.write(f"user/{path}", text.format(home=learner.home.root))
    assert "switched off" in diagnosis(learner)[0]
    assert status(learner, scheduler, "--install") == "updated"
    assert machine.jobs() == [machine.files()[path]] and "/old/" not in machine.jobs()[0]


def test_units_go_where_xdg_config_home_says(learner, machine, monkeypatch):
    learner.ok("schedule", "systemd", "--install")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(machine.user / "xdg"))
    learner.ok("schedule", "systemd", "--install")
    assert sorted(machine.files()) == ["xdg/systemd/user/yat-due.service", "xdg/systemd/user/yat-due.timer"]
    assert len(machine.jobs()) == 1


def test_only_yats_own_line_of_the_crontab_is_touched(learner, machine):
    due = f"/old/bin/yat run due --home {learner.home.root}"
    before, after = f"MAILTO=me\n# caf\udce9\x0c\r\n\n#0 * * * * {due}\n", f"@daily backup && {due}\n5 4 * * * {due}2"
    machine["crontab"] = f"{before}0 * * * * {due} >/dev/null\n30 * * * * {due} >> /tmp/log 2>&1\n{after}"
    assert status(learner, "cron", "--install") == "updated"
    assert machine["crontab"] == f"{before}{learner.ok('schedule', 'cron').out}{after}\n"
    learner.ok("schedule", "--uninstall")
    assert machine["crontab"] == f"{before}{after}\n"


def test_a_crontab_that_cannot_be_read_is_not_written(learner, machine):
    machine["crontab"] = "@daily backup\n"
    machine.refuse("-l")
    assert learner.run("schedule", "cron", "--install").code == 1 and machine["crontab"] == "@daily backup\n"
    assert status(learner, "systemd", "--install") == "installed"


def test_a_new_scheduler_takes_over_from_the_old_one_only_if_it_works(learner, machine):
    learner.ok("schedule", "cron", "--install")
    machine.refuse("enable", times=1)
    assert learner.run("schedule", "systemd", "--install").code == 1 and machine["crontab"]
    outcome = learner.ok("schedule", "systemd", "--install", "--json").json
    assert outcome == {"scheduler": "systemd", "status": "installed", "removed": ["cron"], "warnings": []}
    assert len(machine.jobs()) == 1 and status(learner, "cron", "--uninstall") == "absent"


@each_scheduler
def test_a_refused_install_leaves_what_was_there(learner, machine, scheduler, move_yat):
    def refused():
        before = machine.jobs(), machine.files()
        machine.refuse(STARTS[scheduler], times=1)
        outcome = learner.run("schedule", scheduler, "--install", "--json")
        assert (outcome.code, outcome.out) == (1, "") and (machine.jobs(), machine.files()) == before
        assert PROGRAMS[scheduler] in outcome.err and "Access is denied" in outcome.err

    refused()
    learner.ok("schedule", scheduler, "--install")
    move_yat()
    refused()


@each_scheduler
def test_a_refused_uninstall_is_an_error_and_can_be_tried_again(learner, machine, scheduler):
    learner.ok("schedule", scheduler, "--install")
    machine.refuse(PROGRAMS[scheduler])
    assert learner.run("schedule", scheduler, "--uninstall").code == 1 and machine.jobs()
    machine.refuse()
    assert status(learner, "--uninstall") == "removed" and not machine.jobs()


@each_scheduler
def test_a_scheduler_that_the_machine_lacks_is_named(learner, machine, scheduler):
    Path(machine.programs, PROGRAMS[scheduler]).unlink()
    outcome = learner.run("schedule", scheduler, "--install")
    assert outcome.code == 1 and f"no `{PROGRAMS[scheduler]}`" in outcome.err and not machine.files()
    assert status(learner, scheduler, "--uninstall") == "absent"


def test_launchd_is_given_time_to_unload_the_old_job(learner, machine, move_yat):
    learner.ok("schedule", "launchd", "--install")
    move_yat()
    machine.refuse("bootstrap", times=1, status=5)
    assert status(learner, "launchd", "--install") == "updated" and "new venv" in machine.jobs()[0]


def test_install_and_uninstall_do_not_go_together(learner, machine):
    assert learner.run("schedule", "--install", "--uninstall").code == 2 and not machine.jobs()
