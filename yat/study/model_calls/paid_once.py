"""Keeps a model's JSON replies as records, and cuts a long task into requests that fit the model."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha256
from typing import TypeVar

from pydantic import BaseModel

from yat.home.harness.prompts import prompt_version
from yat.model.client import ModelClient
from yat.model.request import Deferred, tokens_in
from yat.records import kinds
from yat.study.study import Study

Shape = TypeVar("Shape", bound=BaseModel)
Item = TypeVar("Item")
Made = TypeVar("Made")
_INSTRUCTIONS = 1500  # tokens of an agent's prompt with its schema, at most
_LEAST_ROOM = 300


def paid_once(study: Study, purpose: str, task: object, shape: type[Shape], ask: Callable[[], Shape]) -> Shape:
    """The recorded reply to `task`. If there is none, `ask` gets it from the model."""
    assert study.client
    key = sha256(json.dumps([purpose, task, prompt_version(), study.client.name]).encode()).hexdigest()
    if key not in study.progress.model_calls.replies:
        study.record(kinds.ModelAnswered(purpose=purpose, key=key, text=ask().model_dump_json(exclude_defaults=True)))
    return shape.model_validate_json(study.progress.model_calls.replies[key])


def room_for_task(client: ModelClient, most: int) -> int:
    """The tokens that a task may take: no more than half of what the instructions leave, so that the reply fits."""
    context = client.abilities().context_tokens
    return most if context is None else min(most, max(_LEAST_ROOM, (context - _INSTRUCTIONS) // 2))


def in_parts(items: Iterable[Item], room: int, sent: Callable[[Sequence[Item]], object]) -> Iterator[list[Item]]:
    """Runs of items whose `sent` form fits in `room` tokens. An item that is too long by itself goes alone."""
    part = list[Item]()
    for item in items:
        if part and tokens_in(sent([*part, item])) > room:
            yield part
            part = []
        part.append(item)
    if part:
        yield part


def all_of(calls: Iterable[Callable[[], Made]]) -> list[Made]:
    """What each call returns. If one is deferred the others are still made, so that they join the same batch."""
    made, deferred = [], None
    for call in calls:
        try:
            made.append(call())
        except Deferred as error:
            deferred = error
    if deferred:
        raise deferred
    return made
