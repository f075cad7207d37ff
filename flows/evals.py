"""Lints the harness, scores the golden rows, and publishes the scores."""

from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from yat.cli.harness_lint import harness_faults
from yat.evals.golden import golden_folder, score_golden, scored
from yat.home.harness import harness_folder, own_harness
from yat.home.paths import Home
from yat.memory.ledger import Report, Run, counted, recorded_run
from yat.records.kinds import EvalScored
from yat.warehouse.checks import check
from yat.warehouse.load_records import load_records
from yat.warehouse.publish import publishing

_NAMED_CASES = 5


@task(cache_policy=NO_CACHE)
def lint_harness() -> EvalScored:
    faults = harness_faults(harness_folder(), is_own=own_harness() is not None)
    errors = [f"{file}:{line}: {message}" for file, line, severity, message in faults if severity == "error"]
    return scored("lint/harness", "structure", " ".join(errors))


@task(cache_policy=NO_CACHE)
def score_rows() -> list[EvalScored]:
    return list(score_golden(golden_folder()))


@task(cache_policy=NO_CACHE)
def publish_scores(run: Run, scores: list[EvalScored]) -> None:
    for score in scores:
        run.journal.append(score, cites=[run.id])
    failed = [score for score in scores if score.status == "failed"]
    run.report.summary.append(f"evals: {len(scores) - len(failed)} of {counted(len(scores), 'case')} passed")
    run.report.problems += [f"{case.case_id} failed: {case.detail.rstrip('.')}." for case in failed[:_NAMED_CASES]]
    if len(failed) > _NAMED_CASES:
        run.report.problems.append("`yat sql 'FROM eval_scores'` lists the rest.")
    with publishing(run.home, run.clock) as staged:
        load_records(staged, run.home)
        check(staged, "records")


@flow(name="evals")
def evals(home: Path, post: bool = True) -> Report:
    with recorded_run(Home(home), "evals", post=post) as run:
        publish_scores(run, [lint_harness(), *score_rows()])
    return run.report.or_raise()
