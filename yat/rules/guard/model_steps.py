"""Labels one step of the model (thinking, a tool call, a reply), and names the ways in which it can be malformed."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

from yat.text.patterns import regex

StepLabel = Literal["think", "tool", "reply", "ask"]
StepFault = Literal["unknown-tool", "bad-arguments", "call-as-text", "empty", "cut"]

# For the learner, so none repeats what the model wrote.
FAULTS: dict[StepFault, str] = {
    "unknown-tool": "The model called a tool that it does not have.",
    "bad-arguments": "The model called a tool with bad arguments.",
    "call-as-text": "The model wrote a tool call as text.",
    "empty": "The model sent an empty reply.",
    "cut": "The model's reply was cut short.",
}
_MARKUP = r"<\|?/?(?:\w+:)?(?:tool_calls?|tool_use|function_calls|invoke name=|function=)|\[TOOL_CALLS\]"
_OPENS_DATA = regex(r'^[ \t]*(?:\[\s*)?\{\s*(?:"|\Z)', re.MULTILINE)


def labels_of(blocks: Sequence[Mapping[str, Any]], calls: Sequence[Mapping[str, Any]]) -> tuple[StepLabel, ...]:
    kinds, names = {block["type"] for block in blocks}, [call["name"] for call in calls]
    taken: dict[StepLabel, bool] = {
        "think": bool(kinds & {"thinking", "redacted_thinking"}),
        "reply": "text" in kinds,
        "tool": any(name != "ask_user" for name in names),
        "ask": "ask_user" in names,
    }
    return tuple(label for label, was in taken.items() if was)


def is_written_call(text: str, tools: Collection[str]) -> bool:
    """Whether the model wrote a tool call as text. A lesson on code may have a `lookup(key)` of its own."""
    names = "|".join(map(re.escape, tools)) or "(?!)"
    as_data = re.search(rf'"(?:name|tool|function)"\s*:\s*"(?:{names})"', text) and re.search(
        r'"(?:arguments|input|parameters|args)"\s*:', text
    )
    as_code = re.search(rf"^[ \t`]*(?:{names})\((?:\w+ ?= ?[\"'\[]|\{{).*\)[ \t`;]*$", text, re.MULTILINE)
    return bool(re.search(_MARKUP, text) or as_data or as_code)


def before_any_data(text: str) -> int:
    """The offset of the first line that opens JSON. It may be a call, so it waits for the reply's end."""
    found = _OPENS_DATA.search(text)
    return found.start() if found else len(text)
