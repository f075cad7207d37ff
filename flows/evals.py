"""Grades the suite, a task for each case, and publishes the scores."""

from contextlib import nullcontext
from pathlib import Path

from prefect import flow, get_run_logger, task

from yat.cli.app import lint_harness
from yat.evals.cases.golden import golden_folder, golden_results, lint_result
from yat.evals.cases.topic import open_topic_signal
from yat.evals.regression.results import CaseResult
from yat.evals.regression.scheduled import models_if_due, report_on
from yat.evals.regression.suite import Grader, grading
from yat.home.harness.eval_cases import case_files
from yat.home.paths import Home
from yat.pipeline.run_ledger import RunReport

from .tasks.model_calls import model_slot, set_up_limit
from .tasks.publish import publish
from .tasks.running import HOUR, reported_run, run_name, threads


@task(name="score golden rows", task_run_name="score golden rows", timeout_seconds=HOUR, persist_result=False)
def score_rows() -> list[CaseResult]:
    return [lint_result(lint_harness), *golden_results(golden_folder())]


# A case is a whole dialogue, so its client retries the one call that failed, and nothing is paid for again.
@task(name="grade case", task_run_name="{case_id}", timeout_seconds=HOUR, persist_result=False)
def grade_case(home: Home, grader: Grader, case_id: str, path: Path, *, with_model: bool) -> CaseResult:
    with model_slot(home) if with_model else nullcontext():
        result = grader.grade(case_id, path)
    get_run_logger().info("%s: %s.", case_id, result.status)
    return result


@flow(name="evals", flow_run_name=run_name, task_runner=threads(), persist_result=False)
def evals(home: Path) -> RunReport:
    """Tests the tutor against the worked cases."""
    with reported_run(home, "evals") as run:
        files = case_files(run.home)
        if models := models_if_due(run, files.values()):
            set_up_limit(run.home)
        with grading(run.home, models, open_topic_signal(download=False)) as grader:
            cases = [grade_case.submit(run.home, grader, *case, with_model=bool(models)) for case in files.items()]
            results = [case.result() for case in cases]
            graded = grader.run_of([*score_rows(), *results], files.values())
        report_on(run, graded)
        publish(run)
    return run.report
