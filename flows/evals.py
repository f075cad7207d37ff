"""Grades the suite, a task for each case, and publishes the scores."""

from pathlib import Path

from prefect import flow, task, unmapped
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import ThreadPoolTaskRunner

from yat.cli.app import lint_harness
from yat.evals.cases.golden import golden_folder, golden_results, lint_result
from yat.evals.cases.topic import open_topic_signal
from yat.evals.regression.results import Result, SuiteRun
from yat.evals.regression.scheduled import models_if_due, report_on
from yat.evals.regression.suite import AT_ONCE, Grader, grading
from yat.home.harness.eval_cases import case_files
from yat.home.paths import Home
from yat.pipeline.run_ledger import Report, Run, recorded_run
from yat.warehouse.load.records import load_and_check
from yat.warehouse.publish import publishing


@task(cache_policy=NO_CACHE)
def score_rows() -> list[Result]:
    return [lint_result(lint_harness), *golden_results(golden_folder())]


@task(cache_policy=NO_CACHE, task_run_name="{case_id}")
def grade_case(grader: Grader, case_id: str, path: Path) -> Result:
    return grader.grade(case_id, path)


@task(cache_policy=NO_CACHE)
def publish_scores(run: Run, graded: SuiteRun) -> None:
    report_on(run, graded)
    with publishing(run.home, run.clock) as staged:
        load_and_check(staged, run.home, run.checks)


@flow(name="evals", task_runner=ThreadPoolTaskRunner(max_workers=AT_ONCE))
def evals(home: Path, post: bool = True) -> Report:
    with recorded_run(Home(home), "evals", post=post) as run:
        files = case_files(run.home)
        with grading(run.home, models_if_due(run, files.values()), open_topic_signal(download=False)) as grader:
            cases = grade_case.map(unmapped(grader), list(files), list(files.values())).result()
            graded = grader.run_of([*score_rows(), *cases], files.values())
        publish_scores(run, graded)
    return run.report.or_raise()
