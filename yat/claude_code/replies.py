"""Guards the model's replies in Claude Code: before display where it has the hook for that, and else afterwards."""

from pathlib import Path
from typing import NamedTuple

from yat.claude_code import transcript
from yat.claude_code.held_messages import HeldMessage
from yat.claude_code.opening import open_tutor
from yat.claude_code.saved_lesson import Conversation
from yat.claude_code.tutor import HostedTutor
from yat.home.harness.prompts import harness_text
from yat.rules.guard.key_masking import masked
from yat.rules.guard.violations import Violation

_HELD_BACK = "(yat held back a reply that broke a rule of the lesson.)"
_NAMES_A_KEY = ("reveals-answer", "writes-target")


class Recorded(NamedTuple):
    was_shown: bool  # any of it
    correction: str  # what to tell the model, if it should speak again


def to_display(conversation: Conversation, message_id: str) -> str:
    """The whole of a held message if the guard passes it, and else a line to stand in its place."""
    text, earlier = conversation.held.with_earlier(message_id)
    with open_tutor(conversation) as tutor:
        if not (tutor and (found := tutor.faults_before_display(text, earlier))):
            return text
        conversation.held.note_faults(message_id, found)
    return _HELD_BACK


def catch_up(
    conversation: Conversation,
    tutor: HostedTutor,
    path: Path | None,
    last: str,
    *,
    model: str,
    complete: bool,
    attempt: int,
) -> Recorded:
    """Records all that the model has said since a hook last looked. `last` may not be in the transcript yet.

    A text counts as shown unless hook.sh is known to have kept it off the screen.
    """
    saved, held = tutor.saved, conversation.held.all()
    texts, saved.read_to = transcript.replies_since(path, saved.read_to)
    texts = [text for text in texts if text not in last and text not in saved.last_reply]
    saved.last_reply, saved.holds_replies = last or saved.last_reply, saved.holds_replies or bool(held)
    if saved.holds_replies and not complete:  # a message that is cut in its first line reaches no hook, and no screen
        texts = [text for text in texts if "\n" in text or any(message.holds(text) for message in held)]

    for message in held:
        if message.faults:
            tutor.record_held_back(message.text.strip(), message.faults, attempt)
    shown = "\n\n".join(text for text in [*texts, last] if text and _was_shown(text, held))
    found = tutor.record_reply(shown, model, complete=complete, attempt=attempt) if shown else []
    conversation.held.drop()

    if found:
        return Recorded(True, harness_text("claude-code/correct.md", faults=_listed(found, tutor)))
    missed = held[-1].faults if held else []  # a reply that ended well needs no second try
    again = harness_text("claude-code/held-back.md", faults=_listed(missed, tutor)) if missed else ""
    return Recorded(bool(shown), again)


def _was_shown(text: str, held: list[HeldMessage]) -> bool:
    holders = [message for message in held if message.holds(text)]
    return not holders or any(message.was_shown for message in holders)


def _listed(found: list[Violation], tutor: HostedTutor) -> str:
    """The learner sees this as well, so it must not finish what the reply began."""
    details = (f"- {v.rule}" + f": {v.detail}" * (v.rule not in _NAMES_A_KEY) for v in found)
    return str(masked("\n".join(dict.fromkeys(details)), tutor.hosted.sealed()))
