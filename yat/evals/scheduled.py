"""What the `evals` flow decides, with nobody there to ask: whether to pay a model, and what fails the run."""

from collections.abc import Iterable
from pathlib import Path

from yat.errors import YatError
from yat.evals.baselines import Baseline
from yat.evals.golden import LINT
from yat.evals.models import Models
from yat.evals.results import SuiteRun, detail_of, record_results
from yat.evals.suite import digest_of
from yat.home.cases import OWN, SHIPPED
from yat.home.harness import prompt_version
from yat.home.settings import load_settings
from yat.memory.ledger import Run
from yat.memory.retro_history import all_records
from yat.records.kinds import EvalsGraded
from yat.rules.regressions import findings

_NAMED_CASES = 5


def models_if_due(run: Run, cases: Iterable[Path]) -> Models | None:
    """A model is paid once for a prompt version and a set of cases."""
    settings = load_settings(run.home)
    if settings.provider == "none":
        return None
    earlier = (record.data for record in all_records(run.home) if isinstance(record.data, EvalsGraded))
    paid = {(data.model, data.prompt_version, data.suite) for data in earlier if not data.counts.get("error")}
    if (settings.model, prompt_version(), digest_of(cases)) in paid:
        run.report.summary.append(f"evals: {settings.model} has been graded on this prompt version, and is not called")
        return None
    try:
        return Models(run.home, settings)
    except YatError as error:
        run.report.warnings.append(f"{error} So the cases that need a model were not run.")
        return None


def report_on(run: Run, graded: SuiteRun) -> None:
    """A failed run is named in every opener, so a model's first failures, with no baseline, are only warnings."""
    baseline, results = Baseline(run.home, graded.model).read(), {result.id: result for result in graded.results}
    stoppers = [finding for finding in findings(graded.standings, baseline) if finding.stops]
    stoppers.sort(key=lambda finding: finding.case != LINT)  # a broken harness may be the cause of the rest
    record_results(run.journal, graded, green=not stoppers, flow_run=run.id)
    run.report.summary.append(
        f"evals: {graded.summary}, with {graded.model or 'no model'}; judge {graded.judge_standing}"
    )
    problems, warnings = list[str](), list[str]()
    for case, _, why in stoppers:
        result = results.get(case)
        has_failed = result and result.status == "failed"
        detail = f": {detail_of(result, result.attempts[0].faults).rstrip('.')}" if result else ""
        is_news = has_failed and graded.model and not baseline and case.startswith((SHIPPED, OWN))
        (warnings if is_news else problems).append(f"{case} {'failed' if has_failed else why}{detail.rstrip(': ')}.")
    for lines, told in ((problems, run.report.problems), (warnings, run.report.warnings)):
        told += lines[:_NAMED_CASES] + ["`yat sql 'FROM eval_scores'` lists the rest."] * (len(lines) > _NAMED_CASES)
