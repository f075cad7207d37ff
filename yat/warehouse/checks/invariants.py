"""Evaluates the critical expectations in SQL, for a command, which cannot wait for Great Expectations to load."""

from collections.abc import Callable, Iterable
from math import inf

from yat.warehouse.checks.suites import Outcome, Suite
from yat.warehouse.connection import Connection


def _outside(column: str, min_value: float = -inf, max_value: float = inf) -> str:
    return f"{column} NOT BETWEEN '{min_value}'::DOUBLE AND '{max_value}'::DOUBLE"


# The rows that break each type of expectation, by Great Expectations' own names and arguments.
_BREAKS: dict[str, Callable[..., str]] = {
    "expect_column_values_to_be_between": _outside,
    "expect_column_values_to_be_null": lambda column: f"{column} NOTNULL",
    "expect_column_values_to_not_be_null": lambda column: f"{column} ISNULL",
    "expect_column_pair_values_to_be_equal": lambda column_A, column_B: f"{column_A} IS DISTINCT FROM {column_B}",
}


def check_invariants(connection: Connection, suites: Iterable[Suite]) -> list[Outcome]:
    outcomes = []
    for suite in suites:
        if critical := [one for one in suite.expectations if one.severity == "critical"]:
            lists = (f"list((env, {one.named_by})) FILTER ({_BREAKS[one.type](**one.arguments)})" for one in critical)
            (found,) = connection.execute(f"SELECT {', '.join(lists)} FROM ({suite.rows})").fetchall()
            outcomes += [Outcome(suite, one, rows or ()) for one, rows in zip(critical, found, strict=True)]
    return outcomes
