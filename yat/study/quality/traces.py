"""Keeps what each turn was given, in a file for each lesson. A request is stored as what it adds to the one before."""

import logging
from collections.abc import Iterator
from hashlib import sha256
from itertools import takewhile
from pathlib import Path

from pydantic import ValidationError

from yat.home.paths import Home
from yat.model.request import Json, Request, text_block
from yat.records.kinds import Frozen
from yat.records.record import Record
from yat.records.redaction import without_api_keys
from yat.study.lesson import Lesson


class TracedCall(Frozen):
    """None stands for what the last call of the same purpose had, and `kept` counts the messages shared with it."""

    purpose: str
    model: str
    prompt_version: str
    system: str | None
    tools: list[Json] | None
    tools_allowed: bool
    kept: int
    messages: list[Json]


class TracedTurn(Frozen):
    """A turn, up to its end or a pause."""

    turn: int
    day: str
    capability: str
    said: str | None  # the record of the learner's message
    context: dict[str, str]
    calls: list[TracedCall]
    steps: list[list[str]]  # the labels of each, from the start of the turn


def stand_in(text: str) -> str:
    """What a trace holds in place of the enrolment, which yat may read and must not copy."""
    return f"[enrolment, not copied; sha256 {sha256(text.encode()).hexdigest()[:16]}]"


class Tracer:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._requests: list[Request] = []
        self._latest: dict[str, Request] = {}  # by purpose

    def note(self, request: Request) -> None:
        self._requests.append(request)

    def write(
        self,
        lesson: Lesson,
        turn: int,
        capability: str,
        said: Record | None,
        context: dict[str, str],
        steps: list[list[str]],
    ) -> None:
        calls = [self._call(request, _model_of(request, lesson)) for request in self._requests]
        self._requests = []
        traced = TracedTurn(
            turn=turn,
            day=str(lesson.today),
            capability=capability,
            said=said.id if said else None,
            context=context,
            calls=calls,
            steps=steps,
        )
        line = without_api_keys(traced.model_dump_json())
        if calls and (told := lesson.briefing.told_enrolment):
            line = line.replace(told, stand_in(told))
        path = self._home.traces / lesson.env.name / f"{lesson.id}.jsonl"
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.write(line + "\n")
        except OSError as error:  # the lesson matters more than its trace
            self._latest = {}
            logging.getLogger(__name__).warning("Could not save the trace of a turn: %s", error)

    def _call(self, request: Request, model: str) -> TracedCall:
        last, self._latest[request.purpose] = self._latest.get(request.purpose), request
        pairs = zip(last.messages if last else (), request.messages, strict=False)
        kept = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        return TracedCall(
            purpose=request.purpose,
            model=model,
            prompt_version=request.prompt_version,
            system=None if last and last.system == request.system else request.system,
            tools=None if last and last.tools == request.tools else list(request.tools),
            tools_allowed=request.tools_allowed,
            kept=kept,
            messages=list(map(_without_pictures, request.messages[kept:])),
        )


def _model_of(request: Request, lesson: Lesson) -> str:
    if not lesson.client:
        return ""
    return (lesson.client.small() if request.for_small_model else lesson.client).name


def _without_pictures(part: Json) -> Json:
    """A learner's photo is never stored, and a book's figures are stored already."""
    if part.get("type") == "image":
        return text_block("[a picture, not copied]")
    inner = part.get("content")
    return part | {"content": list(map(_without_pictures, inner))} if isinstance(inner, list) else part


def trace_files(home: Home, env: str | None = None) -> list[Path]:
    """The oldest first."""
    paths = (path for path in home.traces.glob("*/*.jsonl") if env in (None, path.parent.name))
    return sorted(paths, key=lambda path: path.stem)


def read_trace(path: Path) -> Iterator[TracedTurn]:
    """The turns of a trace file, with every call made whole. A torn line ends it, as later calls build on it."""
    latest: dict[str, TracedCall] = {}
    for line in path.read_bytes().splitlines():
        try:
            traced = TracedTurn.model_validate_json(line)
        except ValidationError:
            return
        calls = []
        for call in traced.calls:
            last = latest.get(call.purpose, call)
            whole = {name: getattr(last, name) for name in ("system", "tools") if getattr(call, name) is None}
            whole |= {"kept": 0, "messages": [*last.messages[: call.kept], *call.messages]}
            latest[call.purpose] = call.model_copy(update=whole)
            calls.append(latest[call.purpose])
        yield traced.model_copy(update={"calls": calls})
