"""Grades the suite, a task for each case, and publishes the scores."""

from pathlib import Path

from prefect import flow, task, unmapped
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import ThreadPoolTaskRunner

from yat.cli.app import lint_harness
from yat.evals.cases.golden import golden_folder, golden_results, lint_result
from yat.evals.cases.topic import open_topic_signal
from yat.evals.regression.results import CaseResult, SuiteRun
from yat.evals.regression.scheduled import models_if_due, report_on
from yat.evals.regression.suite import AT_ONCE, Grader, grading
from yat.home.harness.eval_cases import case_files
from yat.home.paths import Home
from yat.pipeline.consolidate import publish_new_records
from yat.pipeline.run_ledger import Run, RunReport, recorded_run


@task(cache_policy=NO_CACHE)
def score_rows() -> list[CaseResult]:
    return [lint_result(lint_harness), *golden_results(golden_folder())]


@task(cache_policy=NO_CACHE, task_run_name="{case_id}")
def grade_case(grader: Grader, case_id: str, path: Path) -> CaseResult:
    return grader.grade(case_id, path)


@task(cache_policy=NO_CACHE)
def publish_scores(run: Run, graded: SuiteRun) -> None:
    report_on(run, graded)
    publish_new_records(run)


@flow(name="evals", task_runner=ThreadPoolTaskRunner(max_workers=AT_ONCE))
def evals(home: Path, post: bool = True) -> RunReport:
    with recorded_run(Home(home), "evals", post=post) as run:
        files = case_files(run.home)
        with grading(run.home, models_if_due(run, files.values()), open_topic_signal(download=False)) as grader:
            cases = grade_case.map(unmapped(grader), list(files), list(files.values())).result()
            graded = grader.run_of([*score_rows(), *cases], files.values())
        publish_scores(run, graded)
    return run.report.or_raise()
