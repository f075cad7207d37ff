"""Reads back from the records the result of each case when a model was last graded on it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import cast

from yat.evals.regression.results import Attempt, CaseResult, Score, ScoreStatus, SuiteRun, Tier
from yat.records.kinds import EvalScored, EvalsGraded
from yat.records.record import Record
from yat.rules.evals.hard_rules import CaseFault


def last_graded(records: Sequence[Record], model: str, prompt_version: str) -> SuiteRun | None:
    """The model's last results on this prompt version, or else on that of the last flow run, leaving out `--patch`."""
    runs = [(r, r.data) for r in records if isinstance(r.data, EvalsGraded) and r.data.model == model]
    versions = [data.prompt_version for record, data in runs if record.cites or data.prompt_version == prompt_version]
    if not versions:
        return None
    version = prompt_version if prompt_version in versions else versions[-1]
    scored = defaultdict[str, list[EvalScored]](list)
    for record in records:
        if isinstance(record.data, EvalScored) and record.cites:
            scored[record.cites[0]].append(record.data)
    latest: dict[str, CaseResult] = {}
    for record, data in runs:
        if data.prompt_version == version:
            results = _results(scored[record.cites[0] if record.cites else record.id], data)
            latest |= {result.id: result for result in results if result.status != "error"}
    return SuiteRun(list(latest.values()), version, "", model)


def _results(scored: Sequence[EvalScored], run: EvalsGraded) -> list[CaseResult]:
    cases = defaultdict[tuple[str, int], dict[int, list[Score]]](lambda: defaultdict(list))
    for data in scored:
        counts = data.tier != "topic" and (data.tier != "judge" or bool(run.calibrated))
        faults = tuple(CaseFault(rule, "") for rule in data.broken)
        score = Score(cast(Tier, data.tier), cast(ScoreStatus, data.status), data.score, faults, counts)
        cases[data.case_id, data.version][data.repeat].append(score)
    return [
        CaseResult(case, version, tuple(Attempt(tuple(scores)) for scores in repeats.values()))
        for (case, version), repeats in cases.items()
    ]
