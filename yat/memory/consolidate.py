"""Consolidation: folds the new records into the warehouse, and reports what it had to leave out."""

from collections.abc import Iterator

from yat.errors import YatError
from yat.home.envs import load_envs
from yat.home.paths import Home
from yat.memory.ledger import Run, counted
from yat.study.course import Course
from yat.warehouse.checks import check
from yat.warehouse.connection import Warehouse
from yat.warehouse.library import Library
from yat.warehouse.load_records import load_records
from yat.warehouse.publish import publishing

_NAMED_LINES = 5


def publish_records(run: Run) -> None:
    with publishing(run.home, run.clock) as staged:
        loaded = load_records(staged, run.home)
        passed = check(staged, "records")
        ((open_misses,),) = staged.execute("SELECT count(*) FROM facts WHERE status = 'open'").fetchall()
    bad = loaded.quarantined
    outcomes = [counted(loaded.new_records, "new record"), counted(open_misses, "open mistake")]
    outcomes += [f"{counted(len(bad), 'line')} in quarantine"] * bool(bad)
    run.report.summary.append(f"consolidate: {', '.join(outcomes)}; {passed} checks passed")
    run.report.warnings += [
        f"Quarantined tracker/{line.file} line {line.line}: {line.reason}" for line in bad[:_NAMED_LINES]
    ]
    if len(bad) > _NAMED_LINES:
        run.report.warnings.append("`yat sql 'FROM quarantine'` lists the rest.")
    run.report.warnings += _env_problems(run.home)


def _env_problems(home: Home) -> Iterator[str]:
    envs, problems = load_envs(home)
    yield from problems
    warehouse = Warehouse(home.warehouse)
    for env in envs:
        try:
            unplaced = Course(env, Library(env.name, warehouse.read), []).unplaced_quotes()
        except YatError as error:
            yield str(error)
            continue
        for quote in unplaced:
            yield f"{env.folder / 'map.toml'}: no passage has the quote {quote!r}, so its question is never asked."
