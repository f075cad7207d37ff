"""Sends a job's deferred requests as a Message Batch, and collects it. Each step is recorded before the next."""

import json
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

from yat.home.paths import Home, write_whole
from yat.model.batching import BatchingClient, BatchRefusedError, BatchResult, NoSuchBatchError, StoredReply
from yat.model.request import JSON_TOKENS, ModelError, Request, Unusable
from yat.pipeline.run_ledger import Run
from yat.records.journal import sync_folder
from yat.records.kinds import BatchClosed, BatchRequest, BatchSubmitted, Data, ModelCalled
from yat.rules import model_calls, spending
from yat.rules.model_calls import ModelCalls
from yat.study.model_calls.usage import SpendingMeter
from yat.text.tokens import counted

if TYPE_CHECKING:
    from yat.model.batches_api import BatchesApi

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 60.0  # seconds between polls
_MAX_REQUESTS = 1000  # keeps a batch far below the API's limit on size; the rest go in the next
_CHARS_PER_TOKEN = 3  # of JSON with its escapes; low, so that an estimate errs on the dear side
_KEPT_SECONDS = 30 * 24 * 3600  # a reply that no job has asked for by then answers a question that has changed


@dataclass
class OpenBatches:
    """What the jobs of one run share, since any of them may collect another's batch."""

    fold: ModelCalls
    sent: set[str] = field(default_factory=set)  # by this run, which does not send a failed request again
    failures: dict[str, ModelError] = field(default_factory=dict)
    calls: list[ModelCalled] = field(default_factory=list)  # that this run has collected
    turn: Lock = field(default_factory=Lock)


