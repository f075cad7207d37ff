"""The nightly run with no Prefect, one job after another, for each home of a school. flows/nightly.py has the graph."""

from yat.home.paths import Home
from yat.pipeline import consolidate, knowledge_base, question_bank
from yat.pipeline.ingest import stage_sources
from yat.pipeline.model_jobs import EnvJobs
from yat.pipeline.publishing import publish
from yat.pipeline.run_ledger import RunReport, recorded_run, stage
from yat.sources.changes import find_changes
from yat.sources.media import read_files
from yat.sources.shared_extractions import SharedExtractions
from yat.warehouse.flow_runs import NIGHTLY


def run_nightly(home: Home, shared: SharedExtractions | None = None) -> RunReport:
    """A failure is in the report. A school's run follows no linked folder, since it could read another learner's."""
    with recorded_run(home, NIGHTLY) as run:
        copy = None
        with stage(run, "ingest") as report:
            changes = find_changes(home, follow=not shared)
            copy = stage_sources(run, report, changes, read_files(home, changes.pending, shared=shared))
        jobs = EnvJobs(run, copy)
        with stage(run, "consolidate") as report:
            _consolidate(jobs, report)
        with stage(run, "question_bank") as report:
            question_bank.report_banks(report, [question_bank.fill_bank(jobs, env) for env in jobs.active])
        with stage(run, "knowledge_base") as report:
            connected = knowledge_base.connected_envs(jobs)
            report.summary += [knowledge_base.NONE_CONNECTED] * (not connected)
            for env in connected:
                report.include(knowledge_base.refresh_knowledge_base(jobs, env))
        jobs.finish()
        publish(run, copy)
    return run.report


def _consolidate(jobs: EnvJobs, report: RunReport) -> None:
    unread, to_judge = consolidate.envs_with_unread_lessons(jobs), consolidate.envs_with_replies_to_judge(jobs)
    consolidate.report_maps(report, [consolidate.draft_map(jobs, env) for env in jobs.active])
    consolidate.report_facts(report, [consolidate.extract_facts(jobs, env) for env in unread])
    consolidate.report_verdicts(report, [consolidate.judge_replies(jobs, env) for env in to_judge])
    report.include(consolidate.fit_reviews(jobs))
    report.include(consolidate.check_env_files(jobs))
