"""Has a model say whether a reply gives a sealed key away in other words, which rules cannot see."""

from collections.abc import Sequence
from typing import Literal

from yat.home.harness.prompts import harness_text
from yat.model.request import ModelError
from yat.records.kinds import Frozen
from yat.rules.forms.catalogue import form_of
from yat.rules.project.solving import results_ahead
from yat.study.lesson import Lesson
from yat.study.model_calls.quick_check import QuickCheck
from yat.text.tokens import shorten

PURPOSE = "reply-check"
Finding = Literal["gives", "helps", "unrelated"]
_EARLIER_REPLIES = 3
_TEXT_CHARS = 1500


class _Checked(Frozen):
    finding: Finding


def _check() -> QuickCheck[_Checked]:
    return QuickCheck(PURPOSE, harness_text("agents/reply-check.md"), _Checked, "finding")


def can_check_meaning(lesson: Lesson) -> bool:
    return _check().suits_model(lesson)


def open_keys(lesson: Lesson) -> list[tuple[str, str]]:
    """Each question that the learner has yet to answer, with its key."""
    waiting = [asked.question for asked in (lesson.sealed_question, lesson.parked) if asked]
    found = [("\n".join([one.prompt, *form_of(one).lines()]), form_of(one).key_for_model()) for one in waiting]
    solving = lesson.progress.solving if lesson.focus else None
    results = results_ahead(solving, lesson.progress.lessons.learner_messages)
    return found + ([(solving.problem, " / ".join(results))] if solving and results else [])


def check_meaning(lesson: Lesson, reply: str, message: str, earlier: Sequence[str]) -> Finding:
    """`earlier` are the tutor's replies on this question. Raises ModelError if the reply could not be checked."""
    questions, keys = zip(*open_keys(lesson), strict=True)
    task = {
        "question": "\n\n".join(shorten(question, _TEXT_CHARS) for question in questions),
        "key": "\n\n".join(shorten(key, _TEXT_CHARS) for key in keys),
        "earlier": list(earlier[-_EARLIER_REPLIES:]),
        "learner": shorten(message, _TEXT_CHARS),
        "reply": reply,
    }
    try:
        return _check().ask(lesson, task).finding
    except ModelError as error:
        raise ModelError(
            f"The tutor's reply could not be checked for the answer, so it is not shown. {error}"
        ) from None
