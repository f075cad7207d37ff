"""Decides which of Claude Code's tools the tutor may use in a lesson. Whatever is not named here is refused."""

import re
import shlex
from pathlib import Path
from typing import Literal, NamedTuple

from yat.claude_code.saved_lesson import SavedLesson
from yat.home.env.env_file import Env
from yat.home.harness.prompts import harness_text
from yat.home.paths import Home
from yat.model.request import Json
from yat.rules.guard import terminal_rule
from yat.study.project.files import DRIVE, MEETINGS

_READERS = ("Read", "Grep", "Glob")
_HARMLESS = ("Skill", "ToolSearch", "WebFetch", "WebSearch")
_AGENTS = ("page-finder", "yat:page-finder")
# Words and quotations in which a shell expands nothing.
_PLAIN = re.compile(r"""(?:[\w@%+:,./ -]|'[^']*'|"[^"$`\\!]*"|\\')+""")
_NAMES_YAT = re.compile(r"\b(?:yat|claude)\b|YAT_HOME|ontology\.py|interaction-stats\.py")


class Permission(NamedTuple):
    decision: Literal["allow", "ask", "deny"]
    reason: str = ""


def permission_for(tool: str, arguments: Json, cwd: Path, env: Env, saved: SavedLesson) -> Permission | None:
    """Whether to allow, ask about or deny the tool call. None leaves it to the learner's own settings."""
    if tool == "Bash":
        return _on_command(str(arguments.get("command", "")).strip(), env, saved)
    if tool in _READERS:
        named = str(arguments.get("file_path") or arguments.get("path") or "")
        return _on_path((cwd / Path(named).expanduser()).resolve(), env, Home(saved.home))
    if tool.startswith("mcp__"):
        return Permission("ask", "The tutor asks to use this in a yat lesson.")
    if tool in _HARMLESS or (tool in ("Agent", "Task") and arguments.get("subagent_type") in _AGENTS):
        return None
    return Permission("deny", harness_text("claude-code/refusals/tool.md", tool=tool))


def _on_command(command: str, env: Env, saved: SavedLesson) -> Permission:
    scripts = [shlex.split(saved.ontology), shlex.split(saved.stats)]
    if _PLAIN.fullmatch(command) and shlex.split(command)[:2] in scripts:
        return Permission("allow")
    spec = env.spec
    if command not in spec.setup_commands and (_NAMES_YAT.search(command) or str(saved.home) in command):
        return Permission("deny", harness_text("claude-code/refusals/yat.md"))
    if reason := terminal_rule.refusal(spec.terminal_rule, spec.setup_commands, command):
        return Permission("deny", harness_text("claude-code/refusals/command.md", reason=reason))
    return Permission("ask", "The tutor asks to run this in a yat lesson.")


def _on_path(path: Path, env: Env, home: Home) -> Permission | None:
    if any(path.is_relative_to(folder) for folder in (env.folder / DRIVE, env.folder / MEETINGS, home.retros)):
        return None
    if path.is_relative_to(home.root) or home.root.is_relative_to(path):
        return Permission("deny", harness_text("claude-code/refusals/home.md"))
    return None
