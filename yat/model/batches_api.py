"""The Message Batches API, through the anthropic SDK."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import anthropic
import httpx2
from anthropic.types.messages import MessageBatchIndividualResponse, MessageBatchResult

from yat.model.batching import BatchRefusedError, BatchResult, BatchThrottledError, NoSuchBatchError
from yat.model.messages_api import MALFORMED, MessagesApi, blocks_of, tokens_of
from yat.model.refusals import Temporary
from yat.model.request import ModelError, Rejected, Request, Unusable

_SEARCHED = 100  # of the newest batches, for one whose id was lost


class BatchesApi:
    def __init__(self, api: MessagesApi) -> None:
        self._api, self._batches = api, api.sdk.messages.batches

    def submit(self, requests: Mapping[str, Request]) -> str:
        entries: list[Any] = [
            {"custom_id": key, "params": self._api.arguments(self._api.model, one)} for key, one in requests.items()
        ]
        with self._explained():
            # If only the answer was lost, a second try would make a second batch.
            return self._api.sdk.with_options(max_retries=0).messages.batches.create(requests=entries).id

    def has_ended(self, batch_id: str) -> bool:
        with self._explained():
            return self._batches.retrieve(batch_id).processing_status == "ended"

    def results(self, batch_id: str) -> dict[str, BatchResult]:
        # The SDK's own method sends the API key to any address that the batch names. A redirect elsewhere drops it.
        path = f"/v1/messages/batches/{quote(batch_id, safe='')}/results"
        with self._explained():
            body = self._api.sdk.get(path, cast_to=httpx2.Response, options={"follow_redirects": True}).content
            lines = (MessageBatchIndividualResponse.construct(**json.loads(line)) for line in body.splitlines() if line)
            return {line.custom_id: _result(line.result) for line in lines}

    def find(self, keys: Collection[str]) -> str | None:
        """The id of the batch of just these requests. None while a batch that may be it has not ended."""
        with self._explained():
            newest = self._batches.list(limit=_SEARCHED).data
            alike = [batch for batch in newest if sum(count for _, count in batch.request_counts) == len(keys)]
        for batch in alike:
            if batch.processing_status != "ended":
                return None  # only its results tell what it holds
            if not batch.archived_at and self.results(batch.id).keys() == set(keys):
                return batch.id
        raise NoSuchBatchError("The batch never reached the server.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        server = self._api.server
        try:
            yield
        except anthropic.APIStatusError as error:
            if error.status_code in (404, 405, 501):
                raise NoSuchBatchError(f"{server} has no such batch ({error.status_code}).") from None
            failure = self._api.failure(error, self._api.model)
            if error.status_code >= 500:
                raise failure from None
            raise (BatchThrottledError if isinstance(failure, Temporary) else BatchRefusedError)(str(failure)) from None
        except (anthropic.APIConnectionError, httpx2.HTTPError):
            raise Temporary(f"Could not reach the model at {server}. Check that it is up, and YAT_BASE_URL.") from None
        except MALFORMED:
            raise ModelError(f"{server} did not answer as the Message Batches API does. Set batches = false.") from None


def _result(result: MessageBatchResult) -> BatchResult:
    if result.type == "errored":
        why = result.error.error.type
        kind = Rejected if why == "invalid_request_error" else ModelError
        return BatchResult(failure=kind(f"The batch could not answer a request ({why})."))
    if result.type != "succeeded":
        return BatchResult(failure=ModelError(f"A request in the batch was not answered ({result.type})."))
    try:
        return BatchResult(blocks_of(result.message), tokens_of(result.message))
    except ModelError as error:  # paid for all the same
        return BatchResult(tokens=tokens_of(result.message), failure=Unusable(str(error)))
