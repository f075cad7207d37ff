"""Folds what has been asked of a model, so that nothing is paid for twice: its replies, and the open batches."""

from yat.records import kinds
from yat.records.record import Record
from yat.rules.progress_part import ProgressPart

KINDS = (kinds.ModelAnswered, kinds.BatchSubmitted, kinds.ModelCalled, kinds.BatchClosed)


class ModelCalls(ProgressPart):
    replies: dict[str, str] = {}  # by the key of their request
    open_batches: dict[str, kinds.BatchSubmitted] = {}  # by record


def apply(calls: ModelCalls, record: Record) -> None:
    """An open batch holds the requests that are yet to be collected: each trace, in their order, takes one off."""
    cited = record.cites[0] if record.cites else ""
    match record.data:
        case kinds.ModelAnswered(key=key, text=text):
            calls.replies[key] = text
        case kinds.BatchSubmitted() as batch:
            calls.open_batches.pop(cited, None)  # the same batch, as recorded before it had an id
            calls.open_batches[record.id] = batch
        case kinds.ModelCalled() if open_batch := calls.open_batches.get(cited):
            calls.open_batches[cited] = open_batch.model_copy(update={"requests": open_batch.requests[1:]})
        case kinds.BatchClosed():
            calls.open_batches.pop(cited, None)
