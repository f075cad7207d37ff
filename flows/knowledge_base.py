"""Brings each connected env's knowledge base in DeepTutor up to date."""

from pathlib import Path

from prefect import flow, task
from prefect.futures import PrefectFuture

from yat.pipeline import knowledge_base as job
from yat.pipeline.model_jobs import EnvJobs
from yat.pipeline.run_ledger import RunReport, stage

from .tasks.model_calls import load_learner, may_pass
from .tasks.publish import publish
from .tasks.running import HOUR, Futures, TryAgainError, ended, log, reported_run, results, run_name, threads


@task(
    name="refresh knowledge base",
    task_run_name="knowledge base of {env}",
    retries=1,  # no more, since each build pays for its embeddings
    retry_delay_seconds=8,
    retry_condition_fn=may_pass,
    timeout_seconds=12 * HOUR,
    persist_result=False,
)
def refresh(jobs: EnvJobs, env: str) -> RunReport:
    report = job.refresh_knowledge_base(jobs, env)
    if report.problems:
        raise TryAgainError(" ".join(report.problems), report)
    return log(report)


def knowledge_base_stage(jobs: EnvJobs) -> Futures:
    with stage(jobs.run, "knowledge_base") as report:
        builds: dict[str, PrefectFuture[RunReport]] = {}
        for env in job.connected_envs(jobs):  # in turn, since they share one DeepTutor and its files
            builds[env] = refresh.submit(jobs, env, return_state=False, wait_for=ended(list(builds.values())[-1:]))
        report.summary += [job.NONE_CONNECTED] * (not builds)
        for built in results(builds, report):
            report.include(built)
        return list(builds.values())
    return []


@flow(name="knowledge_base", flow_run_name=run_name, task_runner=threads(), persist_result=False)
def knowledge_base(home: Path) -> RunReport:
    with reported_run(home, "knowledge_base") as run:
        publish(run, wait_for=ended(knowledge_base_stage(load_learner(run))))
    return run.report
