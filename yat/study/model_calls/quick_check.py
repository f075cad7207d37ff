"""Puts a short question about the lesson to the small, cheap model."""

from collections.abc import Callable
from typing import NamedTuple

from yat.home.harness.prompts import prompt_version
from yat.model.client import ModelClient
from yat.model.request import Json, Request
from yat.records.kinds import ModelCalled
from yat.study.model_calls.structured import Shape, ask_for_json
from yat.study.study import Study


class _SmallCaller(NamedTuple):
    client: ModelClient
    study: Study

    def trace(self, call: ModelCalled) -> None:
        self.study.trace(call)


def quick_check(
    study: Study,
    purpose: str,
    instructions: str,
    task: Json,
    shape: type[Shape],
    fault_in: Callable[[Shape], str | None] = lambda reply: None,
) -> Shape:
    """The instructions show the reply's shape by example, since a small model copies a JSON schema back."""
    assert study.client
    request = Request(purpose, prompt_version(), instructions, (), [])
    given = {name: value for name, value in task.items() if value}
    return ask_for_json(_SmallCaller(study.client.small(), study), request, given, shape, fault_in)
