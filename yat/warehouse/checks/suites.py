"""Reads the suites in warehouse/suites/, and puts the outcome of an expectation into words."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from yat.home.paths import bundled
from yat.records.kinds import DataCheck, Frozen, Severity

Part = Literal["sources", "progress"]  # of an env's tables

_NAMED_ROWS = 5
_REBUILD = "Delete warehouse/yat.duckdb in your home and run `yat run nightly`, which rebuilds it."


class Expectation(Frozen):
    """All but the last two fields are Great Expectations' own."""

    description: str
    severity: Severity
    type: str
    arguments: dict[str, Any]
    named_by: str = "name"  # the column
    fix: str = _REBUILD


class Suite(Frozen):
    name: str
    rows: str  # a query, with the columns `env` and `name`
    expectations: tuple[Expectation, ...]
    holds_back: Part | None = None  # None for the whole publish


@dataclass(frozen=True)
class Outcome:
    suite: Suite
    expectation: Expectation
    bad_rows: Sequence[tuple[str | None, str]] = ()  # by env and name
    error: str = ""  # why it could not be evaluated

    @property
    def passed(self) -> bool:
        return not (self.bad_rows or self.error)

    @property
    def is_broken_invariant(self) -> bool:
        return not self.passed and self.expectation.severity == "critical"

    @property
    def detail(self) -> str:
        """Names the rows and what to do. Empty if it passed."""
        expected = self.expectation.description
        if self.error:
            return (
                f"The check that {expected} could not run ({self.error}). See warehouse/suites/{self.suite.name}.toml."
            )
        names = list(dict.fromkeys(name for _, name in self.bad_rows))
        listed = "; ".join(names[:_NAMED_ROWS]) + f"; and {len(names) - _NAMED_ROWS:,} more" * (
            len(names) > _NAMED_ROWS
        )
        return f"Expected that {expected}, but not so for {listed}. {self.expectation.fix}" if names else ""

    def as_record(self) -> DataCheck:
        rule, severity = self.expectation.description, self.expectation.severity
        return DataCheck(suite=self.suite.name, rule=rule, passed=self.passed, severity=severity, detail=self.detail)


@cache
def all_suites() -> tuple[Suite, ...]:
    files = sorted((bundled() / "warehouse" / "suites").glob("*.toml"))
    return tuple(Suite(name=file.stem, **tomllib.loads(file.read_text(encoding="utf-8"))) for file in files)
