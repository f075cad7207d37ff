"""The chat on a pseudo-terminal, read as a screen."""

import os
import time

import pexpect
import pyte
import pytest

from tests.support.books import NOTES
from tests.support.learner import YAT
from tests.support.model_server import Fails, refuses, says, uses
from tests.support.readers import visits

UP, ALT_ENTER, CTRL_C, CTRL_D = "\x1b[A", "\x1b\r", "\x03", "\x04"


class Terminal:
    def __init__(self, *arguments, rows=80):
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "COLUMNS": "100", "LINES": str(rows)}
        self.child = pexpect.spawn(YAT, list(map(str, arguments)), env=environment, dimensions=(rows, 100))
        self.screen = pyte.Screen(100, rows)
        self._stream = pyte.ByteStream(self.screen)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def sees(self, text, *, at_prompt=False):
        deadline = time.monotonic() + 60
        while text not in self.text or (at_prompt and not self.text.endswith("\n>")):
            assert time.monotonic() < deadline, self.text
            try:
                self._stream.feed(self.child.read_nonblocking(65536, timeout=0.2))
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                pytest.fail(self.text)
        return self

    def types(self, keys):
        self.child.send(keys)
        return self

    def exits(self):
        assert b"Traceback" not in self.child.read()
        return self.child.wait()


def said(learner):
    return [record["data"]["text"] for record in learner.records("learner_said")]


def test_enter_covers_the_passage_before_the_question(reader):
    terminal = Terminal("chat").sees("Enter covers")
    assert "A drone is a male bee" in terminal.text and "_____" not in terminal.text
    terminal.types("\r").sees("A _____ is a male bee", at_prompt=True)
    assert "drone" not in terminal.text
    terminal.types("drone\r").sees("Correct", at_prompt=True).types(CTRL_D).sees("Lesson saved: 1 correct")
    assert terminal.exits() == 0


def test_a_passage_taller_than_the_terminal_is_paged_and_then_covered_too(learner):
    learner.add_notes(NOTES.replace("male bee", "male bee" + ", and so on" * 50, 1))
    terminal = Terminal("chat", rows=8).sees("Enter: more")
    assert "A drone is a male bee" in terminal.text
    assert "drone" not in terminal.types("q").sees("\n>", at_prompt=True).text
    assert terminal.types(CTRL_D).exits() == 0


def test_a_stretch_is_paged_and_then_covered_for_its_questions(learner):
    learner.add_notes(NOTES.replace("## Foraging", visits(1, 20) + "\n\n## Foraging"))
    terminal = Terminal("read").sees("what do you expect", at_prompt=True).types("bees\r").sees("Enter: more")
    assert "male bee" in terminal.text and "visit 20" not in terminal.text
    terminal.types("\r").sees("Enter covers the text")
    assert "visit 20" in terminal.text and "male bee" not in terminal.text
    terminal.types("b").sees("male bee").types("q").sees("A _____ is a male bee", at_prompt=True)
    assert "drone" not in terminal.text and terminal.types(CTRL_D).exits() == 0


def test_typing_straight_away_covers_the_passage_and_keeps_every_key(reader):
    terminal = Terminal("chat").sees("Enter covers").types("/today\r").sees("> /today", at_prompt=True)
    assert "A drone is a male bee" not in terminal.text
    assert terminal.types("/quit\r").exits() == 0
    assert said(reader) == ["/today", "/quit"]


def test_a_message_may_have_lines_and_ctrl_c_keeps_a_draft_for_the_next_lesson(reader):
    terminal = Terminal("chat").sees("Enter covers").types(" ").sees("_____", at_prompt=True)
    terminal.types(f"why{ALT_ENTER}bees?\r").sees("With no model", at_prompt=True)
    terminal.types("half a thought").sees("half a thought").types(CTRL_C).sees("not lost", at_prompt=True)
    assert terminal.types(CTRL_C).exits() == 0
    assert said(reader) == ["why\nbees?", "half a thought"] and reader.verdicts() == []
    later = (
        Terminal("chat")
        .sees("Enter covers")
        .types("\r")
        .sees("_____", at_prompt=True)
        .types(UP)
        .sees("> half a thought")
    )
    assert later.types("\x15" + CTRL_D).exits() == 0


