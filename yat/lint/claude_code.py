"""Checks the parts that make the harness a plugin of Claude Code, and the pages on its integrations."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from yat.claude_code.plugin_folder import MANIFEST, NAME
from yat.home.harness.prompts import shipped_harness
from yat.home.harness.skills import BadManifest, split_manifest
from yat.lint.problems import UPDATE, Problem, Text, read

_HOOKS = "hooks/hooks.json"
_CODE = (MANIFEST, _HOOKS, "hooks/display.json", "hooks/hook.sh", "scripts/ontology.py", "scripts/interaction-stats.py")
_EVENTS = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion", "PreToolUse", "PostToolUse", "Stop", "SessionEnd")
_IN_PLUGIN = re.compile(r"\$\{CLAUDE_PLUGIN_ROOT\}/([\w./-]+)")


def check_plugin(harness: Path, beneath: Path | None = None) -> Iterator[Problem]:
    """`beneath` is the harness that fills this one's gaps."""
    yield from _check_integrations(harness, beneath)
    if beneath:
        yield from _check_unused_copies(harness)
        agents = json.loads((beneath / MANIFEST).read_bytes())["agents"]
        yield from (problem for name in agents if (harness / name).exists() for problem in _check_agent(harness / name))
        return
    for name in _CODE:
        text = read(harness / name)
        if isinstance(text, Problem):
            yield text
        elif name in (MANIFEST, _HOOKS):
            table = _parsed(text)
            check = _check_manifest if name == MANIFEST else _check_hooks
            yield from [table] if isinstance(table, Problem) else check(text, table, harness)


def _parsed(text: Text) -> dict[str, Any] | Problem:
    try:
        table = json.loads(text.content)
    except json.JSONDecodeError as error:
        return text.problem(error.lineno, f"this is not valid JSON: {error.msg}.")
    return table if isinstance(table, dict) else text.problem(1, "this should be a JSON object.")


def _line_of(text: Text, words: str) -> int:
    return text.line_at(max(0, text.content.find(words)))


def _check_manifest(text: Text, table: dict[str, Any], harness: Path) -> Iterator[Problem]:
    if table.get("name") != NAME:
        yield text.problem(_line_of(text, '"name"'), f"the name must be `{NAME}`, by which the hooks know its skills.")
    agents = table.get("agents")
    if not isinstance(agents, list):
        yield text.problem(1, "`agents` must be a list, or Claude Code offers the engine's prompts as agents too.")
        agents = []
    for name in map(str, agents):
        if (harness / name).is_file():
            yield from _check_agent(harness / name)
        else:
            yield text.problem(_line_of(text, name), f"it names the agent `{name}`, and there is no such file.")


def _check_agent(path: Path) -> Iterator[Problem]:
    text = read(path)
    if isinstance(text, Problem):
        return  # named with the prompts
    try:
        front = split_manifest(text.content, path)[0]
    except BadManifest as error:
        yield text.problem(error.line, error.cause)
        return
    if front.get("name") != path.stem or not front.get("description"):
        yield text.problem(2, f"an agent of Claude Code needs `name: {path.stem}` and a `description`.")


def _check_hooks(text: Text, table: dict[str, Any], harness: Path) -> Iterator[Problem]:
    hooks = table["hooks"] if isinstance(table.get("hooks"), dict) else {}
    for event in _EVENTS:
        if "hooks/hook.sh" not in json.dumps(hooks.get(event)):
            yield text.problem(1, f"`{event}` does not run hooks/hook.sh, which a lesson needs.")
    for found in _IN_PLUGIN.finditer(text.content):
        if not (harness / found[1]).is_file():
            yield text.problem(text.line_at(found.start()), f"it runs `{found[1]}`, and there is no such file.")


def _check_unused_copies(harness: Path) -> Iterator[Problem]:
    for name in _CODE:
        own = harness / name
        if own.is_file() and own.read_bytes().split() != (shipped_harness() / name).read_bytes().split():
            yield Problem(own, 1, "warning", f"this differs from yat's, which is the one in use. {UPDATE}")


def _check_integrations(harness: Path, beneath: Path | None) -> Iterator[Problem]:
    for page in sorted(harness.glob("plugins/[!.]*.md")):
        guidance = f"tool-guidance/{page.name}"
        if not any((layer / guidance).is_file() for layer in filter(None, [harness, beneath])):
            yield Problem(page, 1, "error", f"this integration has no `{guidance}`, which says how to use it.")
