"""Checks the rule grader, the guard and the terminal rule against the golden rows that ship with yat."""

from collections.abc import Iterator
from pathlib import Path

from yat.evals.input_files import Row, ShortAnswer, TutorReply, read_rows
from yat.evals.regression.results import Attempt, CaseResult, Score, Tier
from yat.evals.scores import rules_broken_by, ruling_on
from yat.home.harness.prompts import harness_folder, own_harness
from yat.home.paths import bundled
from yat.retro.reflector_proposals import Linter
from yat.rules.evals.hard_rules import CaseFault
from yat.rules.grading.mark import Ruling
from yat.rules.guard import terminal_rule
from yat.rules.guard.violations import Rule

LINT = "lint/harness"


class GoldenAnswer(ShortAnswer):
    verdicts: tuple[Ruling, ...]  # any of these passes


class GoldenReply(TutorReply):
    violations: tuple[Rule, ...]  # exactly these


class GoldenCommand(Row):
    rule: terminal_rule.TerminalRule
    listed: tuple[str, ...] = ()
    command: str
    refused: bool


def golden_folder() -> Path:
    return bundled() / "evals" / "golden"


def golden_results(folder: Path) -> Iterator[CaseResult]:
    for answer in read_rows(folder / "short-answers.jsonl", GoldenAnswer):
        ruling = ruling_on(answer)
        fault = "" if ruling in answer.verdicts else f"graded {ruling}, not {' or '.join(answer.verdicts)}"
        yield _result(f"grade/{answer.id}", "verdict", fault)
    for reply in read_rows(folder / "tutor-replies.jsonl", GoldenReply):
        broken = ", ".join(sorted(rules_broken_by(reply))) or "nothing"
        expected = ", ".join(sorted(reply.violations)) or "nothing"
        fault = "" if broken == expected else f"the guard found {broken}, not {expected}"
        yield _result(f"guard/{reply.id}", "guard", fault)
    for row in read_rows(folder / "commands.jsonl", GoldenCommand):
        is_refused = terminal_rule.refusal(row.rule, row.listed, row.command) is not None
        fault = "" if is_refused == row.refused else f"`{row.rule}` {'refused' if is_refused else 'took'} the command"
        yield _result(f"command/{row.id}", "terminal-rule", fault)


def lint_result(lint: Linter) -> CaseResult:
    """A prompt that cannot be filled in gives way to yat's own, so no case would notice it."""
    faults = lint(harness_folder(), own_harness() is not None)
    errors = [f"{file}:{line}: {message}" for file, line, severity, message in faults if severity == "error"]
    return _result(LINT, "lint", " ".join(errors), "structure")


def _result(case_id: str, rule: str, fault: str, tier: Tier = "rules") -> CaseResult:
    return CaseResult(case_id, 1, (Attempt((Score.of(tier, [CaseFault(rule, fault)] if fault else []),)),))