class Batches:
    """The batches of one job in one env."""

    def __init__(
        self, run: Run, env: str, client: BatchingClient, shared: OpenBatches, meter: SpendingMeter, deadline: float
    ) -> None:
        self.client, self.problems = client, list[str]()
        self._run, self._env, self._shared, self._meter, self._deadline = run, env, shared, meter, deadline

    @cached_property
    def _api(self) -> "BatchesApi":
        from yat.model.batches_api import BatchesApi  # a night with nothing to ask need not load the SDK

        return BatchesApi(self.client.api())

    @property
    def _open(self) -> dict[str, BatchSubmitted]:
        return self._shared.fold.open_batches

    def collect(self) -> bool:
        """Takes in every open batch that has ended. Returns whether the server could be asked about them all."""
        was_reached = True
        with self._taking_turn():
            for record, batch in list(self._open.items()):
                try:
                    self._collect(record, batch)
                except NoSuchBatchError as error:
                    self._record(BatchClosed(outcome="lost" if batch.batch_id else "unsent"), record)
                    self.problems += [f"{error} Its requests are made again."] * bool(batch.batch_id)
                except ModelError as error:
                    self.problems.append(f"{error} The next run tries again to collect the batch.")
                    self.client.note(error)
                    was_reached = False
        return was_reached

    def send_and_wait(self) -> bool:
        """Sends the deferred requests and waits for them. False if a later run will have to collect them."""
        client = self.client
        with self._taking_turn():  # so that two jobs do not both count on what is left under the cap
            wanted = [key for key in client.deferred if not stored_reply(self._run.home, key)]
            under_way = self._under_way()
            if new := self._affordable(key for key in wanted if key not in under_way):
                self._submit(new)
        awaited, pause = client.under_way & client.deferred.keys(), _FIRST_PAUSE
        while awaited and self.collect() and awaited <= client.under_way and time.monotonic() < self._deadline:
            time.sleep(max(0, min(pause, self._deadline - time.monotonic())))
            pause = min(2 * pause, _LONGEST_PAUSE)
        if awaited and awaited <= client.under_way:
            waiting = counted(len(awaited), "request")
            self.problems.append(f"A batch of {waiting} is still under way. The next run collects it.")
            return False
        return True

    def _affordable(self, keys: Iterable[str]) -> dict[str, Request]:
        """A batch is priced only afterwards, so it takes no more than the cap allows at the longest replies."""
        left, requests = self._meter.dollars_left(), dict[str, Request]()
        for batch in self._open.values():  # these will be charged too
            count = len(batch.requests)
            left -= (
                spending.cost(
                    spending.ModelUsage("", batch.model, True, count, 0, count * JSON_TOKENS), self._meter.budget
                )
                or 0
            )
        for key in keys:
            request = self.client.deferred[key]
            size = len(json.dumps([request.system, request.messages])) // _CHARS_PER_TOKEN
            dearest = spending.ModelUsage(request.purpose, self.client.name, True, 1, 0, request.max_tokens, 0, size)
            left -= spending.cost(dearest, self._meter.budget) or 0
            if requests and (left < 0 or len(requests) == _MAX_REQUESTS):
                break
            requests[key] = request
        return requests

    def _submit(self, requests: dict[str, Request]) -> None:
        client = self.client
        listed = tuple(
            BatchRequest(key=key, env=self._env, purpose=one.purpose, prompt_version=one.prompt_version)
            for key, one in requests.items()
        )
        # Recorded first with no id: a run that dies before the server's answer leaves enough to find the batch.
        batch = BatchSubmitted(batch_id="", model=client.name, requests=listed)
        intent = self._record(batch)
        self._shared.sent |= requests.keys()
        try:
            self._record(batch.model_copy(update={"batch_id": self._api.submit(requests)}), intent)
        except NoSuchBatchError:
            self._record(BatchClosed(outcome="unsent"), intent)
            self.problems.append("The model's server has no Message Batches, so its calls were made one by one.")
            client.queues = False
        except ModelError as error:
            if isinstance(error, BatchRefusedError):
                self._record(BatchClosed(outcome="unsent"), intent)
            client.failures |= dict.fromkeys(client.deferred, error)
            client.note(error)

    def _collect(self, record: str, batch: BatchSubmitted) -> None:
        if not batch.batch_id:
            if not (found := self._api.find([request.key for request in batch.requests])):
                return
            batch = batch.model_copy(update={"batch_id": found})
            record = self._record(batch, record)
        if not self._api.has_ended(batch.batch_id):
            return
        results = self._api.results(batch.batch_id)
        missing = BatchResult(failure=ModelError("The batch gave no result for a request."))
        for request in batch.requests:
            result = results.get(request.key, missing)
            paid_for = str(result.failure) if isinstance(result.failure, Unusable) else result.blocks
            if paid_for and request.env:  # it has no env if `yat forget` ran meanwhile
                keep_reply(self._run.home, request.key, paid_for)
            elif result.failure and request.key in self._shared.sent:
                self._shared.failures[request.key] = result.failure
            call = ModelCalled(
                purpose=request.purpose,
                model=batch.model,
                prompt_version=request.prompt_version,
                status="failed" if result.failure else "ok",
                latency_ms=0,
                batch=True,
                **result.tokens,
            )
            self._record(call, record)
            self._shared.calls.append(call)
        self._record(BatchClosed(outcome="ended"), record)

    @contextmanager
    def _taking_turn(self) -> Iterator[None]:
        with self._shared.turn:
            yield
            self.client.under_way = self._under_way()
            self.client.failures |= self._shared.failures

    def _under_way(self) -> set[str]:
        return {request.key for batch in self._open.values() for request in batch.requests if request.env}

    def _record(self, data: Data, *cites: str) -> str:
        record = self._run.journal.append(data, cites=cites)
        model_calls.apply(self._shared.fold, record)
        return record.id


def keep_reply(home: Home, key: str, reply: StoredReply) -> None:
    """Until a job has used it. It is a file and no record, since raw replies would swell the fold for ever."""
    write_whole(home.batch_replies / f"{key}.json", json.dumps(reply).encode())
    sync_folder(home.batch_replies)


def stored_reply(home: Home, key: str) -> StoredReply | None:
    try:
        reply: StoredReply = json.loads((home.batch_replies / f"{key}.json").read_bytes())
    except (FileNotFoundError, ValueError):  # a damaged one is asked for again
        return None
    return reply


def drop_replies(home: Home, used: Collection[str]) -> None:
    for path in home.batch_replies.glob("*.json"):
        if path.stem in used or time.time() - path.stat().st_mtime > _KEPT_SECONDS:
            path.unlink(missing_ok=True)


def has_replies(home: Home) -> bool:
    return any(home.batch_replies.glob("*.json"))
