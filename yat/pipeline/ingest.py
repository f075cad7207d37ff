"""The ingest stage: puts the new and changed files of media/ into the run's working copy of the warehouse."""

from collections.abc import Sequence
from functools import partial

from yat.extract.document import Document
from yat.pipeline.run_ledger import Run, RunReport
from yat.records.kinds import SourceAdded
from yat.sources.changes import MediaChanges, note_removal, store
from yat.sources.media import ExtractedFile
from yat.study.drafting.sources import revise_courses
from yat.text.tokens import counted
from yat.warehouse.connection import Connection, Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.load.records import load_journal
from yat.warehouse.load.sources import delete_sources
from yat.warehouse.publish import WorkingCopy, making_working_copy, working_copy_path
from yat.warehouse.unpublished_records import appended


def stage_sources(
    run: Run, report: RunReport, changes: MediaChanges, readings: Sequence[ExtractedFile]
) -> WorkingCopy | None:
    """None if the later stages can read the published warehouse, as they can on most nights."""
    copy, stored = None, []
    if readings or changes.removed or not _is_whole(run):
        copy = WorkingCopy(working_copy_path(run.home), partial(_change_sources, run, changes, readings))
        with making_working_copy(run.home, run.clock) as staged:
            for env, stem in changes.removed:
                note_removal(run.home, run.journal, env, stem, "flow")
            stored = _change_sources(run, changes, readings, staged)
            load_journal(staged, run.home)  # or each later job would read all of it
    report.warnings += [f"{source.file}: {warning}" for source, document in stored for warning in document.warnings]
    report.warnings += changes.copies
    pages = sum(len(document.pages) for _, document in stored)
    outcomes = [f"{counted(len(stored), 'source')} read" + f" ({counted(pages, 'page')})" * bool(stored)]
    counts = {
        "unchanged": changes.unchanged,
        "removed": len(changes.removed),
        "failed": len(changes.pending) - len(readings),
    }
    outcomes += [f"{count} {outcome}" for outcome, count in counts.items() if count]
    report.summary.append(f"ingest: {', '.join(outcomes)}")
    if copy:
        changed = {*(reading.env for reading in readings), *(env for env, _ in changes.removed)}
        report.summary += revise_courses(run.home, run.clock, changed, copy.path)
    return copy


def _is_whole(run: Run) -> bool:
    """Whether there is a warehouse, and the journal has only been added to since it was published."""
    with Warehouse(run.home.warehouse).read() as connection:
        return bool(connection and appended(connection, run.home.tracker))


def _change_sources(
    run: Run, changes: MediaChanges, readings: Sequence[ExtractedFile], staged: Connection
) -> list[tuple[SourceAdded, Document]]:
    """Safe to repeat on a later warehouse, in which the learner may have added a removed source again."""
    if changes.removed:
        folds = load_sources(run.home, Warehouse(run.home.warehouse), {env for env, _ in changes.removed})
        for env, stem in changes.removed:
            if stem not in folds[env].course.sources:
                delete_sources(staged, env, [stem])
    return store(staged, run.home, run.journal, readings, "flow")
