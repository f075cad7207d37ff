"""Runs every suite on a staged warehouse, as one Great Expectations checkpoint."""

import os
import threading
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from yat.warehouse.checks.suites import Outcome, Suite, all_suites
from yat.warehouse.connection import Connection


def load_great_expectations() -> ModuleType:
    """Only in flows: it takes seconds."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    # The lock of its progress bars is by default a named semaphore, which a run that ends abruptly would leak.
    import_module("tqdm").tqdm.set_lock(threading.RLock())
    return import_module("great_expectations")


def run_checkpoint(connection: Connection, scratch: Path) -> list[Outcome]:
    """One outcome for each expectation. Great Expectations cannot read DuckDB, so the rows go as files in `scratch`."""
    gx = load_great_expectations()
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    staged = context.data_sources.add_pandas("staged")
    frames = {suite.name: connection.execute(suite.rows).df() for suite in all_suites()}
    with TemporaryDirectory(prefix="staging.", dir=scratch) as folder:
        validations = []
        for suite in (suite for suite in all_suites() if len(frames[suite.name])):
            frames[suite.name].to_parquet(path := Path(folder, f"{suite.name}.parquet"))
            rows = staged.add_parquet_asset(suite.name, path=path).add_batch_definition_whole_dataframe("all")
            validation = gx.ValidationDefinition(name=suite.name, data=rows, suite=_defined(gx, context, suite))
            validations.append(context.validation_definitions.add(validation))
        checkpoint = gx.Checkpoint(name="publish", validation_definitions=validations, result_format="COMPLETE")
        results = context.checkpoints.add(checkpoint).run().run_results.values() if validations else ()
    found = {(run.suite_name, one.expectation_config.description): one for run in results for one in run.results}
    return [
        Outcome(suite, one, *_faults(found[suite.name, one.description], frames[suite.name], one.named_by))
        if len(frames[suite.name])
        else Outcome(suite, one)
        for suite in all_suites()
        for one in suite.expectations
    ]


def _defined(gx: Any, context: Any, suite: Suite) -> Any:
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
    from great_expectations.expectations.metadata_types import FailureSeverity

    expectations = [
        ExpectationConfiguration(
            one.type, one.arguments, description=one.description, severity=FailureSeverity(one.severity)
        )
        for one in suite.expectations
    ]
    return context.suites.add(gx.ExpectationSuite(suite.name, [one.to_domain_obj() for one in expectations]))


def _faults(result: Any, frame: Any, named_by: str) -> tuple[list[tuple[str | None, str]], str]:
    if result.success:
        return [], ""
    if not (places := result.result.get("unexpected_index_list")):  # how an error of its own comes back
        errors = (info["exception_message"] for info in result.exception_info.values() if hasattr(info, "keys"))
        return [], str(next(errors, "no reason was given"))
    rows = frame.loc[places, ["env", named_by]].itertuples(index=False)
    return [(env if isinstance(env, str) else None, name) for env, name in rows], ""
