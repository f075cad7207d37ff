"""Runs a suite from warehouse/suites/ on a staged warehouse, with Great Expectations."""

import os
import tomllib
from importlib import import_module
from types import ModuleType
from typing import Any

from yat.errors import YatError
from yat.records.kinds import DataCheck
from yat.warehouse.connection import Connection, sql_file

_EXAMPLES = 3
_REBUILD = "Delete warehouse/yat.duckdb in your home and run `yat run nightly`, which rebuilds it."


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
    checks = tomllib.loads(sql_file(f"suites/{suite}.toml"))["checks"]
    failures = []
    for spec in checks:
        frame = connection.execute(spec["query"]).df()
        expectation = ExpectationConfiguration(type=spec["expectation"], kwargs=spec["arguments"]).to_domain_obj()
        outcome = batches.get_batch({"dataframe": frame}).validate(expectation, result_format="SUMMARY")
        log.append(DataCheck(suite=suite, rule=spec["rule"], passed=bool(outcome.success)))
        if not outcome.success:
            failures.append(_explain(spec, outcome.result.get("partial_unexpected_index_list"), frame))
    if failures:
        raise YatError("A data check failed, so the last good warehouse stays. " + " ".join(failures))
    return len(checks)


def _explain(spec: dict[str, Any], bad_rows: list[int] | None, frame: Any) -> str:
    if not bad_rows:  # an error inside Great Expectations looks like a failure without rows
        return f"The check that {spec['rule']} could not run: see warehouse/suites/."
    names = ", ".join(dict.fromkeys(frame.loc[bad_rows[:_EXAMPLES], "name"]))
    return f"Expected that {spec['rule']}, but not so for {names}. {spec.get('fix', _REBUILD)}"