def test_a_reply_is_markdown_and_ctrl_c_stops_only_the_reply(reader, model):
    model.script = [
        says("Think of **males** in vector<int>\x1b[2J&#27;[2J."),
        says("Take ants."),
        says("Slowly now. And", ending="hang"),
    ]
    terminal = (
        Terminal("chat").sees("Enter covers").types("why?\r").sees("Think of males in vector<int>", at_prompt=True)
    )
    assert "Today's plan" in terminal.text
    terminal.types("/show\r").sees("Now try yours", at_prompt=True)
    terminal.types("/show\r").sees("what will you remember", at_prompt=True)  # a reply streams once no key is open
    terminal.types("and then?\r").sees("Slowly now").types(CTRL_C).sees(
        "Stopped. Your message is saved", at_prompt=True
    )
    terminal.types("/retry\r").sees("What makes you say so?", at_prompt=True)
    assert terminal.types(CTRL_D).exits() == 0
    calls = [record["data"] for record in reader.records("model_called")]
    assert [call["status"] for call in calls if call["purpose"] == "chat"] == ["ok", "ok", "interrupted", "ok"]


def test_start_offers_a_model_once_and_never_saves_the_key(reader, model, monkeypatch):
    for name in ("YAT_PROVIDER", "ANTHROPIC_API_KEY"):
        monkeypatch.delenv(name)
    terminal = Terminal("start").sees("Choose 1 to 7").types("2\r").sees("Your API key").types("typed-secret\r")
    terminal.sees("The model's name").types("\r").sees("no keyring")
    terminal.sees("Enter covers").types("why?\r").sees("What makes you say so?", at_prompt=True)
    assert "typed-secret" not in terminal.text and terminal.types(CTRL_D).exits() == 0
    assert reader.home.config.read_text() == 'provider = "anthropic"\nmodel = "claude-sonnet-5-6"\n'
    again = Terminal("start").sees("ANTHROPIC_API_KEY is not set").sees("Enter covers")
    assert "Choose" not in again.text and again.types(CTRL_D).exits() == 0


def test_set_up_asks_for_a_workspace_and_saves_nothing_until_a_call_works(learner, model, monkeypatch):
    monkeypatch.delenv("YAT_PROVIDER")
    model.endpoints["/v1/models"] = {"data": [{"id": "claude-opus-5-6"}, {"id": "claude-sonnet-5-6"}]}
    model.script = [refuses(400, "anthropic-workspace-id is required"), refuses(400, "Your credit balance is too low")]
    terminal = Terminal("model", "setup").sees("Choose 1 to 7").types("claude\r").sees("Which model").types("1\r")
    terminal.sees("workspace's id").types("wrkspc_1\r").sees("Try again?")
    assert not learner.home.config.exists()
    assert terminal.types("\r").sees("Which model? [claude-opus-5-6]").types("\r").sees("Saved in").exits() == 0
    assert 'workspace_id = "wrkspc_1"' in learner.home.config.read_text()
    assert model.headers[-1]["anthropic-workspace-id"] == "wrkspc_1"


def test_ctrl_c_ends_the_wait_before_a_retry(reader, model):
    model.script = [Fails(529, retry_after_ms=59_000)]
    terminal = Terminal("chat").sees("Enter covers").types("why?\r")
    while not model.requests:
        assert terminal.child.isalive()
        time.sleep(0.05)
    terminal.types(CTRL_C).sees("Stopped. Your message is saved", at_prompt=True)
    assert terminal.types(CTRL_D).exits() == 0 and len(model.requests) == 1


def test_a_yes_that_was_typed_ahead_runs_no_command(learner, model):
    learner.edit_env('title = "Bees"\nterminal_rule = "allowed"')
    model.script = [uses("run_command", command="touch made", risk="changes"), says("Very well.")]
    terminal = Terminal("chat").sees("no source yet", at_prompt=True).types("Can you help?\ryes\r")
    terminal.sees("Run it?", at_prompt=True).types("no\r").sees("Very well.")
    assert said(learner) == ["Can you help?", "no"] and not (learner.home.envs / "bees" / "made").exists()
