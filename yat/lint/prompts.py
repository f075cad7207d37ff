"""Checks the prompts against the code that fills them in. The code is read, so there is no list to keep in step."""

import ast
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from string import Template
from typing import get_args

from yat.lint.commands import ShellCommand, check_mentions
from yat.lint.problems import UPDATE, Problem, Text, read, suggestion
from yat.rules.guard.model_steps import FAULTS
from yat.tutor.capabilities.catalogue import built_in_tools
from yat.tutor.turn.prompt import Situation

_TEMPLATED = ("system-prompt", "guardrails", "tool-guidance", "agents", "plugins", "claude-code")
_PACKAGE = Path(__file__).parents[1]


def check_prompts(harness: Path, shell: ShellCommand, beneath: Path | None = None) -> Iterator[Problem]:
    """`beneath` is the harness that fills this one's gaps."""
    filled = _filled_in()
    needed = {file for file in filled if "*" not in file}
    needed |= {f"tool-guidance/{name}.md" for name in built_in_tools()}
    needed |= {f"system-prompt/malformed/{fault}.md" for fault in FAULTS}
    needed |= {f"system-prompt/situations/{name}.md" for name in get_args(Situation)}
    present = {path.relative_to(harness).as_posix() for name in _TEMPLATED for path in (harness / name).rglob("*.md")}
    for file in sorted(needed | present):
        if file not in present and beneath and (beneath / file).is_file():
            yield Problem(harness / file, 1, "warning", f"this file is missing, so yat's own is used. {UPDATE}")
            continue
        if beneath and file.startswith("system-prompt/") and not (beneath / file).is_file():  # an earlier yat's
            yield Problem(harness / file, 1, "warning", "yat does not read this file, so you can delete it.")
            continue
        text = read(harness / file)
        if isinstance(text, Problem):
            yield text
            continue
        shared = (names for pattern, names in filled.items() if fnmatchcase(file, pattern))
        # What a whole folder is offered, one of its files may have no use for.
        offered = filled[file] if file in filled else next(shared, set())
        for problem in _check_placeholders(text, offered, must_use=file in filled):
            yield problem._replace(message=f"{problem.message} {UPDATE}") if beneath else problem
        yield from check_mentions(text, shell)


def _check_placeholders(text: Text, offered: set[str], *, must_use: bool) -> Iterator[Problem]:
    for found in Template.pattern.finditer(text.content):
        name, line = found["named"] or found["braced"], text.line_at(found.start())
        if found["invalid"] is not None:
            yield text.problem(line, "a lone `$` cannot be filled in. Write `$$` for a dollar sign.")
        elif name and name not in offered:
            known = [f"${other}" for other in offered]
            yield text.problem(line, f"nothing fills in `${name}`.{suggestion(f'${name}', known)}")
    for name in sorted(offered - set(Template(text.content).get_identifiers())) if must_use else ():
        yield text.problem(1, f"`${name}` is missing, so the model would never see it.")


@cache
def _filled_in() -> dict[str, set[str]]:
    """The names that yat passes for each file. A file whose name is computed is given as a pattern."""
    filled: dict[str, set[str]] = {}
    agents = []
    for function, call in _calls("harness_text", "structured"):
        if function == "harness_text" and call.args and (file := _pattern(call.args[0])):
            names = {keyword.arg for keyword in call.keywords if keyword.arg}
            filled[file] = filled.get(file, names) & names
        elif function == "structured" and call.args[1:] and (purpose := _pattern(call.args[1])):
            agents.append(f"agents/{purpose}.md")
    return {file: filled.get("agents/*.md", set()) for file in agents} | filled


def _calls(*functions: str) -> Iterator[tuple[str, ast.Call]]:
    for path in sorted(_PACKAGE.rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        if any(f"{function}(" in source for function in functions):
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in functions:
                    yield node.func.id, node


def _pattern(node: ast.expr) -> str:
    if isinstance(node, ast.JoinedStr):
        return "".join(_pattern(part) or "*" for part in node.values)
    return str(node.value) if isinstance(node, ast.Constant) else ""
