"""Runs every check."""

from collections.abc import Iterator
from pathlib import Path

from yat.home.harness import harness_folder
from yat.home.paths import Home, bundled
from yat.lint.commands import ShellCommand
from yat.lint.envs import check_home, check_shipped
from yat.lint.problems import Problem, Text, read
from yat.lint.prompts import check_prompts
from yat.lint.schema import check_complete, check_schema
from yat.lint.skills import check_skills
from yat.lint.tables import parse


def find_problems(home: Home, shell: ShellCommand, harness: Path | None = None) -> list[Problem]:
    """By file and line. The home need not exist."""
    harness = harness or harness_folder()
    found = [
        *check_skills(harness, shell),
        *check_prompts(harness, shell),
        *_check_graph_schema(harness / "memory" / "schema.toml"),
        *check_shipped(bundled() / "envs"),
        *check_home(home),
    ]
    return sorted(dict.fromkeys(found), key=lambda problem: (problem.file, problem.line))


def _check_graph_schema(path: Path) -> Iterator[Problem]:
    text = read(path)
    table = parse(text) if isinstance(text, Text) else text
    yield from [table] if isinstance(table, Problem) else (*check_schema(table), *check_complete(table))
