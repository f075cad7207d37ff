"""The ingest stage: reads the new and changed files in media/, and publishes them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from yat.errors import YatError
from yat.home.paths import Home
from yat.pipeline.run_ledger import Run
from yat.sources.changes import MediaChanges, find_changes, note_removal, store
from yat.sources.media import ExtractedFile
from yat.study.drafting.sources import revise_courses
from yat.text.tokens import counted
from yat.warehouse.checks import check
from yat.warehouse.connection import Connection, Warehouse
from yat.warehouse.load.sources import remove_source
from yat.warehouse.publish import publishing

Reader = Callable[[Home, str, Path, str | None], ExtractedFile]  # takes the env, the file and its encoding


def ingest_media(run: Run, read: Reader) -> None:
    changes, readings = find_changes(run.home), []
    for file in changes.pending:
        try:
            readings.append(read(run.home, file.env, file.path, file.encoding))
        except YatError as error:
            run.report.problems.append(str(error))
    publish_sources(run, changes, readings)


def publish_sources(run: Run, changes: MediaChanges, readings: Sequence[ExtractedFile]) -> None:
    with publishing(run.home, run.clock) if changes.pending or changes.removed else _to_check(run) as staged:
        for env, stem in changes.removed:
            note_removal(run.home, run.journal, env, stem, "flow")
            remove_source(staged, env, stem)
        stored = store(staged, run.home, run.journal, readings, "flow")
        passed = check(staged, "sources", run.checks)
    run.report.warnings += [f"{source.file}: {warning}" for source, document in stored for warning in document.warnings]
    run.report.warnings += changes.copies
    pages = sum(len(document.pages) for _, document in stored)
    outcomes = [f"{counted(len(stored), 'source')} read" + f" ({counted(pages, 'page')})" * bool(stored)]
    counts = {
        "unchanged": changes.unchanged,
        "removed": len(changes.removed),
        "failed": len(changes.pending) - len(readings),
    }
    outcomes += [f"{count} {outcome}" for outcome, count in counts.items() if count]
    run.report.summary.append(f"ingest: {', '.join(outcomes)}; {passed} checks passed")
    changed = {*(reading.env for reading in readings), *(env for env, _ in changes.removed)}
    run.report.summary += revise_courses(run.home, run.clock, changed)


@contextmanager
def _to_check(run: Run) -> Iterator[Connection]:
    """With nothing to change, the published warehouse is checked where it lies, which saves copying it."""
    with Warehouse(run.home.warehouse).read() as published:
        if published:
            yield published
            return
    with publishing(run.home, run.clock) as staged:
        yield staged
