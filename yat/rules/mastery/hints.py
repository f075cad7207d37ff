"""The hint ladder of a question. A rung that it has nothing for is passed over, and none holds the key."""

import re
from typing import NamedTuple

from yat.extract.document import cite
from yat.records.kinds import Question
from yat.rules.drafting.chapter_points import length_hint
from yat.rules.drafting.term_questions import GAP, mask

RUNGS = (
    "narrow the question",
    "point to the location",
    "predict a tiny case",
    "name the principle",
    "parallel example",
)
EXAMPLE = len(RUNGS)
_ONE_THING = "Never mind the wording. What is the one thing that you would tell a friend about it?"


class Hint(NamedTuple):
    rung: int  # from 1
    text: str


def ladder(question: Question) -> list[Hint]:
    narrow, tiny_case, principle = _for_an_explanation(question) if question.ideas else _for_a_key(question)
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


def _for_an_explanation(question: Question) -> tuple[str, str, str]:
    first = question.ideas[0]
    opening = " ".join(first.says.split()[: len(first.says.split()) * 2 // 3])
    return (
        f"Start with one sentence, on {first.about}." if question.ideas[1:] else _ONE_THING,
        "Think of the smallest example that you can. What happens in it, and why?",
        opening and f"The idea begins: “{opening} …” How would you finish it?",
    )


def _for_a_key(question: Question) -> tuple[str, str, str]:
    key, masked = question.keys[0], mask(question.evidence, question.keys)
    principle = f"The source says: “{masked}”" if masked and masked not in question.prompt else ""
    if question.options:
        return "Rule out the options that you are sure are wrong. What is left?", "", ""
    if GAP not in masked or not re.match(r"[^\W\d]", key):  # a problem to work, and no term to recall
        return "Say what is given and what is asked, and take the first step alone.", "", principle
    shape = " ".join(part[0] + "·" * (len(part) - 1) for part in key.split())
    return length_hint(key), "", f"{principle} It looks like this: {shape}".strip() if len(key) > 2 else principle
