"""Stands where Claude Code would: it gives the hooks their JSON, and runs the two scripts."""

import json
import os
import shlex
import subprocess
import time

from yat.cli.chat import harness_scripts

SESSION = "0d5e-41c2"


class Answer(dict):
    """A hook's output."""

    @property
    def screen(self):
        return self.get("systemMessage") or self.get("stopReason", "")

    @property
    def context(self):
        return self.get("hookSpecificOutput", {}).get("additionalContext", "")

    @property
    def decision(self):
        return self.get("hookSpecificOutput", {}).get("permissionDecision")

    @property
    def displayed(self):
        return self.get("hookSpecificOutput", {}).get("displayContent")

    @property
    def calls_model(self):
        return self.get("continue", True)


def run_script(plugin, call, *arguments, separators=(",", ":")):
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


def set_python(plugin, commands, patience=20):
    """Has hook.sh run these shell commands in Python's place."""
    python = plugin / "python"
    python.write_text(f"#!/bin/sh\n{commands}\n")
    python.chmod(0o755)
    with (plugin / "hooks" / "installed.sh").open("a") as file:
        file.write(f"python={shlex.quote(str(python))}\npatience={patience}\n")


def wait_until(is_so):
    deadline = time.monotonic() + 120
    while not is_so():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


class Host:
    def __init__(self, learner, monkeypatch):
        self.learner, self.config = learner, learner.folder / "claude"
        self.state = self.config / "yat" / "lessons" / SESSION
        self.transcript = learner.write("transcript.jsonl", "")
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(self.config))
        monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", str(learner.folder / "plugin"))
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", SESSION)

    def call(self, event, **fields):
        places = {"transcript_path": str(self.transcript), "cwd": str(self.learner.folder / "work")}
        return {"session_id": SESSION, **places, "hook_event_name": event} | fields

    def hook(self, event, **fields):
        return Answer(self.learner.ok("hook", stdin=json.dumps(self.call(event, **fields))).json)

    def type(self, *prompts):
        """Returns the answer to the last."""
        return [self.hook("UserPromptSubmit", prompt=prompt) for prompt in prompts][-1]

    def write_reply(self, text, **fields):
        entry = {"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}} | fields
        with self.transcript.open("a") as file:
            file.write(json.dumps(entry) + "\n")

    def reply(self, text, **fields):
        self.write_reply(text)
        return self.hook("Stop", last_assistant_message=text, **fields)

    def tool(self, name, /, **arguments):
        return self.hook("PreToolUse", tool_name=name, tool_input=arguments)

    def briefing(self):
        """The parts that wait for hook.sh."""
        return [Answer(json.loads(path.read_text())).context for path in sorted(self.state.glob("brief-*"))]

    def ontology(self, *arguments):
        return self.learner.run(*arguments, program=harness_scripts.ontology)

    def stats(self, *arguments):
        return self.learner.run(*arguments, program=harness_scripts.interaction_stats)

    def said(self):
        return [record["data"]["text"] for record in self.learner.records("learner_said")]

    def replies(self):
        return [record["data"] for record in self.learner.records("tutor_said") if record["data"]["model"]]
