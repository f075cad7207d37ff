"""The real Claude Code, with a wiped environment, a scratch HOME and a scripted model on loopback."""

import json
import os
import pty
import select
import subprocess
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tests.support.model_server import ModelServer, Streams, says

CHECKOUT = Path(__file__).parents[2]
BIN = CHECKOUT / ".peers" / "claude" / "node_modules" / ".bin"
_PATIENCE = 600  # seconds; a flow starts a Prefect server, which is slow on a busy machine
_IDS = count()


def calls(tool, /, **arguments):
    return Streams([{"type": "tool_use", "id": f"toolu_{next(_IDS)}", "name": tool, "input": arguments}], "tool_use")


def text_in(value):
    """All the text of a request, or of a part of one."""
    if isinstance(value, dict):
        return text_in([value.get(name) for name in ("system", "messages", "content", "text")])
    return "\n".join(filter(None, map(text_in, value))) if isinstance(value, list) else value or ""


class ScriptedModel(ModelServer):
    """A step may be a function of the request. Claude Code's side calls, which carry no tools, go to `aside`."""

    def __init__(self):
        super().__init__()
        self.asides, self.aside = [], lambda request: says("PASS")

    def answer(self, request):
        if not request.get("tools"):
            self.asides.append(request)
            return self.aside(request)
        step = super().answer(request)
        return step(request) if callable(step) else step


@dataclass
class Exchange:
    """One `claude -p`."""

    events: list
    requests: list

    @property
    def told(self):
        """What the model had in front of it at its last call."""
        return text_in(self.requests[-1])

    @property
    def shown(self):
        """What the learner sees, apart from the model's replies."""
        return "\n".join(str(event.get("content", "")) for event in self.events if event["type"] == "system")

    @property
    def replies(self):
        """The model's replies, as they are displayed."""
        return [text_in(event["message"]) for event in self.events if event["type"] == "assistant"]


class Claude:
    def __init__(self, folder, model):
        assert (BIN / "claude").exists(), "Run `make test-peers`, which installs Claude Code."
        self.model, self.home, self.cwd = model, folder / "user", folder / "work"
        self.home.mkdir()
        self.cwd.mkdir()
        self.environment = {
            "PATH": f"{BIN}:{os.defpath}",
            "HOME": str(self.home),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": model.url,
            "YAT_NOW": os.environ["YAT_NOW"],
        }
        self._session = None

    def run(self, *command, stdin=""):
        """Any program, in Claude Code's environment."""
        return subprocess.run(
            list(map(str, command)),
            input=stdin,
            cwd=self.cwd,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=_PATIENCE,
            check=False,
        )

    def ok(self, *command, **options):
        done = self.run(*command, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def type(self, message, *steps, options=()):
        """The next message of one conversation. `steps` are the model's."""
        self.model.script, before = list(steps), len(self.model.requests)
        resumed = ["--resume", self._session] if self._session else []
        output = self.ok(
            "claude", "-p", "--output-format", "stream-json", "--verbose", *resumed, *options, stdin=message
        )
        events = [json.loads(line) for line in output.splitlines()]
        self._session = events[-1]["session_id"]
        assert not self.model.script, f"the model was called too few times: {output}"
        return Exchange(events, self.model.requests[before:])


class Terminal:
    """The interactive Claude Code. `written` is all that it has ever sent to the screen."""

    def __init__(self, claude):
        trusted = {str(claude.cwd): {"hasTrustDialogAccepted": True}}
        settled = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["dummy"]}}
        config = claude.home / ".claude.json"
        config.write_text(json.dumps(json.loads(config.read_text()) | settled | {"projects": trusted}))
        self.written, (self._screen, own) = b"", pty.openpty()
        environment = claude.environment | {"TERM": "xterm-256color"}
        self._program = subprocess.Popen(
            ["claude", "/yat:session"], stdin=own, stdout=own, stderr=own, cwd=claude.cwd, env=environment
        )
        os.close(own)

    def wait_for(self, word):
        deadline, start = time.monotonic() + _PATIENCE, len(self.written)
        while word.encode() not in self.written[start:]:
            assert select.select([self._screen], [], [], max(0, deadline - time.monotonic()))[0], self.written
            self.written += os.read(self._screen, 65536)

    def type(self, message):
        os.write(self._screen, message.encode())
        self.wait_for(message.split()[-1])  # or Enter would be taken as part of a paste
        os.write(self._screen, b"\r")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._program.kill()
        self._program.wait()
        os.close(self._screen)
