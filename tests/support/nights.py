"""The flows' jobs, run without Prefect."""

from yat.home.settings import Clock, load_settings
from yat.pipeline.consolidate import extract_facts, publish_records
from yat.pipeline.run_ledger import Run, RunReport
from yat.records.journal import Journal

_DERIVED = ("records", "facts", "edges", "summaries", "gaps", "profile_lines", "points", "model_calls")


def run_jobs(home, *jobs):
    clock = Clock.of(load_settings(home))
    run = Run(home, clock, Journal(home.tracker, clock, "run"), RunReport())
    for job in jobs:
        job(run)
    return run.report


def consolidate(learner):
    return run_jobs(learner.home, extract_facts, publish_records)


def rows_of(learner):
    return {table: learner.sql(f"FROM {table} ORDER BY ALL") for table in _DERIVED}
