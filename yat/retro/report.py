"""Holds a retro: writes a dated report on the lessons since the last one, and adds to the improvement queue."""

from datetime import timedelta

from yat.pipeline.run_ledger import Run
from yat.records.journal import new_id
from yat.records.kinds import RetroHeld
from yat.retro.files import RetroFiles, retro_files, write, write_report
from yat.retro.history import all_records, maps_in
from yat.rules.retro.findings import Retro, look_back, span_due
from yat.rules.retro.improvement_queue import items_in, with_items
from yat.rules.retro.improvements import improvements
from yat.rules.retro.report_page import retro_page
from yat.text.tokens import counted

_FAR_AHEAD = timedelta(days=7)


def hold_retro(run: Run) -> None:
    """It is recorded last, so a run that fails half-way is done again in full."""
    with retro_files(run.home) as files:
        records, today = all_records(run.home), run.clock.today()
        # A retro that was held on a clock far ahead must not hold up the next one until then.
        records = [r for r in records if not (isinstance(r.data, RetroHeld) and r.day > today + _FAR_AHEAD)]
        # Records that follow one from a clock that ran ahead are timed after it, though their days are true.
        now = max([(run.clock.now(), new_id()), *(record.order for record in records if record.day <= today)])
        span = span_due(records, today, now)
        if not span:
            run.report.summary.append("retro: nothing new since the last one")
            return
        retro = look_back(records, maps_in(run.home, run.report.warnings), span)
        write_report(files.report(today), retro_page(retro))
        queued = _add_to_queue(files, retro)
        run.journal.append(RetroHeld(first_day=span.first_day, last_day=span.last_day), after=now)
    lessons = counted(sum(env.stats.lessons for env in retro.envs), "lesson")
    run.report.summary.append(f"retro: {lessons} looked back on in {files.report(today)}")
    run.report.summary.append(f"queue: {counted(queued, 'new item')} in {files.queue}")


def _add_to_queue(files: RetroFiles, retro: Retro) -> int:
    queue, queued = files.read_queue(), files.handled("queued")
    listed = {item.id for item in items_in(queue)}
    unseen = [item for item in improvements(retro) if item.id not in queued]
    new = [item for item in unseen if item.id not in listed]
    if new or not files.queue.exists():
        write(files.queue, with_items(queue, new, retro.span.last_day))
    files.mark("queued", (item.id for item in unseen))
    return len(new)
