"""The flows' jobs, run without Prefect."""

from yat.home.settings import Clock, load_settings
from yat.pipeline import consolidate as consolidation
from yat.pipeline import knowledge_base, question_bank
from yat.pipeline.model_jobs import EnvJobs
from yat.pipeline.publishing import act_on_checks, check_staged, load_new_records
from yat.pipeline.run_ledger import Run, RunReport
from yat.records.journal import Journal
from yat.warehouse.load.records import load_records
from yat.warehouse.publish import publishing

_DERIVED = ("records", "facts", "edges", "summaries", "gaps", "profile_lines", "points", "model_calls")


def run_jobs(home, *jobs):
    clock = Clock.of(load_settings(home))
    run = Run(home, clock, Journal(home.tracker, clock, "run"), RunReport())
    for job in jobs:
        job(run)
    return run.report


def _finish(jobs):
    """Without the line on what was spent, so that a test of a job can compare its summary whole."""
    lines = len(jobs.run.report.summary)
    jobs.finish()
    del jobs.run.report.summary[lines:]


def draft_maps(run):
    jobs = EnvJobs(run)
    consolidation.report_maps(run.report, [consolidation.draft_map(jobs, env) for env in jobs.active])
    _finish(jobs)


def extract_facts(run):
    jobs = EnvJobs(run)
    unread = consolidation.envs_with_unread_lessons(jobs)
    consolidation.report_facts(run.report, [consolidation.extract_facts(jobs, env) for env in unread])
    _finish(jobs)


def judge_sample(run):
    jobs = EnvJobs(run)
    chosen = consolidation.envs_with_replies_to_judge(jobs)
    consolidation.report_verdicts(run.report, [consolidation.judge_replies(jobs, env) for env in chosen])
    _finish(jobs)


def fill_banks(run):
    jobs = EnvJobs(run)
    question_bank.report_banks(run.report, [question_bank.fill_bank(jobs, env) for env in jobs.active])
    _finish(jobs)
    publish(run)


def refresh_all(run):
    jobs = EnvJobs(run)
    connected = knowledge_base.connected_envs(jobs)
    run.report.summary += [knowledge_base.NONE_CONNECTED] * (not connected)
    for env in connected:
        run.report.include(knowledge_base.refresh_knowledge_base(jobs, env))
    publish(run)


def publish(run):
    with publishing(run.home, run.clock) as staged:
        load_records(staged, run.home)


def publish_records(run):
    with publishing(run.home, run.clock) as staged:
        run.report.include(load_new_records(run, staged))
        act_on_checks(run, staged, check_staged(run, staged))


def consolidate(learner):
    return run_jobs(learner.home, extract_facts, publish_records)


def rows_of(learner):
    return {table: learner.sql(f"FROM {table} ORDER BY ALL") for table in _DERIVED}
