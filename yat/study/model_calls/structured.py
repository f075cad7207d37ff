"""Asks the model for JSON of a given shape. Local servers ignore schemas, so it is stated, validated and repaired."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from yat.home.harness.prompts import harness_text, prompt_version
from yat.model.client import ModelClient
from yat.model.request import JSON_TOKENS, Json, Request, Unusable, json_in, text_in, user_message
from yat.records.kinds import ModelCalled

Shape = TypeVar("Shape", bound=BaseModel)
_ATTEMPTS = 2


class Caller(Protocol):
    """A model, and somewhere to trace its calls. A `Study` is one."""

    @property
    def client(self) -> ModelClient | None: ...

    def trace(self, call: ModelCalled) -> None: ...


def structured(
    caller: Caller,
    purpose: str,
    task: Json,
    shape: type[Shape],
    fault_in: Callable[[Shape], str | None],
    patience: float | None = None,
    identity: str = "",
) -> Shape:
    """The model's reply to `task`, under `harness/agents/<purpose>.md`. If `fault_in` names a fault, it retries."""
    system = harness_text(f"agents/{purpose}.md", schema=json.dumps(shape.model_json_schema()))
    request = Request(
        purpose, prompt_version(), system, (), [], patience=patience, identity=identity, max_tokens=JSON_TOKENS
    )
    return ask_for_json(caller, request, task, shape, fault_in)


def ask_for_json(
    caller: Caller, request: Request, task: Json, shape: type[Shape], fault_in: Callable[[Shape], str | None]
) -> Shape:
    """As `structured`, for a request with instructions of its own. `task` becomes its first message."""
    assert caller.client
    messages = [user_message(json.dumps(task, ensure_ascii=False))]
    for _ in range(_ATTEMPTS):
        blocks = caller.client.stream(replace(request, messages=tuple(messages), one_off=True), _discard, caller.trace)
        try:
            reply = shape.model_validate_json(json_in(text_in(blocks)))
            fault = fault_in(reply)
        except ValidationError as error:
            first = error.errors()[0]
            fault = (
                "it is not JSON"
                if first["type"] == "json_invalid"
                else f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
            )
        if not fault:
            return reply
        repair = user_message(harness_text("agents/repair.md", fault=fault))
        messages += [{"role": "assistant", "content": blocks}, repair]
    raise Unusable(f"The model's reply could not be verified ({fault}).")


def _discard(text: str) -> None:
    """The streamed text may hold a key, so none of it reaches the learner."""
