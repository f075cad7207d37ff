"""Reads the model's messages that hook.sh holds off the screen until the guard has read each one whole.

Each has a folder. hook.sh writes the input of every `MessageDisplay` call there, as `N.piece`, and last of all
whether the check ran, as `outcome`. These calls run beside one another and beside `Stop`, so a reader must wait.
"""

import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from yat.errors import YatError
from yat.home.paths import replacing
from yat.rules.guard.violations import Violation

_PIECE_PATIENCE = 5  # seconds
_CHECK_PATIENCE = 25  # a little more than hook.sh gives the check
_FAULTS = TypeAdapter(list[Violation])


class _Piece(BaseModel):
    index: int
    final: bool
    delta: str


@dataclass(frozen=True)
class HeldMessage:
    id: str
    began: int
    text: str  # as much as has come
    has_ended: bool
    is_whole: bool
    is_settled: bool  # hook.sh has given its last answer
    was_shown: bool
    faults: list[Violation]

    def holds(self, text: str) -> bool:
        """Whether this text of the transcript is from here. No hook gets the last line of a message that was cut."""
        text, own = "".join(text.split()), "".join(self.text.split())  # a message's blocks are joined in several ways
        return text in own or bool(own and not self.has_ended and text.startswith(own))


class HeldMessages:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def with_earlier(self, message_id: str) -> tuple[str, str]:
        """The text of a message whose final piece has come, and what the turn has shown before it."""

        def is_ready(messages: list[HeldMessage]) -> bool:
            return any(message.id == message_id and message.is_whole for message in messages)

        if not is_ready(messages := self._once(is_ready, _PIECE_PATIENCE)):
            raise YatError("A part of the model's reply never reached yat.")
        ids = [message.id for message in messages]
        before = ids[: ids.index(message_id)]
        settled = self._once(lambda now: _are_checked([one for one in now if one.id in before]), _CHECK_PATIENCE)
        earlier = (one.text for one in settled if one.id in before and one.was_shown)
        return messages[len(before)].text, "\n\n".join(earlier)

    def note_faults(self, message_id: str, faults: list[Violation]) -> None:
        with replacing(self._folder / message_id / "faults") as scratch:
            scratch.write_bytes(_FAULTS.dump_json(faults))

    def wait_for_checks(self, *, is_reply_complete: bool) -> None:
        """Call it without the lesson's lock, which a check needs. A complete reply's final piece is sure to come."""

        def is_ready(messages: list[HeldMessage]) -> bool:
            return _are_checked(messages) and not (is_reply_complete and messages and not messages[-1].is_settled)

        self._once(is_ready, _CHECK_PATIENCE)

    def all(self) -> list[HeldMessage]:
        """Oldest first. There are none with a Claude Code that lacks the hook."""
        return sorted(filter(None, map(_read, self._folder.glob("*"))), key=lambda message: message.began)

    def drop(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _once(self, is_ready: Callable[[list[HeldMessage]], bool], patience: float) -> list[HeldMessage]:
        deadline = time.monotonic() + patience
        while not is_ready(messages := self.all()) and time.monotonic() < deadline:
            time.sleep(0.02)
        return messages


def _are_checked(messages: list[HeldMessage]) -> bool:
    return all(message.is_settled for message in messages if message.has_ended)


def _read(folder: Path) -> HeldMessage | None:
    # First, since all else is in place by the time that this is.
    outcome = (folder / "outcome").read_text(encoding="utf-8") if (folder / "outcome").exists() else ""
    paths, faults = list(folder.glob("*.piece")), folder / "faults"
    pieces = sorted((_Piece.model_validate_json(path.read_bytes()) for path in paths), key=lambda piece: piece.index)
    if not pieces:
        return None
    return HeldMessage(
        id=folder.name,
        began=min(path.stat().st_mtime_ns for path in paths),
        text="".join(piece.delta for piece in pieces),
        has_ended=pieces[-1].final,
        is_whole=pieces[-1].final and len(pieces) == pieces[-1].index + 1,
        is_settled=bool(outcome),
        was_shown=outcome.strip() == "checked" and not faults.exists(),
        faults=_FAULTS.validate_json(faults.read_bytes()) if faults.exists() else [],
    )
