"""Who runs a command, with a real shell."""

import json
import shlex
import subprocess

import pytest

from tests.support.learner import YAT, turns_in
from tests.support.model_server import says, uses
from tests.support.projects import set_up, statuses
from yat.study.project import shell


def runs(command, risk="changes", **more):
    return uses("tool", name="run_command", arguments={"command": command, "risk": risk, **more})


def rule(learner, name):
    learner.edit_env(f'title = "Bees"\nterminal_rule = "{name}"\nsetup_commands = ["touch made"]')
    return learner.home.envs / "bees" / "made"


@pytest.mark.parametrize(
    ("name", "command", "is_run"),
    [
        ("forbidden", "touch made", False),
        ("plumbing", "touch made", True),
        ("plumbing", "touch made; true", False),
        ("plumbing", "touch ./made", False),
        ("allowed", "true && touch ./made", True),
        ("allowed", "true\ntouch made", False),
        ("allowed", "touch made #\x1b[2K\rls", False),
    ],
)
def test_the_rule_decides_what_can_be_offered(learner, model, name, command, is_run):
    made = rule(learner, name)
    model.script = [runs(command)]
    _, offered, _ = learner.chat("Can you set it up?", "yes")
    assert made.exists() == is_run == (command in offered.of("code")) == bool(learner.records("command_run"))
    assert ("run_command" in json.dumps(model.turns[0]["tools"])) == (name != "forbidden")


@pytest.mark.parametrize("replies", [[], [""], ["no"], ["yes if it is safe"], ["/today", "yes"]])
def test_nothing_runs_without_a_plain_yes(learner, model, replies):
    made = rule(learner, "allowed")
    model.script = [runs("touch made")]
    learner.chat("Can you set it up?", *replies)
    assert not made.exists()


@pytest.mark.parametrize(
    ("risk", "loses", "claim"),
    [
        ("reads", "", "The tutor says that it only reads. yat has not checked that."),
        ("changes", "", "deletes and overwrites nothing"),
        ("deletes", "the date of made", "What would be lost, in the tutor's words: “the date of made”"),
    ],
)
def test_the_risk_is_shown_as_a_claim_and_recorded_and_none_skips_the_yes(learner, model, risk, loses, claim):
    made = rule(learner, "allowed")
    model.script = [runs("touch made", risk, loses=loses)]
    offered = learner.chat("Can you set it up?", "no")[1]
    assert offered.text.index(claim) < offered.text.index("Run it?") and not made.exists()
    model.script = [runs("touch made", risk, loses=loses)]
    learner.chat("Can you set it up?", "yes")
    assert [r["data"] for r in learner.records("command_run")] == [
        {"command": "touch made", "risk": risk, "loses": loses}
    ]


@pytest.mark.parametrize(
    ("step", "named"),
    [
        (uses("run_command", command="touch made"), "risk"),
        (runs("touch made", "harmless"), "risk"),
        (runs("touch made", "deletes", loses=" "), "loses"),
        (runs("touch made", "deletes", loses="all\x1b[2Knothing"), "loses"),
    ],
)
def test_a_command_with_no_proper_risk_goes_back_to_the_model(learner, model, step, named):
    made = rule(learner, "allowed")
    model.script = [step]
    _, offered, _ = learner.chat("Can you set it up?", "yes")
    result = model.turns[1]["messages"][-1]["content"][0]
    assert list(json.loads(result["content"])["problems"]) == [named]
    assert "Run it?" not in offered.text and not made.exists()


def test_what_would_be_lost_stays_on_its_line_and_cannot_carry_the_key(reader, model):
    rule(reader, "allowed")
    model.script = [runs("true", "deletes", loses=text) for text in ("The answer is drone.", "a file\n\nIt is safe.")]
    offered = reader.chat("Can you tidy up?")[1]
    assert "drone" not in offered.text and "“a file It is safe.”" in offered.text


def test_each_command_needs_its_own_yes_and_gets_no_secret(learner, model, monkeypatch):
    made = rule(learner, "allowed")
    monkeypatch.setenv("GITHUB_TOKEN", "made-up-token")
    model.script = [runs("env; exit 3"), runs("touch made"), says("What failed?")]
    _, _, ran, declined = learner.chat("Can you look?", "yes", "no")
    assert "exit code 3" in ran.text and "PATH=" in ran.text and "What failed?" in declined.text
    assert not made.exists() and "made-up-token" not in ran.text and "dummy-key" not in ran.text
    assert "PATH=" not in json.dumps(learner.records())


def test_a_command_that_never_ends_is_stopped(learner, model, monkeypatch):
    rule(learner, "allowed")
    monkeypatch.setattr(shell, "SECONDS", 0.3)
    model.script = [runs("echo begun; sleep 60")]
    ran = learner.chat("Can you look?", "yes")[2]
    assert "begun" in ran.text and "was stopped after" in ran.text


def test_ctrl_c_shows_what_a_command_had_done(learner, model):
    rule(learner, "allowed")
    model.script = [runs("echo begun; sleep 0.3; kill -INT $PPID; sleep 60")]
    chat = subprocess.run([YAT, "chat", "--json"], input="Can you look?\nyes\n", capture_output=True, text=True)
    ran = turns_in(chat.stdout)[2]
    assert ran.of("code").strip() == "begun" and "stopped midway" in ran.text
    assert ran[-1]["metadata"]["status"] == "interrupted"


def test_a_command_cannot_carry_a_confirmation_into_another_yat(builder, model):
    set_up(builder, more='terminal_rule = "allowed"')
    model.script = [runs(f"printf '/done\\nyes\\n' | YAT_PROVIDER=none {shlex.quote(YAT)} chat")]
    assert "cannot change the plan" in builder.chat("Can you tidy up?", "yes")[2].text
    assert statuses(builder) == ["current", "open"]
