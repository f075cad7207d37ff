"""What `yat evals run` prints."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from textwrap import indent
from typing import Any

from yat.cli.common import say
from yat.evals.regression.results import Attempt, CaseResult, Score, SuiteRun, Tier
from yat.rules.evals.regressions import CaseChange
from yat.study.quality.rubrics import SCORED
from yat.text.tokens import counted


@dataclass
class RegressionReport:
    run: SuiteRun
    before: SuiteRun | None  # a patch
    findings: list[CaseChange]
    updated: list[Path] | None = None  # the baseline's files, if it was updated

    @property
    def stoppers(self) -> int:
        return sum(finding.stops for finding in self.findings)

    @property
    def is_green(self) -> bool:
        if self.updated is not None:
            return not (self.run.shows_nothing and self.run.counts["unscored"])
        is_sound = not (self.before and (self.before.counts["error"] or self.before.shows_nothing))
        return is_sound and not self.stoppers and not self.run.shows_nothing

    @property
    def verdict(self) -> str:
        if self.updated is not None and self.is_green:
            return f"Updated {', '.join(map(str, self.updated))}" if self.updated else "The baseline is unchanged."
        if errors := self.run.counts["error"] or (self.before.counts["error"] if self.before else 0):
            return f"Red: {counted(errors, 'case')} could not be graded, so nothing is known of them."
        if why := self.run.shows_nothing or (self.before.shows_nothing if self.before else ""):
            return f"Red: {why}."
        if self.stoppers:
            accept = "" if self.before else " If that is meant, run again with --update-baseline."
            return f"Red: {counted(self.stoppers, 'case')} failed the regression check.{accept}"
        if self.before and not self.run.model:
            return "No regression, but only a model reads a patch. With none, its effect on teaching is unmeasured."
        if unknown := self.run.counts["not-run"] + self.run.counts["unscored"]:
            graded = counted(len(self.run.results) - unknown, "graded case")
            return f"Green: no regression in {graded}. Nothing is known of the other {unknown}."
        return "Green: no regression."

    def as_json(self) -> dict[str, Any]:
        return _run_json(self.run) | {
            "green": self.is_green,
            "findings": [finding._asdict() for finding in self.findings],
            "before": _run_json(self.before) if self.before else None,
            "updated": self.updated,
        }

    def show(self, *, everything: bool) -> None:
        found, results = {f.case: f for f in self.findings}, {result.id: result for result in self.run.results}
        troubles = Counter[str]()
        for case in dict.fromkeys([*(results if everything else ()), *found]):
            result, finding = results.get(case), found.get(case)
            if result and result.status == "error":
                troubles[next(a for a in result.attempts if a.status == "error").faults[0].detail] += 1
            else:
                _show_case(case, result, finding)
        for trouble, cases in troubles.items():
            say(f"{counted(cases, 'case')} not graded: {trouble}\n", "red")
        for lead, run in [("Before. ", self.before), ("After. " * bool(self.before), self.run)]:
            if run:
                say(lead + "\n".join(_summary(run)))


def _show_case(case: str, result: CaseResult | None, finding: CaseChange | None) -> None:
    why = finding.why if finding else result.status.replace("-", " ") if result else ""
    flaky = f" (flaky: {result.passes} of {len(result.attempts)} passed)" if result and result.is_flaky else ""
    say(f"{case} {why}{flaky}", "" if not finding else "red" if finding.stops else "yellow")
    if result:
        attempt = next(attempt for attempt in result.attempts if attempt.status == result.status)
        for line in _evidence(attempt):
            say(indent(line, "  "))
    say("")


def _evidence(attempt: Attempt) -> Iterator[str]:
    for score in attempt.scores:
        yield from (f"{fault.rule}: {fault.detail}" for fault in score.faults)
        if score.tier in ("topic", "judge") and score.score is not None:
            yield f"{score.tier}: {score.score:.2f} ({score.status})"
    if attempt.raw:
        yield "The model wrote:\n" + _quoted(attempt.raw)
    if attempt.shown:
        yield "The learner would have seen:\n" + _quoted(attempt.shown)


def _quoted(text: str) -> str:
    return "\n".join(f"│ {line}" for line in text.splitlines() if line.strip())


def _summary(run: SuiteRun) -> Iterator[str]:
    yield f"Tutor: {run.model or 'no model'}, prompt version {run.prompt_version}"
    flaky = sum(result.is_flaky for result in run.results)
    yield (
        f"Cases: {run.summary}"
        + " (they need a model)" * bool(run.counts["not-run"])
        + f", {flaky} flaky" * bool(flaky)
    )
    topics = [score.score for score in _scores(run, "topic") if score.score is not None]
    yield f"On topic: {fmean(topics):.2f} on average, which decides nothing" if topics else "On topic: no signal"
    judged = _scores(run, "judge")
    marks = [score.score for score in judged if score.score is not None]
    figures = [f"Mean {fmean(marks):.2f} over {len(marks)}."] if marks else []
    figures += [f"{len(judged) - len(marks)} unscored."] * (len(judged) > len(marks))
    yield " ".join([f"Judge: {run.judge_standing}.", *figures])
    if low := [f"  {result.id}: {why}" for result in run.results if (why := _marked_low(result))]:
        yield from ("Marked low by the uncalibrated judge, so worth reading with --show:", *low)


def _marked_low(result: CaseResult) -> str:
    """The lowest of its repeats."""
    unheeded = (a for a in result.attempts if any(score.status == "uncalibrated" for score in a.scores))
    judgements = (a.judgement for a in unheeded if a.judgement)
    low = [one for one in judgements if not one.passed or set(one.failed) - set(SCORED)]
    worst = min(low, key=lambda judgement: judgement.score, default=None)
    return f"{worst.score:.2f}, failing {', '.join(worst.failed)}" if worst else ""


def _scores(run: SuiteRun, tier: Tier) -> list[Score]:
    attempts = (attempt for result in run.results for attempt in result.attempts)
    return [score for attempt in attempts for score in attempt.scores if score.tier == tier]


def _run_json(run: SuiteRun) -> dict[str, Any]:
    judge = {"model": run.judge, "rubric_version": run.rubric_version, "calibrated": run.calibrated}
    return {
        "model": run.model,
        "prompt_version": run.prompt_version,
        "judge": judge | {"status": "calibrated" if run.calibrated else "uncalibrated"},
        "counts": run.counts,
        "cases": [
            {
                "id": result.id,
                "version": result.version,
                "status": result.status,
                "flaky": result.is_flaky,
                "attempts": list(map(_attempt_json, result.attempts)),
            }
            for result in run.results
        ],
    }


def _attempt_json(attempt: Attempt) -> dict[str, Any]:
    tiers = {
        score.tier: {"status": score.status, "score": score.score, "faults": [f._asdict() for f in score.faults]}
        for score in attempt.scores
    }
    judgement = attempt.judgement.model_dump() if attempt.judgement else None
    return {"status": attempt.status, "tiers": tiers, "raw": attempt.raw, "shown": attempt.shown, "marks": judgement}
