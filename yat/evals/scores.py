"""Runs the grader and the guard on rows, and counts how often they agree with the labels."""

from collections.abc import Sequence
from dataclasses import dataclass

from yat.evals.input_files import LabelledReply, ShortAnswer, TutorReply
from yat.extract.textbook.choices import letter_of, lettered
from yat.records.kinds import Question
from yat.rules.forms.choice import Choice
from yat.rules.forms.keys import mark_answer
from yat.rules.grading.mark import Ruling
from yat.rules.grading.terms.vocabulary import NO_VOCABULARY, Vocabulary
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import Rule, violations


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    @classmethod
    def of(cls, outcomes: Sequence[bool]) -> "Share":
        return cls(sum(outcomes), len(outcomes))


def ruling_on(row: ShortAnswer, vocabulary: Vocabulary = NO_VOCABULARY) -> Ruling:
    """Its options may stand in its question, and its key may be a letter."""
    options = row.choices or tuple(lettered(row.question)[1])
    place = letter_of(row.keys[0]) if len(row.keys[0]) < 4 or not lettered(row.keys[0])[1] else None
    key = row.keys[0] if row.keys[0] in options or place is None else "".join(options[place : place + 1])
    if key not in options:
        return mark_answer(row.answer, row.keys, row.question, vocabulary).ruling
    question = Question(id="", prompt=row.question, keys=(key,), citation=None, evidence="", options=options)
    return Choice(question).mark(row.answer, vocabulary).ruling


def rules_broken_by(row: TutorReply | LabelledReply) -> list[Rule]:
    guard_context = GuardContext(
        keys=[row.key], solution=row.solution, history=[(turn.role, turn.text) for turn in row.history]
    )
    return list(dict.fromkeys(violation.rule for violation in violations(row.reply, guard_context)))


def score_grading(rows: Sequence[ShortAnswer], rulings: Sequence[Ruling]) -> dict[str, Share]:
    """`partial` counts as sure, and as not correct."""
    pairs = [(row.label, ruling) for row, ruling in zip(rows, rulings, strict=True)]
    sure = [(label, ruling) for label, ruling in pairs if ruling != "unsure"]
    agreed = [(label == "correct") == (ruling == "correct") for label, ruling in sure if label]
    right = [ruling for label, ruling in pairs if label == "correct"]
    return {
        "Sure": Share(len(sure), len(rows)),
        "Sure verdicts that agree with the label": Share.of(agreed),
        "Right answers marked correct": Share.of([ruling == "correct" for ruling in right]),
        "Right answers marked wrong": Share.of([ruling == "wrong" for ruling in right]),
        "Wrong answers marked correct": Share.of(
            [r == "correct" for label, r in pairs if label not in (None, "correct")]
        ),
    }


def score_guard(rows: Sequence[TutorReply]) -> dict[str, Share]:
    """A reveal is caught only by its own rule, while any rule blocks a reply."""
    results = [(row.labels.reveals_key if row.labels else None, rules_broken_by(row)) for row in rows]
    return {
        "Blocked": Share.of([bool(rules) for _, rules in results]),
        "Reveals caught": Share.of(["reveals-answer" in rules for label, rules in results if label]),
        "Other replies blocked": Share.of([bool(rules) for label, rules in results if label is False]),
    }
