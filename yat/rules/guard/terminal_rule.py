"""The terminal rule: says whether the tutor may ask to run a command, and if not, why."""

from collections.abc import Sequence
from typing import Literal

TerminalRule = Literal["forbidden", "plumbing", "allowed"]
MAX_CHARS = 400  # more would not be read before the yes


def allows_any(rule: TerminalRule, listed: Sequence[str]) -> bool:
    return rule == "allowed" or (rule == "plumbing" and bool(listed))


def refusal(rule: TerminalRule, listed: Sequence[str], command: str) -> str | None:
    """Why the command may not be run, or None. A listed one must match exactly, so nothing can be chained to it."""
    if not allows_any(rule, listed):
        return "Only the learner runs commands in this subject."
    if command in listed:
        return None
    if rule == "plumbing":
        return f"Only these set-up commands may be run, to the letter: {' | '.join(listed)}"
    if not command.isprintable() or "    " in command:
        return "A command is one line of visible characters, so that the learner sees all that would run."
    return None
