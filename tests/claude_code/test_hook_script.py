"""hook.sh, which Claude Code runs in every conversation."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support.claude_hooks import Answer
from yat.claude_code.plugin_folder import plugin_files, write_files


@pytest.fixture
def plugin(host):
    folder = host.learner.folder / "it's a plugin"
    write_files(folder, plugin_files(host.learner.home))
    return folder


def run(plugin, call, *arguments, separators=(",", ":")):
    done = subprocess.run(
        ["sh", plugin / "hooks" / "hook.sh", *arguments],
        input=json.dumps(call, separators=separators),
        env={name: value for name, value in os.environ.items() if name != "YAT_HOME"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert not done.stderr
    return Answer(json.loads(done.stdout or "{}"))


def break_python(plugin):
    (plugin / "hooks" / "installed.sh").write_text(f"python={shutil.which('false')}\n")


def test_other_work_starts_no_python_and_writes_nothing(host, plugin):
    break_python(plugin)
    calls = [
        ("start", host.call("SessionStart", source="startup")),
        ("prompt", host.call("UserPromptSubmit", prompt='what is "prompt":"/yat:session"?')),
        ("prompt", host.call("UserPromptSubmit", prompt="/memory")),
        ("tool", host.call("PreToolUse", tool_name="Bash", tool_input={"command": "yat lint"})),
        ("tool", host.call("PreToolUse", tool_name="Skill", tool_input={"skill": "other:read"})),
        ("stop", host.call("Stop", last_assistant_message="Done.")),
        ("prompt", host.call("UserPromptSubmit", prompt="/yat:session", session_id="../up")),
    ]
    assert [run(plugin, call, event) for event, call in calls] == [{}] * len(calls)
    assert not host.config.exists()


def test_a_yat_that_cannot_run_is_named_and_blocks_nothing(host, plugin):
    break_python(plugin)
    failed = run(plugin, host.call("UserPromptSubmit", prompt="/yat:session"), "prompt")
    assert failed.calls_model and "yat install" in failed.screen


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
def test_a_lesson_opens_in_the_installed_home_and_briefs_the_model_once(host, plugin, separators):
    call = host.call("UserPromptSubmit", prompt="/yat:session", prompt_id="p1")
    assert "Which term" in run(plugin, call, "prompt", separators=separators).screen
    first, second = (run(plugin, call, "brief", "1", separators=separators) for _ in range(2))
    assert first["hookSpecificOutput"]["hookEventName"] == "UserPromptSubmit"
    assert "Never write the learner's target" in first.context and second == {}


def test_two_copies_of_the_hooks_record_a_message_once_and_as_it_was_typed(lesson, plugin):
    words = "why `ls` and $(ls), \\n \"é\" 'it' %s\nsay so?"
    call = lesson.call("UserPromptSubmit", prompt=words, prompt_id="p2")
    assert run(plugin, call, "prompt") and not run(plugin, call, "prompt")
    assert lesson.said() == [words]


def test_the_model_is_told_once_that_the_lesson_is_over(lesson, plugin):
    lesson.type("yat quit")
    call = lesson.call("UserPromptSubmit", prompt="fix my tests")
    assert "lesson is over" in run(plugin, call, "prompt").context
    assert run(plugin, call, "prompt") == {}


def test_leaving_ends_the_lesson_even_if_python_was_not_waited_for(lesson, plugin):
    break_python(plugin)
    run(plugin, lesson.call("SessionEnd", reason="prompt_input_exit"), "end")
    assert "has ended" in lesson.hook("SessionStart", source="resume").screen
    assert (
        "neither graded nor recorded" in run(plugin, lesson.call("UserPromptSubmit", prompt="drone"), "prompt").screen
    )
    assert lesson.said() == []
