"""What the model may do in a lesson. A decision of None leaves it to the learner's own settings."""

import re

import pytest


def script(host):
    return re.search(r"`ontology.py` is: (.*)", host.briefing()[-1])[1]


def test_the_scripts_run_unasked_only_as_one_plain_command(lesson):
    ontology = script(lesson)
    assert lesson.tool("Bash", command=f"{ontology} reading lookup 'a; $b'").decision == "allow"
    for rest in ("mastery; ls", "mastery | cat", "reading lookup $(ls)", 'reading lookup "`ls`"', "mastery\nls", "> a"):
        assert lesson.tool("Bash", command=f"{ontology} {rest}").decision == "deny", rest


@pytest.mark.parametrize(
    ("rule", "decisions"),
    [("forbidden", ["deny", "deny"]), ("plumbing", ["ask", "deny"]), ("allowed", ["ask", "ask"])],
)
def test_other_commands_follow_the_terminal_rule_and_never_act_as_the_learner(host, rule, decisions):
    host.learner.edit_env(f'title = "Bees"\nterminal_rule = "{rule}"\nsetup_commands = ["git --version"]')
    host.type("/yat:session")
    assert [host.tool("Bash", command=command).decision for command in ("git --version", "git add .")] == decisions
    for command in ("yat practice answer drone", f"ls {host.learner.home.tracker}"):
        assert host.tool("Bash", command=command).decision == "deny"


def test_the_model_may_read_a_project_but_not_the_keys_in_the_home(lesson):
    assert lesson.tool("Read", file_path="app.py").decision is None
    assert lesson.tool("Read", file_path="../home/envs/bees/drive/brief.md").decision is None
    assert lesson.tool("Read", file_path="../home/envs/bees/map.toml").decision == "deny"
    assert lesson.tool("Grep", pattern="keys", path="..").decision == "deny"


def test_the_model_writes_nothing_and_the_learner_is_asked_about_the_browser(lesson):
    assert {lesson.tool(name, file_path="a.py").decision for name in ("Write", "Edit", "SomethingNew")} == {"deny"}
    assert lesson.tool("Agent", subagent_type="general-purpose").decision == "deny"
    assert lesson.tool("Agent", subagent_type="yat:page-finder").decision is None
    assert lesson.tool("mcp__claude-in-chrome__read_page").decision == "ask"


def test_only_the_learner_opens_a_lesson(host):
    refused = host.tool("Skill", skill="yat:grill")
    assert refused.decision == "deny" and "/yat:session" in str(refused)
    assert not host.learner.records("lesson_opened")
