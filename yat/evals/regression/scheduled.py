"""The steps of the scheduled `evals` flow: deciding whether to pay for a model, and reporting what fails the run."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from yat.errors import YatError
from yat.evals.cases.golden import LINT
from yat.evals.cases.models import Models
from yat.evals.regression.baselines import Baseline
from yat.evals.regression.earlier_runs import last_graded
from yat.evals.regression.results import SuiteRun, detail_of, record_results
from yat.evals.regression.suite import digest_of
from yat.home.harness.eval_cases import OWN, SHIPPED
from yat.home.harness.prompts import prompt_version
from yat.home.settings import load_settings
from yat.pipeline.run_ledger import Run
from yat.records.kinds import EvalsGraded
from yat.retro.history import all_records
from yat.rules.evals.regressions import CaseChange, CaseOutcome, findings

_NAMED_CASES = 5
_HOW_TO_CLEAR = "That stands until `yat evals run` passes, or is run with --update-baseline."


def models_if_due(run: Run, cases: Iterable[Path]) -> Models | None:
    """The models to grade with. None if there is no model, or it was graded on this prompt version and these cases."""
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
    baseline = Baseline(run.home, graded.model).read()
    record_results(run.journal, graded, green=not _stoppers(graded, baseline), flow_run=run.id)
    run.report.summary.append(
        f"evals: {graded.summary}, with {graded.model or 'no model'}; judge {graded.judge_standing}"
    )
    _tell(run, graded, baseline, has_baseline=bool(baseline))
    if not graded.model:
        _tell_what_stands(run, graded)


def _tell_what_stands(run: Run, graded: SuiteRun) -> None:
    """Reports the model's last regressions again, since a run that does not call it cannot show that they are gone."""
    settings = load_settings(run.home)
    if settings.provider == "none":
        return
    if last := last_graded(all_records(run.home), settings.model, graded.prompt_version):
        cases = {(result.id, result.version) for result in graded.results if result.id.startswith((SHIPPED, OWN))}
        if standing := [result for result in last.results if (result.id, result.version) in cases]:
            baseline, ids = Baseline(run.home, settings.model).read(), {result.id for result in standing}
            told = len(run.report.problems)
            theirs = {case: entry for case, entry in baseline.items() if case in ids}
            lead = f"When {settings.model} was last graded, "
            _tell(run, replace(last, results=standing), theirs, has_baseline=bool(baseline), lead=lead)
            run.report.problems += [_HOW_TO_CLEAR] * (len(run.report.problems) > told)


def _stoppers(graded: SuiteRun, baseline: Mapping[str, CaseOutcome]) -> list[CaseChange]:
    stoppers = (finding for finding in findings(graded.standings, baseline) if finding.stops)
    return sorted(stoppers, key=lambda finding: finding.case != LINT)  # a broken harness may be the cause of the rest


def _tell(
    run: Run, graded: SuiteRun, baseline: Mapping[str, CaseOutcome], *, has_baseline: bool, lead: str = ""
) -> None:
    """Adds each regression to the run's problems. A model's first failures, with no baseline yet, are only warnings."""
    results = {result.id: result for result in graded.results}
    if why := graded.shows_nothing:
        run.report.problems.append(f"{lead or 'In the evals, '}{why}.")
    problems, warnings = list[str](), list[str]()
    for case, _, why in _stoppers(graded, baseline):
        result = results.get(case)
        has_failed = result and result.status == "failed"
        detail = f": {detail_of(result, result.attempts[0].faults).rstrip('.')}" if result else ""
        is_news = has_failed and graded.model and not has_baseline and case.startswith((SHIPPED, OWN))
        (warnings if is_news else problems).append(
            f"{lead}{case} {'failed' if has_failed else why}{detail.rstrip(': ')}."
        )
    for lines, told in ((problems, run.report.problems), (warnings, run.report.warnings)):
        told += lines[:_NAMED_CASES] + ["`yat sql 'FROM eval_scores'` lists the rest."] * (len(lines) > _NAMED_CASES)
