"""The last step of ingest: publishing what was read."""

from collections.abc import Sequence

from yat.memory.ledger import Run
from yat.reading.tokens import counted
from yat.study.media import Reading
from yat.study.sources import Changes, note_removal, store
from yat.warehouse.checks import check
from yat.warehouse.load_sources import remove_source
from yat.warehouse.publish import publishing


def publish_sources(run: Run, changes: Changes, readings: Sequence[Reading]) -> None:
    with publishing(run.home, run.clock) as staged:
        for env, stem in changes.removed:
            note_removal(run.home, run.journal, env, stem, "flow")
            remove_source(staged, env, stem)
        stored = store(staged, run.home, run.journal, readings, "flow")
        passed = check(staged, "sources", run.checks)
    run.report.warnings += [f"{source.file}: {warning}" for source, document in stored for warning in document.warnings]
    pages = sum(len(document.pages) for _, document in stored)
    outcomes = [f"{counted(len(stored), 'source')} read" + f" ({counted(pages, 'page')})" * bool(stored)]
    counts = {
        "unchanged": changes.unchanged,
        "removed": len(changes.removed),
        "failed": len(changes.pending) - len(readings),
    }
    outcomes += [f"{count} {outcome}" for outcome, count in counts.items() if count]
    run.report.summary.append(f"ingest: {', '.join(outcomes)}; {passed} checks passed")
