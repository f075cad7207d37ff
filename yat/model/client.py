"""Streams one reply from Claude, or from any server that speaks the same Messages API."""

import importlib
import logging
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from yat.home.settings import API_KEY_VARIABLE, Settings
from yat.model.abilities import Abilities
from yat.model.request import Json, ModelError, Request
from yat.records.kinds import ModelCalled
from yat.records.redaction import note_api_key

if TYPE_CHECKING:
    from yat.model.messages_api import MessagesApi


class ModelClient:
    def __init__(self, settings: Settings, api_key: str, stop_reason: Callable[[], str | None] = lambda: None) -> None:
        if not api_key:
            raise ModelError(
                f"The provider is anthropic, but {API_KEY_VARIABLE} is not set. Export your API key "
                "(any value does for a local server), or set YAT_PROVIDER=none."
            )
        if not api_key.isascii() or not api_key.isprintable():
            raise ModelError(f"{API_KEY_VARIABLE} holds characters that no API key has. Copy it again.")
        note_api_key(api_key)
        self.name = settings.model
        self._settings, self._api_key, self._stop_reason = settings, api_key, stop_reason
        self._api: MessagesApi | None = None
        self.on_request: Callable[[Request], None] = lambda request: None

    def stop_reason(self) -> str | None:
        """Why it may make no further call, in words for the learner."""
        return self._stop_reason()

    def abilities(self) -> Abilities:
        return Abilities()

    def small(self) -> "ModelClient":
        """The client for quick checks, on the cheapest model that the server is known to have."""
        return self

    def api(self) -> "MessagesApi":
        from yat.model.messages_api import MessagesApi  # waits for `warm_up` if that is still loading it

        self._api = self._api or MessagesApi(self._settings, self._api_key)
        return self._api

    def warm_up(self) -> None:
        """The SDK takes seconds to import, which the learner can spend reading the opener."""
        threading.Thread(target=importlib.import_module, args=["yat.model.messages_api"], daemon=True).start()

    def stream(
        self, request: Request, on_text: Callable[[str], None], trace: Callable[[ModelCalled], object]
    ) -> list[Json]:
        """Returns the reply's blocks as they must be sent back, thinking included. Every call is traced."""
        if reason := self.stop_reason():
            raise ModelError(reason)
        self.on_request(request)
        api = self.api()
        started = time.monotonic()
        tokens: dict[str, int] = {}
        status: Literal["ok", "failed", "interrupted"] = "failed"
        try:
            blocks = api.exchange(request, on_text, tokens.update)
            status = "ok"
            return blocks
        except KeyboardInterrupt:
            status = "interrupted"
            raise
        finally:
            call = ModelCalled(
                purpose=request.purpose,
                model=self.name,
                prompt_version=request.prompt_version,
                status=status,
                latency_ms=round(1000 * (time.monotonic() - started)),
                **tokens,
            )
            try:
                trace(call)
            except OSError as error:  # the reply matters more than its trace
                logging.getLogger(__name__).warning("Could not save the trace of a model call: %s", error)
