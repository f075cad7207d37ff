"""Drafts the coming chapters, reads new lessons for facts and judges a sample of replies, all side by side."""

from pathlib import Path

from prefect import flow, get_run_logger, task

from yat.pipeline import consolidate as job
from yat.pipeline.consolidate import DraftedUnit
from yat.pipeline.model_jobs import EnvJobs, EnvResult
from yat.pipeline.run_ledger import RunReport, stage
from yat.records.kinds import ReplyJudged
from yat.text.tokens import counted

from .tasks import artifacts
from .tasks.model_calls import BACKOFF, RETRIES, finish, load_learner, may_pass, with_model
from .tasks.publish import publish
from .tasks.running import HOUR, Futures, ended, log, reported_run, results, run_name, threads


@task(
    name="draft map",
    task_run_name="draft {env}",
    retries=RETRIES,
    retry_delay_seconds=BACKOFF,
    retry_condition_fn=may_pass,
    timeout_seconds=6 * HOUR,
    persist_result=False,
)
def draft_map(jobs: EnvJobs, env: str) -> EnvResult[DraftedUnit]:
    result = with_model(jobs, job.draft_map, env)
    lines = [f"Drafted “{unit['unit']}”, by {unit['by']}." for unit in result.made]
    log(RunReport(lines or ["No chapter was drafted."]))
    return result


@task(
    name="extract facts",
    task_run_name="remember {env}",
    retries=RETRIES,
    retry_delay_seconds=BACKOFF,
    retry_condition_fn=may_pass,
    timeout_seconds=6 * HOUR,
    persist_result=False,
)
def extract_facts(jobs: EnvJobs, env: str) -> EnvResult[int]:
    result = with_model(jobs, job.extract_facts, env)
    get_run_logger().info("Kept %s from %s.", counted(sum(result.made), "fact"), counted(len(result.made), "lesson"))
    return result


@task(
    name="judge replies",
    task_run_name="judge {env}",
    retries=RETRIES,
    retry_delay_seconds=BACKOFF,
    retry_condition_fn=may_pass,
    timeout_seconds=6 * HOUR,
    persist_result=False,
)
def judge_replies(jobs: EnvJobs, env: str) -> EnvResult[ReplyJudged]:
    result = with_model(jobs, job.judge_replies, env)
    get_run_logger().info("Recorded %s.", counted(len(result.made), "verdict"))
    return result


@task(name="fit scheduler", task_run_name="fit scheduler", timeout_seconds=HOUR, persist_result=False)
def fit_reviews(jobs: EnvJobs) -> RunReport:
    return log(job.fit_reviews(jobs))


@task(name="check env files", task_run_name="check env files", timeout_seconds=HOUR, persist_result=False)
def check_env_files(jobs: EnvJobs) -> RunReport:
    return log(job.check_env_files(jobs))


def consolidate_stage(jobs: EnvJobs) -> Futures:
    with stage(jobs.run, "consolidate") as report:
        unread, to_judge = job.envs_with_unread_lessons(jobs), job.envs_with_replies_to_judge(jobs)
        maps = {env: draft_map.submit(jobs, env) for env in jobs.active}
        facts = {env: extract_facts.submit(jobs, env) for env in unread}
        verdicts = {env: judge_replies.submit(jobs, env) for env in to_judge}
        others = {"the scheduler": fit_reviews.submit(jobs), "the envs' files": check_env_files.submit(jobs)}

        job.report_maps(report, drafted := results(maps, report))
        job.report_facts(report, results(facts, report))
        job.report_verdicts(report, results(verdicts, report))
        for other in results(others, report):
            report.include(other)
        artifacts.drafted(drafted)
        return [*maps.values(), *facts.values(), *verdicts.values(), *others.values()]
    return []


@flow(name="consolidate", flow_run_name=run_name, task_runner=threads(), persist_result=False)
def consolidate(home: Path) -> RunReport:
    with reported_run(home, "consolidate") as run:
        jobs = load_learner(run)
        done = consolidate_stage(jobs)
        finish(jobs)
        publish(run, wait_for=ended(done))
    return run.report
