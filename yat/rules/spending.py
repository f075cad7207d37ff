"""The part of the fold that counts tokens by month and model, for the monthly cap."""

from yat.records import kinds
from yat.records.record import Record
from yat.rules.state import Progress

TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


def apply(progress: Progress, record: Record) -> None:
    match record.data:
        case kinds.ModelCalled() as call:
            key = f"{record.day:%Y-%m} {'batch' if call.batch else 'live'} {call.model}"
            before = progress.tokens.get(key, (0,) * len(TOKENS))
            progress.tokens[key] = tuple(old + getattr(call, name) for old, name in zip(before, TOKENS, strict=True))
        case kinds.BatchSubmitted() as batch:
            progress.open_batches[record.id] = batch
        case kinds.BatchClosed() if record.cites:
            progress.open_batches.pop(record.cites[0], None)
