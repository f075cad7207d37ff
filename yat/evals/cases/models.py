"""The model clients of an evals run. A case plays in a scratch home, but its calls count against the learner's cap."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NoReturn

from yat.home.api_key import find_api_key
from yat.home.home_lock import occupy
from yat.home.paths import Home
from yat.home.settings import Clock, Settings
from yat.model.client import ModelClient
from yat.model.request import BeyondModel, Incomplete, Json, ModelError, Request, Unusable, text_in
from yat.records.journal import Journal
from yat.records.kinds import ModelCalled
from yat.study.model_calls.usage import SpendingMeter
from yat.warehouse.connection import Warehouse

Role = Literal["tutor", "judge"]

_PURPOSE = "eval-"  # so that `yat usage` tells these calls from a lesson's
_FAILURES_IN_A_ROW = 3  # then the other cases need not each wait for the same failure


class Models:
    """Shared by the threads of a run. Raises YatError if there is no API key, or nothing left under the cap."""

    def __init__(self, home: Home, settings: Settings) -> None:
        home.create()
        occupy(home, self)
        clock = Clock.of(settings)
        self.names: dict[Role, str] = {"tutor": settings.model, "judge": settings.judge_model or settings.model}
        self.settings, self.api_key = settings, find_api_key(settings).strip()
        self._meter = SpendingMeter(home, Warehouse(home.warehouse), clock, settings.budget)
        self._journal = Journal(home.tracker, clock, "evals")
        self._failures: dict[Role, list[str]] = {"tutor": [], "judge": []}
        self._lock = threading.Lock()  # the meter has one connection
        if reason := CaseClient(self, "tutor").stop_reason():
            raise ModelError(reason)

    def stop_reason(self, role: Role) -> str | None:
        with self._lock:
            failures = self._failures[role]
            if len(failures) >= _FAILURES_IN_A_ROW:
                return failures[-1]
            return None if self.settings.service.is_free else self._meter.stop_reason(self.names[role])

    def trace(self, call: ModelCalled) -> None:
        with self._lock:
            self._journal.append(call)

    def note(self, role: Role, failure: str | None) -> None:
        with self._lock:
            self._failures[role] = [*self._failures[role], failure] if failure else []


class CaseClient(ModelClient):
    """Remembers why a call failed. The lesson goes on without the model, but the case must then not be graded."""

    def __init__(self, models: Models, role: Role) -> None:
        super().__init__(models.settings.model_copy(update={"model": models.names[role]}), models.api_key)
        self._models, self._role = models, role
        self.calls = 0
        self.written: list[tuple[str, str]] = []  # each reply's purpose and text, before the engine has read it
        self.trouble = ""

    @property
    def client(self) -> ModelClient:
        """With `trace`, this makes it the caller of its own structured calls."""
        return self

    def trace(self, call: ModelCalled) -> None:
        self._models.trace(call)

    def stop_reason(self) -> str | None:
        reason = self._models.stop_reason(self._role)
        self.trouble = self.trouble or reason or ""
        return reason

    def stream(
        self, request: Request, on_text: Callable[[str], None], trace: Callable[[ModelCalled], object]
    ) -> list[Json]:
        self.calls += 1
        try:
            blocks = super().stream(replace(request, purpose=_PURPOSE + request.purpose), on_text, self.trace)
        except ModelError as error:
            if not isinstance(error, BeyondModel | Incomplete | Unusable):  # the model's own faults, which are graded
                self.trouble = str(error)
                self._models.note(self._role, self.trouble)
            raise
        self._models.note(self._role, None)
        self.written.append((request.purpose, text_in(blocks)))
        return blocks


class NoCalls(ModelClient):
    """Makes the engine take the path that it takes with a model, for turns whose replies are recorded."""

    REFUSAL = "No call is made while a draft is checked."
    calls = 0
    written: Sequence[tuple[str, str]] = ()

    def __init__(self) -> None:
        super().__init__(Settings(), "unused")

    def warm_up(self) -> None:
        """There is no SDK to load."""

    def api(self) -> NoReturn:
        raise ModelError(self.REFUSAL)
