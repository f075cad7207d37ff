"""Runs every check of `yat lint`, on the harness, the shipped envs, the home and the golden cases."""

from collections.abc import Iterator
from pathlib import Path

from yat.home.harness.graph_schema import schema_path
from yat.home.harness.prompts import harness_folder, own_harness, shipped_harness
from yat.home.paths import Home, bundled
from yat.lint.cases import check_cases
from yat.lint.claude_code import check_plugin
from yat.lint.commands import ShellCommand
from yat.lint.envs import check_home, check_shipped
from yat.lint.problems import UPDATE, Problem
from yat.lint.prompts import check_prompts
from yat.lint.rubrics import check_rubrics
from yat.lint.schema import check_complete, check_schema
from yat.lint.skills import check_skills
from yat.lint.tables import read_table


def find_problems(home: Home, shell: ShellCommand, harness: Path | None = None) -> list[Problem]:
    """Every problem, sorted by file and line. The home need not exist. A named `harness` must be complete in itself."""
    is_own = not harness and own_harness() is not None
    found = [
        *check_harness(harness or harness_folder(), shell, is_own=is_own),
        *check_shipped(bundled() / "envs"),
        *check_home(home),
        *check_cases(home),
    ]
    return sorted(dict.fromkeys(found), key=lambda problem: (problem.file, problem.line))


def check_harness(harness: Path, shell: ShellCommand, *, is_own: bool) -> Iterator[Problem]:
    """What a learner's own harness lacks is taken from yat's, and its graph schema is never read."""
    beneath, schema = shipped_harness() if is_own else None, harness / "memory" / "schema.toml"
    yield from check_skills(harness, shell, beneath)
    yield from check_prompts(harness, shell, beneath)
    yield from check_plugin(harness, beneath)
    yield from check_rubrics(harness, beneath)
    if not is_own:
        table = read_table(schema)
        yield from [table] if isinstance(table, Problem) else (*check_schema(table), *check_complete(table))
    elif schema.is_file() and schema.read_bytes().split() != schema_path().read_bytes().split():
        yield Problem(schema, 1, "warning", f"this differs from yat's graph schema, which is the one in use. {UPDATE}")
