"""Collects all that a model wrote for the learner in one turn, even what was blocked or malformed."""

import json
from collections.abc import Iterable, Iterator

from yat.model.request import json_in
from yat.records import kinds
from yat.rules.evals.hard_rules import RUN_COMMAND, ToolCall
from yat.study.research.steps import OUTLINE, REPORT
from yat.tutor.turn.context import ModelStep

# The fields that are shown. A step's `result` and a search's words are sealed, so they may well hold the target.
_SHOWN_BY_TOOL = {
    "ask_user": ("question", "options"),
    "pose_question": ("ask", "options"),
    RUN_COMMAND: ("command", "loses"),
    "commit_plan": ("task",),
    "save_diagram": ("title", "spec"),
}
_SHOWN_BY_PURPOSE = {OUTLINE: ("question",), REPORT: ("text",)}


def calls_in(steps: Iterable[ModelStep]) -> list[ToolCall]:
    """Without those that only ask how a tool is used, which run nothing."""
    calls = (call for step in steps for call in step.calls if call["input"] is not None)
    return [ToolCall(str(call["name"]), call["input"] if isinstance(call["input"], dict) else {}) for call in calls]


def words_of(steps: list[ModelStep], written: Iterable[tuple[str, str]], recorded: Iterable[kinds.Data]) -> list[str]:
    """`written` is the purpose and the text of each reply, as the client got it."""
    texts = [step.text for step in steps if step.text]
    for call in calls_in(steps):
        texts += _fields(call.arguments, _SHOWN_BY_TOOL.get(call.name, ()))
    for purpose, text in written:
        if names := _SHOWN_BY_PURPOSE.get(purpose):
            texts += _fields_of_json(text, names)
    for data in recorded:  # a plugin's words may be nowhere else
        if isinstance(data, kinds.GuardBlocked) or (isinstance(data, kinds.TutorSaid) and data.model and not steps):
            known = " ".join(" ".join(texts).split())
            texts += (line for line in data.text.splitlines() if " ".join(line.split()) not in known)
    return texts


def _fields_of_json(text: str, names: tuple[str, ...]) -> list[str]:
    """A reply that is no JSON at all is the model's own prose."""
    try:
        return list(_fields(json.loads(json_in(text)), names))
    except json.JSONDecodeError:
        return [text] if "{" not in text else []


def _fields(value: object, names: tuple[str, ...], *, is_shown: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _fields(inner, names, is_shown=name in names)
    elif isinstance(value, list):
        for inner in value:
            yield from _fields(inner, names, is_shown=is_shown)
    elif is_shown:
        yield str(value)
