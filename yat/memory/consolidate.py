"""Consolidation: folds the new records into the warehouse, and reports what it had to leave out."""

from collections.abc import Iterator

from yat.errors import YatError
from yat.home.envs import load_envs
from yat.home.paths import Home
from yat.memory.ledger import Run
from yat.memory.model_jobs import in_each_env
from yat.reading.tokens import counted
from yat.study.course import Course
from yat.study.digest import digest_unread
from yat.study.placing import unplaced_quotes
from yat.study.state import load_state
from yat.warehouse.checks import check
from yat.warehouse.connection import Warehouse
from yat.warehouse.library import Library
from yat.warehouse.load_records import load_records
from yat.warehouse.publish import publishing

_NAMED_LINES = 5


def extract_facts(run: Run) -> None:
    """Rules need no step of their own: their facts are part of the fold."""
    if counts := in_each_env(run, digest_unread, active_only=False):
        run.report.summary.append(f"memory: {counted(sum(counts), 'fact')} from {counted(len(counts), 'lesson')}")


def publish_records(run: Run) -> None:
    with publishing(run.home, run.clock) as staged:
        loaded = load_records(staged, run.home)
        passed = check(staged, "records", run.checks)
        ((open_misses,),) = staged.execute("SELECT count(*) FROM mistakes WHERE closed IS NULL").fetchall()
    bad = loaded.quarantined
    outcomes = [counted(loaded.new_records, "new record"), counted(open_misses, "open mistake")]
    outcomes += [f"{counted(len(bad), 'line')} in quarantine"] * bool(bad)
    run.report.summary.append(f"consolidate: {', '.join(outcomes)}; {passed} checks passed")
    run.report.warnings += [
        f"Quarantined tracker/{line.file} line {line.line}: {line.reason}" for line in bad[:_NAMED_LINES]
    ]
    if len(bad) > _NAMED_LINES:
        run.report.warnings.append("`yat sql 'FROM quarantine'` lists the rest.")
    run.report.warnings += [line for line in _env_problems(run.home) if line not in run.report.warnings]


def _env_problems(home: Home) -> Iterator[str]:
    envs, problems = load_envs(home)
    yield from problems
    warehouse = Warehouse(home.warehouse)
    state = load_state(home, warehouse, [env.name for env in envs])
    for env in envs:
        removed = state.envs[env.name].removed_stems()
        try:
            unplaced = unplaced_quotes(Course(env, Library(env.name, warehouse.read), []), removed)
        except YatError as error:
            yield str(error)
            continue
        for quote in unplaced:
            yield f"{env.folder / 'map.toml'}: no passage has the quote {quote!r}, so its question cites no page."
