"""The hint ladder of a question. A rung that it has nothing for is passed over, and none holds the key."""

from typing import NamedTuple

from yat.extract.document import cite
from yat.records.kinds import Question
from yat.rules.forms.catalogue import form_of
from yat.rules.guard.key_masking import mask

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


def ladder(question: Question) -> list[Hint]:
    narrow, tiny_case, principle = form_of(question).hints()
    written = question.hints
    rungs = [
        written[0] if written else narrow,
        _location(question),
        written[1] if written[1:] else tiny_case,
        " ".join(written[2:]) or principle,
        question.example and f"Here is a parallel case, worked.\n{question.example}",
    ]
    return [Hint(rung, text) for rung, text in enumerate(rungs, start=1) if text]


def _location(question: Question) -> str:
    citation = question.citation
    if not citation:
        return ""
    is_safe = citation.section and mask(citation.section, question.keys) == citation.section
    under = f", under “{citation.section}”" if is_safe else ""
    return f"It is explained at {cite(citation.location, citation.page_label)}{under}."
