"""hook.sh, which Claude Code runs in every conversation."""

import shlex
import sys

import pytest

from tests.support.claude_hooks import run_script, set_python, wait_until


def test_other_work_starts_no_python_and_writes_nothing(host, plugin):
    set_python(plugin, "exit 1")
    calls = [
        ("start", host.call("SessionStart", source="startup")),
        ("prompt", host.call("UserPromptSubmit", prompt='what is "prompt":"/yat:session"?')),
        ("prompt", host.call("UserPromptSubmit", prompt="/memory")),
        ("tool", host.call("PreToolUse", tool_name="Bash", tool_input={"command": "yat lint"})),
        ("tool", host.call("PreToolUse", tool_name="Skill", tool_input={"skill": "other:read"})),
        ("display", host.call("MessageDisplay", message_id="m1", index=0, final=True, delta="Done.")),
        ("end", host.call("SessionEnd", reason="clear")),
        ("stop", host.call("Stop", last_assistant_message="Done.")),
        ("prompt", host.call("UserPromptSubmit", prompt="/yat:session", session_id="../up")),
    ]
    assert [run_script(plugin, call, event) for event, call in calls] == [{}] * len(calls)
    assert not host.config.exists()


def test_a_yat_that_cannot_run_is_named_and_blocks_nothing(host, plugin):
    set_python(plugin, "exit 1")
    failed = run_script(plugin, host.call("UserPromptSubmit", prompt="/yat:session"), "prompt")
    assert failed.calls_model and "yat install" in failed.screen


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
def test_a_lesson_opens_in_the_installed_home_and_briefs_the_model_once(host, plugin, separators):
    call = host.call("UserPromptSubmit", prompt="/yat:session", prompt_id="p1")
    assert "Which term" in run_script(plugin, call, "prompt", separators=separators).screen
    first, second = (run_script(plugin, call, "brief", "1", separators=separators) for _ in range(2))
    assert first["hookSpecificOutput"]["hookEventName"] == "UserPromptSubmit"
    assert "Never write the learner's target" in first.context and second == {}


def test_two_copies_of_the_hooks_record_a_message_once_and_as_it_was_typed(lesson, plugin):
    words = "why `ls` and $(ls), \\n \"é\" 'it' %s\nsay so?"
    call = lesson.call("UserPromptSubmit", prompt=words, prompt_id="p2")
    assert run_script(plugin, call, "prompt") and not run_script(plugin, call, "prompt")
    assert lesson.said() == [words]


def test_the_model_is_told_once_that_the_lesson_is_over(lesson, plugin):
    lesson.type("yat quit")
    call = lesson.call("UserPromptSubmit", prompt="fix my tests")
    assert "lesson is over" in run_script(plugin, call, "prompt").context
    assert run_script(plugin, call, "prompt") == {}


def test_leaving_ends_the_lesson_even_if_python_was_not_waited_for(lesson, plugin):
    set_python(plugin, "exit 1")
    run_script(plugin, lesson.call("SessionEnd", reason="prompt_input_exit"), "end")
    assert "has ended" in lesson.hook("SessionStart", source="resume").screen
    assert (
        "neither graded nor recorded"
        in run_script(plugin, lesson.call("UserPromptSubmit", prompt="drone"), "prompt").screen
    )
    assert lesson.said() == []


@pytest.fixture
def go_on(lesson, plugin):
    """Python waits until this file is made."""
    signal = lesson.learner.folder / "go-on"
    wait = f"until [ -e {shlex.quote(str(signal))} ]; do sleep 0.05; done"
    set_python(plugin, f'{wait}; exec {shlex.quote(sys.executable)} "$@"')
    yield signal
    signal.touch()


def test_the_end_of_a_session_does_not_wait_for_python_and_loses_nothing(lesson, plugin, go_on):
    lesson.type("I don't know")
    lesson.write_reply("Think of")
    assert run_script(plugin, lesson.call("SessionEnd", reason="prompt_input_exit"), "end") == {}
    assert not lesson.learner.records("lesson_closed")
    go_on.touch()
    wait_until(lambda: not (lesson.state / "ending").exists())
    assert lesson.learner.records("lesson_closed") and [one["text"] for one in lesson.replies()] == ["Think of"]


def test_a_conversation_that_is_resumed_at_once_keeps_its_new_lesson(lesson, plugin, go_on):
    run_script(plugin, lesson.call("SessionEnd", reason="prompt_input_exit"), "end")
    go_on.touch()
    run_script(plugin, lesson.call("UserPromptSubmit", prompt="/yat:session"), "prompt")
    assert not (lesson.state / "ending").exists() and "Correct" in lesson.type("drone").screen


def test_a_reply_is_recorded_on_resuming_if_the_end_of_the_session_failed(lesson, plugin):
    lesson.type("I don't know")
    lesson.write_reply("Think of")
    set_python(plugin, "exit 1")
    run_script(plugin, lesson.call("SessionEnd", reason="prompt_input_exit"), "end")
    lesson.hook("SessionStart", source="resume")
    assert [reply["text"] for reply in lesson.replies()] == ["Think of"]
