"""The ingest stage: puts the new and changed files into the run's working copy of the warehouse."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from yat.pipeline.run_ledger import Run, RunReport
from yat.rules.drafting.course import deleted_in_words
from yat.sources.changes import MediaChanges
from yat.sources.folders.attachments import keep_attachments
from yat.sources.media import ExtractedFile, Readings
from yat.sources.removing import note_removals
from yat.sources.storing import Stored, note_places, store
from yat.study.drafting.sources import revise_courses
from yat.text.tokens import counted
from yat.warehouse.connection import Connection, Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.load.records import load_journal
from yat.warehouse.load.sources import delete_sources
from yat.warehouse.publish import WorkingCopy, making_working_copy, working_copy_path
from yat.warehouse.unpublished_records import appended

_MOST_TOLD = 10  # of the files that failed or have a warning

_Stems = Mapping[str, Sequence[str]]  # by env


def stage_sources(run: Run, report: RunReport, changes: MediaChanges, readings: Readings) -> WorkingCopy | None:
    """None if the later stages can read the published warehouse, as they can on most nights."""
    home, copy, stored = run.home, None, Stored()
    removed, deleted = _going(changes, readings)
    going = {env: [*removed.get(env, ()), *deleted.get(env, ())] for env in {*removed, *deleted}}
    for env, found in changes.followed.items():
        note_places(home, run.journal, env, found, "flow")
    if readings.read or going or not _is_whole(run):
        copy = WorkingCopy(working_copy_path(home), partial(_change_sources, run, going, readings.read))
        with making_working_copy(home, run.clock) as staged:
            for env in going:
                note_removals(home, run.journal, env, removed.get(env, ()), "flow")
                note_removals(home, run.journal, env, deleted.get(env, ()), "flow", deleted=True)
            stored = _change_sources(run, going, readings.read, staged)
            load_journal(staged, home)  # or each later job would read all of it
    _keep_attachments(run, changes, copy.path if copy else home.warehouse)
    _report(report, changes, readings, stored, sum(map(len, going.values())))
    report.summary += [line for stems in deleted.values() for line in deleted_in_words(stems)]
    if copy:
        changed = {*(reading.file.env for reading in readings.read), *going}
        report.summary += revise_courses(home, run.clock, changed, copy.path)
    return copy


def _going(changes: MediaChanges, readings: Readings) -> tuple[_Stems, _Stems]:
    """The sources that were taken out of media/, and those that were deleted in their folders or have nothing left."""
    removed, deleted = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for env, stem in changes.removed:
        removed[env].append(stem)
    emptied = [(file.env, file.stem) for file, _ in readings.empty if file.stem]
    for env, stem in [(env, stem) for env, found in changes.followed.items() for stem in found.deleted] + emptied:
        deleted[env].append(stem)
    return dict(removed), dict(deleted)


def _keep_attachments(run: Run, changes: MediaChanges, database: Path) -> None:
    warehouse = Warehouse(database)
    for env, progress in (load_sources(run.home, warehouse, changes.followed) if changes.followed else {}).items():
        keep_attachments(run.home, warehouse, env, progress.course, changes.followed[env].listings)


def _report(report: RunReport, changes: MediaChanges, readings: Readings, stored: Stored, removed: int) -> None:
    """A linked folder may hold files that were never meant for yat, so one that fails there fails no run."""
    doubts = [f"{source.file}: {warning}" for source, document in stored.sources for warning in document.warnings]
    doubts += [message for file, message in readings.failed if file.folder]
    report.warnings += doubts[:_MOST_TOLD]
    if len(doubts) > _MOST_TOLD:
        report.warnings.append(f"There are {len(doubts) - _MOST_TOLD:,} more such warnings. `yat add` gives them all.")
    report.warnings += changes.warnings + stored.notices
    report.problems += [message for file, message in readings.failed if not file.folder]
    pages = sum(len(document.pages) for _, document in stored.sources)
    outcomes = [f"{counted(len(stored.sources), 'source')} read" + f" ({counted(pages, 'page')})" * bool(pages)]
    counts = {
        "unchanged": changes.unchanged,
        "moved": sum(len(found.moved) for found in changes.followed.values()),
        "removed": removed,
        "failed": len(changes.pending) - len(readings.read) - len(readings.empty),
    }
    outcomes += [f"{count:,} {outcome}" for outcome, count in counts.items() if count]
    report.summary.append(f"ingest: {', '.join(outcomes)}")


def _is_whole(run: Run) -> bool:
    """Whether there is a warehouse, and the journal has only been added to since it was published."""
    with Warehouse(run.home.warehouse).read() as connection:
        return bool(connection and appended(connection, run.home.tracker))


def _change_sources(run: Run, going: _Stems, readings: Sequence[ExtractedFile], staged: Connection) -> Stored:
    """Safe to repeat on a later warehouse, in which the learner may have added a removed source again."""
    for env, progress in (load_sources(run.home, Warehouse(run.home.warehouse), going) if going else {}).items():
        delete_sources(staged, env, [stem for stem in going[env] if stem not in progress.course.sources])
    return store(staged, run.home, run.journal, readings, "flow")
