"""Streams one reply from Claude, or from any server that speaks the same Messages API."""

import importlib
import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from yat.home.api_key import check_api_key
from yat.home.services import ANTHROPIC, Service
from yat.home.settings import Settings
from yat.model.abilities import Abilities
from yat.model.calls import Call, Calls
from yat.model.fitting import fitted, limit_passed, lowered, was_cut
from yat.model.refusals import NotServed, OverLimit, Temporary, beyond_model
from yat.model.request import BeyondModel, Incomplete, Json, ModelError, Request, text_in
from yat.records.kinds import ModelCalled
from yat.records.redaction import note_api_key

if TYPE_CHECKING:
    from yat.model.messages_api import MessagesApi

OnText = Callable[[str], None]
Trace = Callable[[ModelCalled], object]

SMALL_CLAUDE = "claude-haiku-5-5"
RETRY_WAITS = (0.5, 2.0)  # seconds before each further try, unless the server names its own
_LONGEST_WAIT = 60


class ModelClient:
    def __init__(self, settings: Settings, api_key: str, stop_reason: Callable[[], str | None] = lambda: None) -> None:
        check_api_key(settings, api_key)
        note_api_key(api_key)
        self.name, self.checks_replies = settings.model, settings.check_replies
        self._is_anthropic = settings.address == ANTHROPIC.address
        self._settings, self._api_key, self._stop_reason = settings, api_key, stop_reason
        self._api: MessagesApi | None = None
        self.on_request: Callable[[Request], None] = lambda request: None
        is_claude = settings.service == ANTHROPIC and self.name.startswith("claude-")
        self._small_name = settings.check_model or (SMALL_CLAUDE if is_claude else self.name)
        self._service = settings.service  # until the server shows itself to be another
        self._abilities: dict[str, Abilities] = {}  # by model
        self._calls = Calls()
        self.retry_waits: Sequence[float] = RETRY_WAITS

    def stop_reason(self) -> str | None:
        """Why it may make no further call, in words for the learner. The cap does not stop a model that is free."""
        return None if self._settings.service.is_free else self._stop_reason()

    def service(self) -> Service:
        """The one that the server has shown itself to be, or else the one in the settings."""
        return self._service

    def abilities(self) -> Abilities:
        """The server is asked once, and a request that it refuses lowers them. Only Stop makes this raise."""
        with self._calls.open() as call:
            return self._abilities_of(self.name, call)

    def small(self) -> "ModelClient":
        """The client for quick checks, on the cheapest model that the server is known to have."""
        return self if self._small_name == self.name else _SmallClient(self)

    def cancel(self) -> bool:
        """From any thread: each call in progress raises KeyboardInterrupt. Returns whether there was one."""
        return self._calls.cancel()

    def api(self) -> "MessagesApi":
        from yat.model.messages_api import MessagesApi  # waits for `warm_up` if that is still loading it

        self._api = self._api or MessagesApi(self._settings, self._api_key)
        return self._api

    def warm_up(self) -> None:
        """The SDK takes seconds to import, which the learner can spend reading the opener."""
        threading.Thread(target=importlib.import_module, args=["yat.model.messages_api"], daemon=True).start()

    def stream(self, request: Request, on_text: OnText, trace: Trace) -> list[Json]:
        """Returns the reply's blocks as they must be sent back, thinking included. Every call is traced."""
        if reason := self.stop_reason():
            raise ModelError(reason)
        with self._calls.open() as call:
            if request.for_small_model and self._small_name != self.name:
                try:
                    return self._send(call, self._small_name, request, on_text, trace)
                except NotServed:
                    self._small_name = self.name
            return self._send(call, self.name, request, on_text, trace)

    def _abilities_of(self, model: str, call: Call) -> Abilities:
        if model not in self._abilities:
            found = Abilities()
            if not self._is_anthropic:
                self._service, found = call.run(lambda: self._ask_server(model))
            self._abilities.setdefault(model, found.overridden(self._settings.abilities))
        return self._abilities[model]

    def _ask_server(self, model: str) -> tuple[Service, Abilities]:
        from yat.model.discovery import Discovery  # with the HTTP library, which the opener must not wait for

        return Discovery(self._settings, self._api_key).describe(model)

    def _send(self, call: Call, model: str, request: Request, on_text: OnText, trace: Trace) -> list[Json]:
        abilities = self._abilities_of(model, call)
        sent = fitted(request, self._service, abilities)
        if limit := limit_passed(sent, abilities):
            raise BeyondModel(beyond_model(limit, model, self._service, abilities.context_tokens))
        self.on_request(request)
        exchange = _Exchange(call, model, sent, on_text, self.retry_waits)
        api = self._api or call.run(self.api)
        try:
            blocks = exchange.traced(api, self._settings.billed_name(model), trace)
        except OverLimit as refusal:
            self._abilities[model] = lowered(abilities, refusal, sent)
            if exchange.has_shown_text:
                raise Incomplete("cut", str(refusal)) from None
            if self._abilities[model] == abilities:
                raise
            # This raises BeyondModel, unless all that did not fit was the room asked for the reply.
            return self._send(call, model, request, on_text, trace)
        except Incomplete:  # which is how a reply to a cut prompt often ends
            self._check_for_cut(model, sent, exchange)
            raise
        self._check_for_cut(model, sent, exchange)
        if request.one_off:
            on_text(text_in(blocks))
        return blocks

    def _check_for_cut(self, model: str, sent: Request, exchange: "_Exchange") -> None:
        abilities = self._abilities[model]
        if was_cut(sent, self._service, abilities, exchange.tokens):
            self._abilities[model] = lowered(abilities, OverLimit("", "context"), sent)
            if not exchange.has_shown_text:  # the counts come last, and what the learner has read must stand
                raise BeyondModel(beyond_model("context", model, self._service, abilities.context_tokens))


