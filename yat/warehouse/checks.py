"""Runs a suite of checks from warehouse/suites/: with Great Expectations in a flow, and without it in a command."""

import os
import tomllib
from collections.abc import Callable, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

from yat.errors import YatError
from yat.records.kinds import DataCheck
from yat.warehouse.connection import Connection, sql_file

_EXAMPLES = 3
_REBUILD = "Delete warehouse/yat.duckdb in your home and run `yat run nightly`, which rebuilds it."
_FAILED = "A data check failed, so your data stays as it was. "

Row = dict[str, Any]


class CheckFailedError(YatError):
    """The staged warehouse holds something that a suite refuses."""


def _is_between(row: Row, column: str, min_value: float | None = None, max_value: float | None = None) -> bool:
    value = row[column]
    return value is None or ((min_value is None or value >= min_value) and (max_value is None or value <= max_value))


# Whether a row meets each expectation that the suites use, by Great Expectations' own names and arguments.
_MEETS: dict[str, Callable[..., bool]] = {
    "expect_column_values_to_be_between": _is_between,
    "expect_column_values_to_not_be_null": lambda row, column: row[column] is not None,
    "expect_column_pair_values_to_be_equal": lambda row, column_A, column_B: row[column_A] == row[column_B],
}


def _checks_in(suite: str) -> list[dict[str, Any]]:
    return list(tomllib.loads(sql_file(f"suites/{suite}.toml"))["checks"])


def refusal(connection: Connection, suite: str) -> str | None:
    """What `check` would raise, if anything, without the seconds that Great Expectations takes to load."""
    checks, failures = _checks_in(suite), []
    if any(spec["expectation"] not in _MEETS for spec in checks):
        try:
            check(connection, suite, [])
        except CheckFailedError as error:
            return str(error)
        return None
    for spec in checks:
        result = connection.execute(spec["query"])
        columns = [column[0] for column in result.description]
        rows = (dict(zip(columns, values, strict=True)) for values in result.fetchall())
        if bad := [row["name"] for row in rows if not _MEETS[spec["expectation"]](row, **spec["arguments"])]:
            failures.append(_explain(spec, bad))
    return _FAILED + " ".join(failures) if failures else None


def load_great_expectations() -> ModuleType:
    """Only in flows: it takes seconds."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    return import_module("great_expectations")


def check(connection: Connection, suite: str, log: list[DataCheck]) -> int:
    """Adds each outcome to `log`. Returns how many checks passed, or raises with each one that failed."""
    gx = load_great_expectations()
    from great_expectations.data_context.types.base import ProgressBarsConfig
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    rows = context.data_sources.add_pandas("staged").add_dataframe_asset("rows")
    batches = rows.add_batch_definition_whole_dataframe("all")
    checks, failures = _checks_in(suite), []
    for spec in checks:
        frame = connection.execute(spec["query"]).df()
        expectation = ExpectationConfiguration(type=spec["expectation"], kwargs=spec["arguments"]).to_domain_obj()
        outcome = batches.get_batch({"dataframe": frame}).validate(expectation, result_format="SUMMARY")
        log.append(DataCheck(suite=suite, rule=spec["rule"], passed=bool(outcome.success)))
        if not outcome.success:
            bad_rows = outcome.result.get("partial_unexpected_index_list")
            failures.append(_explain(spec, list(frame.loc[bad_rows, "name"]) if bad_rows else []))
    if failures:
        raise CheckFailedError(_FAILED + " ".join(failures))
    return len(checks)


def _explain(spec: dict[str, Any], bad: Sequence[str]) -> str:
    if not bad:  # an error inside Great Expectations looks like a failure without rows
        return f"The check that {spec['rule']} could not run: see warehouse/suites/."
    names = ", ".join(dict.fromkeys(bad[:_EXAMPLES]))
    return f"Expected that {spec['rule']}, but not so for {names}. {spec.get('fix', _REBUILD)}"
