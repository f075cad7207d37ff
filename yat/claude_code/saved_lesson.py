"""Saves a lesson's passing state between one hook's process and the next. All that must last is in the records."""

import json
import re
import shlex
import shutil
import sys
import time
from datetime import datetime
from pathlib import Path

from pydantic import Field

from yat.claude_code.held_messages import HeldMessages
from yat.claude_code.plugin_folder import lessons_folder
from yat.errors import YatError
from yat.home.harness.prompts import harness_text, shipped_harness
from yat.home.paths import replacing
from yat.records.journal import new_id
from yat.records.redaction import without_api_keys
from yat.study.lesson_state import LessonState

_PARTS, _PART_CHARS = 3, 9500  # hooks.json has a hook for each part, and Claude Code cuts one at 10,000
_OVER = "The yat lesson has ended, so this is neither graded nor recorded. Its `session` skill opens a new one."
_KEPT_SECONDS = 30 * 86_400  # as long as Claude Code keeps a conversation that could be resumed


def _command(script: str) -> str:
    return shlex.join([sys.executable, str(shipped_harness() / "scripts" / script)])


class SavedLesson(LessonState):
    home: Path
    env: str
    last_heard: datetime  # when the learner last typed
    lesson: str = Field(default_factory=new_id)
    ontology: str = Field(default_factory=lambda: _command("ontology.py"))
    stats: str = Field(default_factory=lambda: _command("interaction-stats.py"))

    turn: int = 0
    question: str | None = None  # the record of the one that the learner has in front of them
    said: str | None = None  # the record of the message that the model is replying to
    reply_is_due: bool = False  # the engine has asked the model for one
    awaits_judgement: bool = False
    awaits_yes: bool = False  # to an offer of completion
    unseen: str = ""  # by the model

    # The engine's words that wait for a hook to show them: once a script has run, and once the model has replied.
    after_script: str = ""
    ends_turn: bool = False
    after_reply: str = ""

    read_to: int = 0  # in the transcript
    last_reply: str = ""  # which may reach the transcript later
    holds_replies: bool = False  # this Claude Code has been seen to call `MessageDisplay`


class Conversation:
    """The folder of one of Claude Code's conversations. hook.sh reads it too."""

    def __init__(self, session: str) -> None:
        if not re.fullmatch(r"[\w-]+", session, re.ASCII):
            raise YatError(f"{session!r} is not the id of a conversation in Claude Code.")
        self.folder = lessons_folder() / session
        self._lesson = self.folder / "lesson.json"
        self.held = HeldMessages(self.folder / "held")

    def load(self) -> SavedLesson | None:
        return SavedLesson.model_validate_json(self._lesson.read_bytes()) if self._lesson.is_file() else None

    def save(self, saved: SavedLesson) -> None:
        self._write("lesson.json", saved.model_dump_json())

    def owe_briefing(self, text: str) -> None:
        """Saves the tutor's instructions, which go with each message until dropped: a learner may take one back."""
        self.drop_briefing()
        parts = _in_parts(text)
        for number, part in enumerate(parts, start=1):
            told = harness_text("claude-code/part.md", number=str(number), count=str(len(parts)), text=part)
            self._write(f"brief-{number}", _context(told))

    def drop_briefing(self) -> None:
        for path in (*self.folder.glob("brief-*"), self.folder / "over"):
            path.unlink(missing_ok=True)

    def was_left(self) -> bool:
        """Whether hook.sh has marked the lesson as left. The process that closes it may be killed."""
        return (self.folder / "left").exists()

    def leave(self) -> None:
        self._lesson.unlink(missing_ok=True)
        (self.folder / "left").unlink(missing_ok=True)
        self.drop_briefing()
        self.held.drop()
        shutil.rmtree(self.folder / "claims" / "over", ignore_errors=True)
        self._write("over", _context(harness_text("claude-code/over.md"), systemMessage=_OVER))

    def sweep_others(self) -> None:
        for folder in self.folder.parent.glob("*"):
            if folder != self.folder and folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)

    def _write(self, name: str, text: str) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(self.folder / name) as scratch:
            scratch.write_text(without_api_keys(text), encoding="utf-8")


def erase_screens_of(home: Path) -> None:
    """Blanks the texts that the home's open lessons have saved, which may quote what `yat forget` erases."""
    for path in lessons_folder().glob("*/lesson.json"):
        conversation = Conversation(path.parent.name)
        if (saved := conversation.load()) and saved.home == home:
            conversation.drop_briefing()
            conversation.held.drop()
            texts = dict.fromkeys(("unseen", "after_script", "after_reply", "last_reply"), "")
            conversation.save(saved.model_copy(update={**texts, "retold": None}))


def _context(text: str, **beside: str) -> str:
    """hook.sh puts in the name of the event that it is answering."""
    return json.dumps({"hookSpecificOutput": {"hookEventName": "EVENT", "additionalContext": text}} | beside)


def _in_parts(text: str) -> list[str]:
    """Cuts the text to fit the hooks. Claude Code hands the last part over as a file, if it is too long."""
    parts: list[str] = []
    while len(text) > _PART_CHARS and len(parts) < _PARTS - 1:
        end = max(text.rfind("\n\n", 0, _PART_CHARS), _PART_CHARS * 4 // 5)
        parts.append(text[:end])
        text = text[end:].lstrip()
    return [*parts, text]
