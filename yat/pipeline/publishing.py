"""The end of every run: loads the new records into a staged warehouse, checks it, and publishes it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from yat.pipeline.run_ledger import Run, RunReport
from yat.text.tokens import counted
from yat.warehouse.checks.checkpoint import run_checkpoint
from yat.warehouse.checks.holding_back import hold_back
from yat.warehouse.checks.since_last_run import compare_with_last_run
from yat.warehouse.checks.suites import Outcome
from yat.warehouse.connection import Connection, Warehouse
from yat.warehouse.load.records import load_appended, load_unchecked
from yat.warehouse.publish import WorkingCopy, publishing

UNDER_CHECKS = "  "  # sets a quality warning in, below the line on the checks
_NAMED_LINES = 5
_RECORDS = "SELECT count(*) FROM records"


@contextmanager
def publishing_run(run: Run, working_copy: WorkingCopy | None) -> Iterator[Connection]:
    """Yields the staged warehouse. The run's end goes in last, so that one publish is enough."""
    with publishing(run.home, run.clock, working_copy) as staged:
        yield staged
        run.record_end()
        folder, _, file = run.journal.file.partition("/")
        load_appended(staged, run.home, only=file, first_folder=folder)
    run.report.published = True


def load_new_records(run: Run, staged: Connection) -> RunReport:
    with Warehouse(run.home.warehouse).read() as published:
        before = _count(published, _RECORDS) if published else 0
    load_unchecked(staged, run.home)
    bad = staged.execute("SELECT file, line, reason FROM quarantine ORDER BY file, line").fetchall()
    outcomes = [
        counted(max(0, _count(staged, _RECORDS) - before), "new record"),
        counted(_count(staged, "SELECT count(*) FROM mistakes WHERE closed IS NULL"), "open mistake"),
        *[counted(len(bad), "unreadable line")] * bool(bad),
    ]
    warnings = [f"Could not read tracker/{file} line {line}: {reason}" for file, line, reason in bad[:_NAMED_LINES]]
    warnings += ["`yat sql 'FROM quarantine'` lists the rest."] * (len(bad) > _NAMED_LINES)
    return RunReport([f"records: {', '.join(outcomes)}"], warnings)


def _count(connection: Connection, query: str) -> int:
    return int(connection.execute(query).fetchall()[0][0])


def check_staged(run: Run, staged: Connection) -> list[Outcome]:
    compare_with_last_run(staged)
    return run_checkpoint(staged, run.home.warehouse.parent)


def act_on_checks(run: Run, staged: Connection, outcomes: Sequence[Outcome]) -> None:
    """Holds back each env that broke an invariant. Raises CheckFailedError if nothing may be published."""
    run.checks.extend(outcome.as_record() for outcome in outcomes)
    doubts = [outcome.detail for outcome in outcomes if not (outcome.passed or outcome.is_broken_invariant)]
    passed = sum(outcome.passed for outcome in outcomes)
    run.report.summary.append(f"checks: {passed} of {len(outcomes)} checks passed")
    run.report.summary += [UNDER_CHECKS + doubt for doubt in doubts]
    run.report.problems += hold_back(staged, outcomes)


def publish(run: Run, working_copy: WorkingCopy | None = None) -> None:
    """The steps above in their order, with no Prefect."""
    with publishing_run(run, working_copy) as staged:
        run.report.include(load_new_records(run, staged))
        act_on_checks(run, staged, check_staged(run, staged))
