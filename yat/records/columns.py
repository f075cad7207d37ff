"""Many records as columns of plain values, which both DuckDB and another process take in quickly."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import repeat
from typing import NamedTuple

from yat.records.kinds import KINDS, Actor
from yat.records.record import VERSION, Record

_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_EPOCH_DAY = _EPOCH.toordinal()


class Columns(NamedTuple):
    ids: Sequence[str]
    kinds: Sequence[str]
    actors: Sequence[Actor]
    times: Sequence[int]  # microseconds since 1970
    days: Sequence[int]  # since 1970
    envs: Sequence[str | None]
    lessons: Sequence[str | None]
    cites: Sequence[tuple[str, ...]]
    data: Sequence[bytes]  # JSON

    @classmethod
    def of(cls, records: Iterable[Record]) -> "Columns":
        """There must be at least one."""
        _, ids, kinds, actors, ats, dates, envs, lessons, cites, data = zip(*records, strict=True)
        times, days = [(at - _EPOCH) // _MICROSECOND for at in ats], [day.toordinal() - _EPOCH_DAY for day in dates]
        texts = [one.__pydantic_serializer__.to_json(one) for one in data]
        return cls(ids, kinds, actors, times, days, envs, lessons, cites, texts)

    def records(self) -> Iterator[Record]:
        ids, kinds, actors, times, days, envs, lessons, cites, texts = self
        read = {kind: KINDS[kind].__pydantic_validator__.validate_json for kind in set(kinds)}
        ats = [_EPOCH + _MICROSECOND * time for time in times]
        dates = [date.fromordinal(_EPOCH_DAY + day) for day in days]
        data = (read[kind](text) for kind, text in zip(kinds, texts, strict=True))
        return map(Record._make, zip(repeat(VERSION), ids, kinds, actors, ats, dates, envs, lessons, cites, data))
