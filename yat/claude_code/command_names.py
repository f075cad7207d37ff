"""Translates between yat's commands and Claude Code, where `/NAME` is typed as `yat NAME`, and Enter as `yat`."""

import re
from collections.abc import Iterable

from yat.home.harness.skills import descriptions
from yat.tutor.commands.table import NAMES
from yat.tutor.turn.events import Event
from yat.tutor.turn.routing import typed_names

# Claude Code puts these through the same hook as what is typed.
_NOT_TYPED = re.compile(r"\s*<(?:task-notification|system-reminder|channel|[a-z-]+-message)[\s>]")
_PASTE_MARKS = re.compile(r'<pasted_content id="\w+">\n?|\n?</pasted_content id="\w+">')
_COMMAND = re.compile(r"yat(?:\s+/?(\w+)(.*))?", re.DOTALL | re.IGNORECASE)
_SLASHED = re.compile(r"/(yat:)?([\w:-]+)(?:\s+(.*))?", re.DOTALL)
_MENTION = re.compile(r"(?<![^\s(])/([a-z]+)(?![\w/-]|\.\w)")
_KEYS = {
    "Press Enter": "Type `yat`",
    "press Enter": "type `yat`",
    "Enter skips": "`yat` alone skips",
    " So does Ctrl-D.": "",
    "Enter leaves": "`yat` alone leaves",
    " Alt-Enter, or Esc and then Enter, starts a new line, and ↑ brings back what you typed.": "",
}


def is_typed(prompt: str) -> bool:
    return not _NOT_TYPED.match(prompt)


def skill_called(prompt: str, *, bare_too: bool) -> tuple[str, str] | None:
    """The skill that the prompt calls, and the words after its name. In the checkout a skill has no prefix."""
    found = _SLASHED.fullmatch(prompt.strip())
    if found and (found[1] or bare_too) and found[2] in descriptions():
        return found[2], found[3] or ""
    return None


def is_for_yat(prompt: str) -> bool:
    return bool(_COMMAND.fullmatch(_PASTE_MARKS.sub("", prompt).strip()))


def as_message(prompt: str) -> str | None:
    """The prompt as it would be typed in yat's own chat. None for a command that is not yat's."""
    prompt, names = _PASTE_MARKS.sub("", prompt).strip(), {*NAMES, *typed_names()}
    if command := _COMMAND.fullmatch(prompt):  # a mistyped one, or one that is meant for a shell, must not be graded
        return f"/{command[1]}{command[2]}" if command[1] else ""
    slashed = _SLASHED.fullmatch(prompt)
    return None if slashed and slashed[2] not in names else prompt


def shell_hint(message: str) -> str:
    command = _SLASHED.fullmatch(message)
    is_unknown = command and command[3] and command[2].lower() not in {*NAMES, *typed_names()}
    return "If that is one of yat's shell commands, run it in another terminal." * bool(is_unknown)


def on_screen(events: Iterable[Event]) -> str:
    shown = (event for event in events if event.type in ("content", "warning", "error") and event.content.strip())
    return "\n\n".join(_reworded(e.content.rstrip()) if _is_engines(e) else e.content.rstrip() for e in shown)


def _is_engines(event: Event) -> bool:
    """Whether these are the engine's own words. A source, question, hint or key may hold a slash of its own."""
    quotes = event.metadata.get("style") in ("passage", "code", "correct", "miss") or event.metadata.get("ruled")
    return not quotes and event.metadata.keys().isdisjoint(("review", "rung"))


def _reworded(text: str) -> str:
    for key, instead in _KEYS.items():
        text = text.replace(key, instead)
    names = typed_names()
    return _MENTION.sub(lambda found: f"yat {found[1]}" if found[1] in names else found[0], text)