class _SmallClient(ModelClient):
    """Sends through the lesson's client, and so shares its cap, its `on_request` and its cancelling."""

    def __init__(self, lesson: ModelClient) -> None:
        super().__init__(lesson._settings, lesson._api_key, lesson.stop_reason)
        self._lesson, self._calls = lesson, lesson._calls
        self.name = self._small_name = lesson._small_name

    def abilities(self) -> Abilities:
        with self._calls.open() as call:
            return self._lesson._abilities_of(self._lesson._small_name, call)

    def stream(self, request: Request, on_text: OnText, trace: Trace) -> list[Json]:
        try:
            return self._lesson.stream(replace(request, for_small_model=True), on_text, trace)
        finally:
            self.name = self._small_name = self._lesson._small_name


class _Exchange:
    """One request, sent again while its failure may pass and the learner has seen none of the reply."""

    def __init__(self, call: Call, model: str, request: Request, on_text: OnText, waits: Sequence[float]) -> None:
        self._call, self._model, self._request, self._on_text, self._waits = call, model, request, on_text, waits
        self._tries: list[dict[str, int]] = [{}]  # the tokens of each
        self.has_shown_text = False

    @property
    def tokens(self) -> dict[str, int]:
        """Those of the last try."""
        return self._tries[-1]

    def traced(self, api: "MessagesApi", billed_name: str, trace: Trace) -> list[Json]:
        started = time.monotonic()
        status: Literal["ok", "failed", "interrupted"] = "failed"
        try:
            blocks = self._with_retries(api)
            status = "ok"
            return blocks
        except KeyboardInterrupt:
            status = "interrupted"
            raise
        finally:
            called = ModelCalled(
                purpose=self._request.purpose,
                model=billed_name,
                prompt_version=self._request.prompt_version,
                status=status,
                latency_ms=round(1000 * (time.monotonic() - started)),
                **sum(map(Counter, self._tries), Counter[str]()),
            )
            try:
                trace(called)
            except OSError as error:  # the reply matters more than its trace
                logging.getLogger(__name__).warning("Could not save the trace of a model call: %s", error)

    def _with_retries(self, api: "MessagesApi") -> list[Json]:
        call, waits = self._call, [] if self._request.patience else list(self._waits)
        on_text = call.relayed(self._show)
        while True:
            try:
                return call.run(lambda: api.exchange(self._model, self._request, on_text, self.tokens.update))
            except Temporary as failure:
                if self.has_shown_text:
                    raise Incomplete("cut", str(failure)) from None
                if not waits or (failure.retry_after or 0) > _LONGEST_WAIT:
                    raise
                usual = waits.pop(0)
                call.sleep(failure.retry_after or usual)
                self._tries.append({})

    def _show(self, text: str) -> None:
        if text and not self._request.one_off:
            self.has_shown_text = True
            self._on_text(text)
