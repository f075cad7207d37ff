"""Reads what `deeptutor run --format json` prints. Its exit code is 0 even when its model failed."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from yat.text.cleaning import clean, one_line
from yat.text.tokens import shorten

# Its report ends in HTML, and links into it.
_REFERENCES = re.compile(r'<details id="references".*?</details>| ?\[\d+\]\(#ref-[^)]*\)', re.DOTALL)
_INSIDE_CODE = re.compile(r"(?<=[A-Za-z0-9\[])[^\x00-\x7f]\ufe0f?(?=[A-Za-z0-9\]-])")
_LIKELY_IN_CODE = "a b m o v x ab id ok on up end key new one two top back date link zero 100"


@dataclass(frozen=True)
class QuizQuestion:
    question: str
    answer: str
    options: dict[str, str]
    explanation: str


@dataclass(frozen=True)
class DeepTutorRun:
    session_id: str | None = None
    text: str = ""
    files: tuple[str, ...] = ()  # of the knowledge base, that it retrieved from
    pairs: tuple[QuizQuestion, ...] = ()
    fault: str = ""


def read_run(output: str) -> DeepTutorRun:
    events = list(_events(output))
    result, done = (next((e for e in reversed(events) if e.get("type") == last), None) for last in ("result", "done"))
    answer, status = _dig(result, "metadata", "response"), _dig(done, "metadata", "status") or "completed"
    errors = [str(event.get("content")) for event in events if event.get("type") == "error"]
    fault = ""
    if status != "completed" or (errors and not result):
        fault = f"DeepTutor's run failed ({shorten(one_line(errors[-1] if errors else str(status)), 200)})."
    elif not (result or done):
        fault = "DeepTutor's run ended with no result."
    narrated = "".join(str(event.get("content") or "") for event in events if event.get("type") == "content")
    rows = _dig(result, "metadata", "summary", "results")
    return DeepTutorRun(
        session_id=next((clean(str(event["session_id"])) for event in events if event.get("session_id")), None),
        text=_REFERENCES.sub("", _text(answer if isinstance(answer, str) and answer.strip() else narrated)).strip(),
        files=tuple(dict.fromkeys(file for event in events for file in _retrieved(event))),
        pairs=tuple(_pair(pair) for row in _listed(rows) if isinstance(pair := _dig(row, "qa_pair"), dict)),
        fault=fault,
    )


def _events(output: str) -> Iterator[dict[str, Any]]:
    for line in output.split("\n"):
        with suppress(ValueError, RecursionError):  # a log line, or a torn one
            if isinstance(event := json.loads(line, strict=False), dict):
                yield event


def _retrieved(event: dict[str, Any]) -> list[str]:
    """Only `chat` sends a `sources` event. The others name theirs in the result of the `rag` tool."""
    is_search = event.get("type") == "tool_result" and _dig(event, "metadata", "tool") == "rag"
    holder = _dig(event, "metadata", "tool_metadata") if is_search else event.get("metadata")
    sources = _listed(_dig(holder, "sources")) if is_search or event.get("type") == "sources" else []
    return [clean(str(_dig(one, "title") or "?")) for one in sources if _dig(one, "type") in (None, "rag")]


def _pair(pair: dict[str, Any]) -> QuizQuestion:
    options = pair.get("options")
    return QuizQuestion(
        _text(pair.get("question")),
        _text(pair.get("correct_answer")),
        {letter: _text(option) for letter, option in options.items()} if isinstance(options, dict) else {},
        _text(pair.get("explanation")),
    )


def _text(value: object) -> str:
    """Its printer turns the `:b:` of `items[a:b:c]` into an emoji, even inside JSON."""
    return clean(_INSIDE_CODE.sub(lambda found: _as_typed(found[0]), "" if value is None else str(value))).strip()


def _as_typed(symbol: str) -> str:
    from rich.emoji import Emoji

    codes = (f":{name}:" for name in _LIKELY_IN_CODE.split())
    return next((code for code in codes if Emoji.replace(code) == symbol), symbol)


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
