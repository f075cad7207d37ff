"""Builds a question's hint ladder. A rung that it has nothing for is passed over, and none holds the key."""

from typing import NamedTuple

from yat.records.kinds import Question
from yat.rules.forms.catalogue import form_of

RUNGS = (
    "narrow the question",
    "point to the location",
    "predict a tiny case",
    "name the principle",
    "parallel example",
)
EXAMPLE = len(RUNGS)


class Hint(NamedTuple):
    rung: int  # from 1
    text: str


def ladder(question: Question, place: str) -> list[Hint]:
    """`place` is where the question is from, as a screen says it."""
    form = form_of(question)
    narrow, tiny_case, principle = form.hints()
    written = question.hints
    is_taught = question.citation and (question.evidence or not question.paper)  # or it cites only its own paper
    rungs = [
        written[0] if written else narrow,
        f"It is explained in {place}. /page shows it." if is_taught and form.has_a_passage else "",
        written[1] if written[1:] else tiny_case,
        " ".join(written[2:]) or principle,
        question.example and f"Here is a parallel case, worked.\n{question.example}",
    ]
    return [Hint(rung, text) for rung, text in enumerate(rungs, start=1) if text]
