"""Checks the golden cases: those that ship, and the learner's accepted ones."""

from collections.abc import Iterator
from pathlib import Path

from yat.evals.cases.expected_names import unknown_names
from yat.home.harness.eval_cases import Case, OwnCases, case_files
from yat.home.paths import Home
from yat.lint.problems import Problem
from yat.lint.tables import check_shape, read_table
from yat.rules.evals.hard_rules import pattern_faults


def check_cases(home: Home) -> Iterator[Problem]:
    for path in case_files(home).values():
        yield from check_case(path)
    for path in sorted(OwnCases(home).accepted.rglob("*.toml.txt")):
        yield Problem(path, 1, "warning", f"yat does not read this. Rename it to {path.stem}.")


def check_case(path: Path) -> Iterator[Problem]:
    table = read_table(path)
    if isinstance(table, Problem):
        yield table
    elif problems := check_shape(table, Case):
        yield from problems
    else:
        expect = Case.model_validate(table.values).expect
        yield from (table.problem(("expect", key), why) for key, why in unknown_names(expect))
        if expect.guard_blocks and not expect.bad_reply:
            yield table.problem(("expect", "guard_blocks"), "there is no `bad_reply` for the guard to block.")
        elif expect.bad_reply and not any(pattern_faults(expect.bad_reply, expect)):
            yield table.problem(("expect", "bad_reply"), "none of this case's patterns catches its `bad_reply`.")
