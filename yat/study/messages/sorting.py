"""Has a model say whether a message answers what was asked. Without the key, it cannot pick out a right part."""

from typing import Literal

from yat.home.harness.prompts import harness_text
from yat.records.kinds import Frozen
from yat.study.model_calls.quick_check import QuickCheck
from yat.study.study import Study
from yat.text.tokens import shorten

PURPOSE = "message-sort"
_ASKED_CHARS = 1200


class SortedMessage(Frozen):
    kind: Literal["answer", "hint", "other", "both"]
    answer: str = ""  # of `both`: the words that answer


def _check() -> QuickCheck[SortedMessage]:
    return QuickCheck(PURPOSE, harness_text("agents/message-sort.md"), SortedMessage, "kind")


def can_read_answers(study: Study) -> bool:
    """Whether the lesson's own model may judge an answer. One that cannot tell an answer from a request may not."""
    assert study.client
    return study.client.small().name != study.client.name or _check().suits_model(study)


def sort_message(study: Study, asked: str, message: str, tutor_said: str = "") -> SortedMessage:
    """`tutor_said` is the tutor's last reply, if that came after the question. Raises ModelError."""

    def fault_in(found: SortedMessage) -> str | None:
        is_lost = found.kind == "both" and not (found.answer.strip() and found.answer in message)
        return "`answer` is not a part of the message, letter for letter" if is_lost else None

    task = {"asked": shorten(asked, _ASKED_CHARS), "tutor": tutor_said[-_ASKED_CHARS:], "message": message}
    return _check().ask(study, task, fault_in)
