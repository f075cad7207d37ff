"""A model client for one job of a flow. It answers from earlier batches, and queues the other requests."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256

from yat.model.client import ModelClient, OnText, Trace
from yat.model.refusals import Temporary
from yat.model.request import Deferred, Json, ModelError, Request, Unusable, text_in
from yat.records.kinds import ModelCalled

StoredReply = list[Json] | str  # its blocks, or why it is of no use


class NoSuchBatchError(ModelError):
    """The server does not know this batch, or has no batches at all."""


class BatchRefusedError(ModelError):
    """The server turned the call down, so it made no batch."""


class BatchThrottledError(BatchRefusedError, Temporary):
    """It may take the same batch in a moment."""


@dataclass(frozen=True)
class BatchResult:
    blocks: list[Json] = field(default_factory=list)
    tokens: dict[str, int] = field(default_factory=dict)
    failure: ModelError | None = None


class BatchingClient(ModelClient):
    def __init__(self, live: ModelClient, stored: Callable[[str], StoredReply | None], *, queues: bool) -> None:
        """With `queues` false, a request that no batch holds is sent at once."""
        super().__init__(live._settings, live._api_key, live.stop_reason)
        self.queues, self._stored = queues, stored
        self.outage: Temporary | None = None  # the last failure that may pass
        self.calls: list[ModelCalled] = []  # that were sent at once
        self.under_way: set[str] = set()
        self.failures: dict[str, ModelError] = {}
        self.served: set[str] = set()
        self.deferred: dict[str, Request] = {}

    def small(self) -> ModelClient:
        """A batch is priced and keyed by one model."""
        return self

    def stream(self, request: Request, on_text: OnText, trace: Trace) -> list[Json]:
        key = self._key_of(request)
        if blocks := self._stored(key):
            self.served.add(key)
            if isinstance(blocks, str):
                raise Unusable(blocks)
            on_text(text_in(blocks))
            return blocks
        if key not in self.under_way:
            if key in self.failures:
                raise self.failures[key]
            if reason := self.stop_reason():
                raise ModelError(reason)
            if not self.queues:
                return self._send_at_once(request, on_text, trace)
        # A job's next request may hold what it makes of the last reply. Sent now, it would be paid for again then.
        if request.identity or not self.deferred:
            self.deferred.setdefault(key, request)
        raise Deferred("The request waits in a batch.")

    def _send_at_once(self, request: Request, on_text: OnText, trace: Trace) -> list[Json]:
        def counted(call: ModelCalled) -> None:
            self.calls.append(call)
            trace(call)

        try:
            return super().stream(request, on_text, counted)
        except ModelError as failure:
            self.note(failure)
            raise

    def note(self, failure: ModelError) -> None:
        if isinstance(failure, Temporary):
            self.outage = failure

    def _key_of(self, request: Request) -> str:
        """The request's checksum, in 64 characters, which is as long as a batch's `custom_id` may be."""
        first, *later = request.messages
        parts = [self.name, request.system, request.tools, request.identity or first, later]
        return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
