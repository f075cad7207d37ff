"""Runs the grader and the guard on rows, and counts how often they agree with the labels."""

from collections.abc import Sequence
from dataclasses import dataclass

from yat.evals.input_files import LabelledReply, ShortAnswer, TutorReply
from yat.rules.forms.form import Ruling
from yat.rules.forms.keys import grade
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import Rule, violations


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    @classmethod
    def of(cls, outcomes: Sequence[bool]) -> "Share":
        return cls(sum(outcomes), len(outcomes))


def ruling_on(row: ShortAnswer) -> Ruling:
    return grade(row.answer, row.keys, row.question)


def rules_broken_by(row: TutorReply | LabelledReply) -> list[Rule]:
    guard_context = GuardContext(
        keys=[row.key], solution=row.solution, history=[(turn.role, turn.text) for turn in row.history]
    )
    return list(dict.fromkeys(violation.rule for violation in violations(row.reply, guard_context)))


def score_grading(rows: Sequence[ShortAnswer]) -> dict[str, Share]:
    """`partial` counts as sure, and as not correct."""
    rulings = [(row.label, ruling_on(row)) for row in rows]
    sure = [(label, ruling) for label, ruling in rulings if ruling != "unsure"]
    agreed = [(label == "correct") == (ruling == "correct") for label, ruling in sure if label]
    return {"Sure": Share(len(sure), len(rows)), "Sure verdicts that agree with the label": Share.of(agreed)}


def score_guard(rows: Sequence[TutorReply]) -> dict[str, Share]:
    """A reveal is caught only by its own rule, while any rule blocks a reply."""
    results = [(row.labels.reveals_key if row.labels else None, rules_broken_by(row)) for row in rows]
    return {
        "Blocked": Share.of([bool(rules) for _, rules in results]),
        "Reveals caught": Share.of(["reveals-answer" in rules for label, rules in results if label]),
        "Other replies blocked": Share.of([bool(rules) for label, rules in results if label is False]),
    }
