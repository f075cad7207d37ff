"""The steps of the nightly run, in order. The flows wrap them as Prefect tasks, and a school's run calls them directly.

To add a step, write a function that takes a `Run`, and put it in `_steps_by_stage`.
"""

from collections.abc import Callable
from functools import partial

from yat.home.paths import Home
from yat.pipeline.consolidate import (
    draft_maps,
    extract_facts,
    fit_reviews,
    list_doubted_questions,
    publish_records,
    reload_journal,
)
from yat.pipeline.ingest import Reader, ingest_media
from yat.pipeline.knowledge_base import refresh_all
from yat.pipeline.question_bank import fill_banks
from yat.pipeline.reply_sample import judge_sample
from yat.pipeline.run_ledger import Run, RunReport, recorded_run, report_despite
from yat.sources.media import read_file
from yat.warehouse.flow_runs import NIGHTLY, STAGES

Step = Callable[[Run], None]


def _steps_by_stage(read: Reader) -> dict[str, list[Step]]:
    return {
        "ingest": [partial(ingest_media, read=read)],
        "consolidate": [
            reload_journal,
            draft_maps,
            fit_reviews,
            extract_facts,
            judge_sample,
            publish_records,
            list_doubted_questions,
        ],
        "question_bank": [fill_banks],
        "knowledge_base": [refresh_all],
    }


def run_stage(
    home: Home, stage: str, *, post: bool, read: Reader = read_file, wrap: Callable[[Step], Step] = lambda step: step
) -> RunReport:
    """Runs a stage's steps as one recorded run. A flow makes tasks of them with `wrap`, or of each file with `read`."""
    with recorded_run(home, stage, post=post) as run:
        for step in _steps_by_stage(read)[stage]:
            wrap(step)(run)
    return run.report


def run_night(home: Home, stage_named: Callable[[str], RunReport]) -> RunReport:
    """Calls `stage_named` for each stage in turn. One that fails does not stop the next."""
    with recorded_run(home, NIGHTLY, post=True) as run:
        for stage in STAGES:
            run.report.include(report_despite(partial(stage_named, stage)))
    return run.report


def run_nightly(home: Home, read: Reader = read_file) -> RunReport:
    """The whole night with no Prefect, for one home of a school. A failure is in the report."""
    return run_night(home, partial(run_stage, home, post=False, read=read))
