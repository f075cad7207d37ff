"""Reads the whole journal in the order of the fold, without holding it in memory.

It merges the files, each of which its writer kept in order, and admits or quarantines each line as it comes. Where the
result could differ from that of `admit`, which sees all the lines at once, it starts again with `admit`.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from yat.records.kinds import Retracted
from yat.records.scan import (
    BadLine,
    Bookmark,
    Entry,
    admit,
    content_of,
    entries_in,
    journal_files,
    mentioning,
    orphaned,
    precedence,
    scan,
)

T = TypeVar("T")
_Order = tuple[datetime, str]
_Start = tuple[_Order, str, int]  # the order of a file's first record, its name, and its time of change


@dataclass
class Stream:
    """`bad` and `bookmarks` are whole only once the entries have all been taken."""

    entries: Iterable[Entry]
    retracted: defaultdict[str | None, set[str]]  # by the env of the retracting record
    size: int  # of the files, in bytes
    bad: list[BadLine] = field(default_factory=list)
    bookmarks: dict[str, Bookmark] = field(default_factory=dict)


class _UnsureError(Exception):
    pass


def read_whole(tracker: Path, consume: Callable[[Stream], T]) -> T:
    """Returns what `consume` makes of the whole journal. It may be stopped part of the way, and called again."""
    try:
        return consume(_stream(tracker))
    except _UnsureError:
        found = admit(scan(tracker, {}))
        size = sum(bookmark.byte_offset for bookmark in found.bookmarks.values())
        return consume(Stream(found.entries, retractions(found.entries), size, found.bad, found.bookmarks))


def retractions(entries: Iterable[Entry]) -> defaultdict[str | None, set[str]]:
    retracted = defaultdict[str | None, set[str]](set)
    for _, _, record in entries:
        if isinstance(record.data, Retracted):
            retracted[record.env or None].update(record.cites)
    return retracted


def _stream(tracker: Path) -> Stream:
    """A first look finds where each file starts, and what is retracted, since the fold must know that ahead."""
    starts, suspects, empty = list[_Start](), list[Entry](), {}
    files = journal_files(tracker)
    for file, (_, modified_ns) in files.items():
        content = content_of(tracker, file)
        if first := next(entries_in(file, content, []), None):
            starts.append((first.record.order, file, modified_ns))
        else:
            empty[file] = modified_ns
        suspects += mentioning(file, content, Retracted)
    stream = Stream((), retractions(suspects), sum(size for size, _ in files.values()))
    for file, modified_ns in empty.items():
        if any(_open(tracker, file, modified_ns, stream)):
            raise _UnsureError
    stream.entries = _admitted(_merged(tracker, starts, stream), stream)
    return stream


def _open(tracker: Path, file: str, modified_ns: int, stream: Stream) -> Iterator[Entry]:
    content = content_of(tracker, file)
    stream.bookmarks[file] = Bookmark(len(content), modified_ns, sha256(content).hexdigest())
    return entries_in(file, content, stream.bad)


def _merged(tracker: Path, starts: list[_Start], stream: Stream) -> Iterator[Entry]:
    """A file is opened only when its first record is the next."""
    waiting = sorted(starts, reverse=True)
    heads: list[tuple[_Order, str, Entry, Iterator[Entry]]] = []
    latest: _Order | tuple[()] = ()
    while heads or waiting:
        if waiting and (not heads or waiting[-1][0] <= heads[0][0]):
            _, file, modified_ns = waiting.pop()
            rank, rest = precedence(file), _open(tracker, file, modified_ns, stream)
        else:
            latest, rank, entry, rest = heapq.heappop(heads)
            yield entry
        # A file is read on for as long as no other has an earlier record, which is mostly to its end.
        turn_ends = min([head[0] for head in heads[:1]] + [start[0] for start in waiting[-1:]], default=None)
        for entry in rest:
            if (order := entry.record.order) < latest:
                raise _UnsureError
            if turn_ends and order >= turn_ends:
                heapq.heappush(heads, (order, rank, entry, rest))
                break
            latest = order
            yield entry


def _admitted(entries: Iterable[Entry], stream: Stream) -> Iterator[Entry]:
    admitted, orphans, awaited = set[str](), set[str](), set[str]()
    last, undoing = None, []
    for entry in entries:
        record = entry.record
        if last and record.id == last.id and record == last:
            continue
        if record.id in admitted or record.id in orphans:
            raise _UnsureError
        last, is_whole = record, admitted.issuperset(record.cites)
        if not is_whole:
            awaited.update(cited for cited in record.cites if cited not in admitted and cited not in orphans)
            orphans.add(record.id)
            stream.bad.append(orphaned(entry))
        if record.id in awaited:
            raise _UnsureError
        if is_whole:
            admitted.add(record.id)
            if record.kind == Retracted.kind:
                undoing.append(entry)
            yield entry
    undone = retractions(undoing)
    if any(undone[env] != stream.retracted[env] & admitted for env in {*undone, *stream.retracted}):
        raise _UnsureError
    stream.bad.sort()
