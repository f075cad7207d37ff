"""Prepares the questions of each env's coming lessons, and publishes them."""

from pathlib import Path

from prefect import flow, get_run_logger, task

from yat.pipeline import question_bank as job
from yat.pipeline.model_jobs import EnvJobs, EnvResult
from yat.pipeline.run_ledger import RunReport, stage
from yat.records.kinds import QuestionsPrepared

from .tasks import artifacts
from .tasks.model_calls import BACKOFF, RETRIES, finish, load_learner, may_pass, with_model
from .tasks.publish import publish
from .tasks.running import HOUR, Futures, ended, reported_run, results, run_name, threads


@task(
    name="fill bank",
    task_run_name="questions for {env}",
    retries=RETRIES,
    retry_delay_seconds=BACKOFF,
    retry_condition_fn=may_pass,
    timeout_seconds=6 * HOUR,
    persist_result=False,
)
def fill_bank(jobs: EnvJobs, env: str) -> EnvResult[QuestionsPrepared]:
    result = with_model(jobs, job.fill_bank, env)
    get_run_logger().info("%s: %s.", env, job.in_words(result.made))
    return result


def question_bank_stage(jobs: EnvJobs, after: Futures) -> Futures:
    with stage(jobs.run, "question_bank") as report:
        banks = {env: fill_bank.submit(jobs, env, return_state=False, wait_for=ended(after)) for env in jobs.active}
        job.report_banks(report, prepared := results(banks, report))
        artifacts.prepared(prepared)
        return list(banks.values())
    return []


@flow(name="question_bank", flow_run_name=run_name, task_runner=threads(), persist_result=False)
def question_bank(home: Path) -> RunReport:
    with reported_run(home, "question_bank") as run:
        jobs = load_learner(run)
        done = question_bank_stage(jobs, after=[])
        finish(jobs)
        publish(run, wait_for=ended(done))
    return run.report
