"""Puts a short question about the lesson to the small, cheap model, once it has shown that it can answer such."""

import json
from collections.abc import Callable
from hashlib import sha256
from typing import Generic, NamedTuple

from yat.home.harness.prompts import prompt_version
from yat.home.paths import bundled
from yat.model.client import ModelClient
from yat.model.request import Json, ModelError, Request, Unusable
from yat.records.kinds import ModelAnswered, ModelCalled
from yat.study.model_calls.structured import Shape, ask_for_json
from yat.study.study import Study

_REPLY_TOKENS = 2048  # room to think, but a weak model that rambles is soon stopped
_PASSED, _FAILED = "passed", "failed"


class _SmallCaller(NamedTuple):
    client: ModelClient
    study: Study

    def trace(self, call: ModelCalled) -> None:
        self.study.trace(call)


class QuickCheck(NamedTuple, Generic[Shape]):
    purpose: str
    instructions: str  # they show the reply's shape by example, since a small model copies a JSON schema back
    shape: type[Shape]
    field: str  # of the shape, which holds the finding

    def ask(self, study: Study, task: Json, fault_in: Callable[[Shape], str | None] = lambda reply: None) -> Shape:
        """Raises ModelError, also if the model is not up to this check."""
        if not self.suits_model(study):
            raise ModelError("The model has failed its trial at this check.")
        return self._reply(study, task, fault_in)

    def suits_model(self, study: Study) -> bool:
        """Any model but Claude first gets a few clear cases, once: a weak one gives the same finding to everything."""
        assert study.client
        name = study.client.small().name
        if name.startswith("claude-"):
            return True
        key = sha256(f"{name}\n{self.instructions}".encode()).hexdigest()
        if key not in study.shared.model_calls.replies:
            outcome = _PASSED if self._passes_trial(study) else _FAILED
            study.record(ModelAnswered(purpose="trial", key=key, text=outcome), shared=True)
        return study.shared.model_calls.replies[key] == _PASSED

    def _passes_trial(self, study: Study) -> bool:
        lines = (bundled() / "evals" / "golden" / "model-trials.jsonl").read_text("utf-8").splitlines()
        cases = [case for case in map(json.loads, lines) if case["purpose"] == self.purpose]
        try:
            return all(getattr(self._reply(study, case["task"]), self.field) in case["passes"] for case in cases)
        except Unusable:
            return False

    def _reply(self, study: Study, task: Json, fault_in: Callable[[Shape], str | None] = lambda reply: None) -> Shape:
        assert study.client
        request = Request(self.purpose, prompt_version(), self.instructions, (), [], max_tokens=_REPLY_TOKENS)
        given = {name: value for name, value in task.items() if value}
        return ask_for_json(_SmallCaller(study.client.small(), study), request, given, self.shape, fault_in)
