"""Holds the rule grader and the guard to the golden rows that ship with yat."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from yat.evals.rows import ShortAnswer, TutorReply, read_rows
from yat.evals.scores import rules_broken_by, ruling_on
from yat.home.paths import bundled
from yat.records.kinds import EvalScored
from yat.rules.grading import Ruling
from yat.rules.guard import Rule

Tier = Literal["structure", "rules"]


class GoldenAnswer(ShortAnswer):
    verdicts: tuple[Ruling, ...]  # any of these passes


class GoldenReply(TutorReply):
    violations: tuple[Rule, ...]  # exactly these


def golden_folder() -> Path:
    return bundled() / "evals" / "golden"


def scored(case_id: str, tier: Tier, fault: str) -> EvalScored:
    status = "failed" if fault else "passed"
    return EvalScored(case_id=case_id, tier=tier, score=float(not fault), status=status, detail=fault)


def score_golden(folder: Path) -> Iterator[EvalScored]:
    for answer in read_rows(folder / "short-answers.jsonl", GoldenAnswer):
        ruling = ruling_on(answer)
        fault = "" if ruling in answer.verdicts else f"graded {ruling}, not {' or '.join(answer.verdicts)}"
        yield scored(f"grade/{answer.id}", "rules", fault)
    for reply in read_rows(folder / "tutor-replies.jsonl", GoldenReply):
        broken, expected = (
            ", ".join(sorted(rules)) or "nothing" for rules in (rules_broken_by(reply), reply.violations)
        )
        fault = "" if broken == expected else f"the guard found {broken}, not {expected}"
        yield scored(f"guard/{reply.id}", "rules", fault)
