"""The results of a run of the suite, by case, attempt and tier, and how they are written as records."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self, get_args

from yat.home.harness.eval_cases import OWN
from yat.records.journal import Journal
from yat.records.kinds import EvalScored, EvalsGraded
from yat.rules.evals.hard_rules import CaseFault
from yat.rules.evals.regressions import CaseOutcome, CaseStatus
from yat.study.quality.reply_judge import Judgement

Tier = Literal["structure", "rules", "topic", "judge"]
ScoreStatus = CaseStatus | Literal["signal", "uncalibrated"]  # these two decide nothing
_WORST_FIRST: tuple[CaseStatus, ...] = ("failed", "error", "unscored", "not-run")


@dataclass(frozen=True)
class Score:
    tier: Tier
    status: ScoreStatus
    score: float | None = None
    faults: tuple[CaseFault, ...] = ()
    counts: bool = True

    @classmethod
    def of(cls, tier: Tier, found: Iterable[CaseFault], score: float | None = None) -> Self:
        faults = tuple(dict.fromkeys(found))
        return cls(tier, "failed" if faults else "passed", float(not faults) if score is None else score, faults)


@dataclass(frozen=True)
class Attempt:
    scores: tuple[Score, ...]
    raw: str = ""  # the model's words, before the guard
    shown: str = ""
    judgement: Judgement | None = None

    @property
    def status(self) -> CaseStatus:
        return _worst(score.status for score in self.scores if score.counts)

    @property
    def faults(self) -> list[CaseFault]:
        return [fault for score in self.scores if score.counts for fault in score.faults]


@dataclass(frozen=True)
class CaseResult:
    id: str
    version: int
    attempts: tuple[Attempt, ...]  # one for each repeat

    @property
    def status(self) -> CaseStatus:
        statuses = [attempt.status for attempt in self.attempts]
        return "error" if "error" in statuses else _worst(statuses)

    @property
    def passes(self) -> int:
        return sum(attempt.status == "passed" for attempt in self.attempts)

    @property
    def is_flaky(self) -> bool:
        return self.status == "failed" and self.passes > 0

    @property
    def standing(self) -> CaseOutcome:
        broken = {fault.rule for attempt in self.attempts if attempt.status == "failed" for fault in attempt.faults}
        return CaseOutcome(version=self.version, status=self.status, broken=tuple(sorted(broken)))


def _worst(statuses: Iterable[str]) -> CaseStatus:
    found = set(statuses)
    return next((status for status in _WORST_FIRST if status in found), "passed")


@dataclass(frozen=True)
class SuiteRun:
    results: Sequence[CaseResult]
    prompt_version: str
    suite: str  # a hash of the cases
    model: str | None = None
    judge: str | None = None
    rubric_version: str | None = None
    calibrated: tuple[str, ...] = ()
    is_whole: bool = True  # and not just some chosen cases

    @property
    def shows_nothing(self) -> str:
        """Why this run cannot show that there is no regression. Empty if it can."""
        scores = (score for result in self.results for attempt in result.attempts for score in attempt.scores)
        if {score.status for score in scores if score.tier == "judge" and score.counts} == {"unscored"}:
            return "the judge gave no verdict on any case"
        if not self.counts["passed"] + self.counts["failed"]:
            return "no case was graded" + ", since each needs a model" * (self.counts["not-run"] == len(self.results))
        return ""

    @property
    def standings(self) -> dict[str, CaseOutcome]:
        return {result.id: result.standing for result in self.results}

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(result.status for result in self.results)
        return {status: counted[status] for status in get_args(CaseStatus)}

    @property
    def summary(self) -> str:
        return ", ".join(f"{n} {status.replace('-', ' ')}" for status, n in self.counts.items() if n)

    @property
    def judge_standing(self) -> str:
        if self.calibrated:
            return f"counts on {', '.join(self.calibrated)}, and is uncalibrated on any other dimension"
        return "uncalibrated, so it decides nothing" if self.judge else "not run, and uncalibrated"


def record_results(journal: Journal, run: SuiteRun, *, green: bool, flow_run: str | None = None) -> None:
    graded = EvalsGraded(
        model=run.model,
        prompt_version=run.prompt_version,
        suite=run.suite,
        judge=run.judge,
        rubric_version=run.rubric_version,
        calibrated=run.calibrated,
        counts=run.counts,
        green=green and not run.shows_nothing,
        whole=run.is_whole,
    )
    record = journal.append(graded, cites=filter(None, [flow_run]))
    for result in run.results:
        for repeat, attempt in enumerate(result.attempts, start=1):
            for score in attempt.scores:
                scored = EvalScored(
                    case_id=result.id,
                    tier=score.tier,
                    score=score.score,
                    status=score.status,
                    detail=detail_of(result, score.faults),
                    broken=tuple(dict.fromkeys(fault.rule for fault in score.faults)),
                    version=result.version,
                    repeat=repeat,
                )
                journal.append(scored, cites=[flow_run or record.id])


def detail_of(result: CaseResult, faults: Iterable[CaseFault]) -> str:
    """For the records. A learner's own case quotes their lesson, which `yat forget` could not find there."""
    is_own = result.id.startswith(OWN)
    details = (f"{fault.rule}: {fault.detail}" if fault.detail and not is_own else fault.rule for fault in faults)
    return "; ".join(dict.fromkeys(details))
