"""Reads the records written since the last publish, and joins them to those that the warehouse holds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from heapq import merge
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import Literal

from yat.records.kinds import CardsFollowed, CourseRevised, QuestionAsked, Retracted
from yat.records.record import VERSION, Record, parse_record
from yat.records.scan import Bookmark, Scan, admit, journal_files, scan, scan_files
from yat.rules.fold import can_extend, retracted_ids
from yat.rules.progress import Progress
from yat.warehouse.connection import ONE_OF, Connection, listed

SHARED = ""  # the scope of the records that belong to no env
MAX_TAIL_BYTES = 30_000_000  # some 50,000 records

_ORDER = attrgetter("order")
_ROWS_AT_ONCE = 50_000
_IN_FOLDER_BEFORE = "('/' IN file AND split_part(file, '/', 1) < ?)"
_STORED_RECORDS = f"""
    SELECT to_json({{'v': {VERSION}, 'id': id, 'kind': kind, 'actor': actor, 'day': day, 'env': env, 'lesson': lesson,
                     'at': strftime(written_at, '%Y-%m-%dT%H:%M:%S.%fZ'), 'cites': cites, 'data': data}})
    FROM records"""


@dataclass(frozen=True)
class Tail:
    new: Scan
    from_scratch: bool  # `new` is the whole journal, and what the warehouse holds of it is void

    def by_scope(self) -> dict[str, list[Record]]:
        scopes = defaultdict(list)
        for entry in self.new.entries:
            scopes[entry.record.env or SHARED].append(entry.record)
        return scopes


def read_tail(connection: Connection | None, tracker: Path, since: date | None = None) -> Tail:
    """The records that the warehouse lacks. With `since`, it may leave out the files begun before that day."""
    new = appended(connection, tracker, first_folder=str(since or "")) if connection else None
    return Tail(new, from_scratch=False) if new else Tail(admit(scan(tracker, {})), from_scratch=True)


def appended(connection: Connection, tracker: Path, only: str = "", first_folder: str = "") -> Scan | None:
    """The records past the bookmarks. None if more than appending has happened, or they are too many to hold.

    It looks at the files whose names start with `only`, and leaves out the days before `first_folder`.
    """
    files = journal_files(tracker, only, first_folder)
    query = f"""SELECT file, byte_offset, modified_ns FROM internal.bookmarks
               WHERE starts_with(parse_filename(file), ?) AND NOT {_IN_FOLDER_BEFORE}"""
    stamps = connection.execute(query, [only, first_folder]).fetchall()
    grown = {}
    for file, size, modified_ns in stamps:
        if file not in files:
            return None
        if files[file] == (size, modified_ns):
            del files[file]
        else:
            grown[file] = size
    if sum(size for size, _ in files.values()) - sum(grown.values()) > MAX_TAIL_BYTES:
        return None
    query = "SELECT file, byte_offset, modified_ns, sha256 FROM internal.bookmarks WHERE list_contains(?, file)"
    rows = connection.execute(query, [list(grown)]).fetchall() if grown else []
    found = scan_files(tracker, files, {row[0]: Bookmark(*row[1:]) for row in rows})
    if found.rewritten:
        return None
    if not found.entries:
        return found
    ids = {entry.record.id for entry in found.entries}
    cited = {cited for entry in found.entries for cited in entry.record.cites}
    query = f"SELECT id FROM records WHERE id {ONE_OF}"
    known = {row[0] for row in connection.execute(query, [listed(ids | cited)]).fetchall()}
    disputed = {row[0] for row in connection.execute("SELECT unnest(ids) FROM quarantine").fetchall()}
    return None if ids & (known | disputed) else admit(found, known)


def fold_from(connection: Connection, scope: str, new: list[Record]) -> tuple[Progress, Iterable[Record], set[str]]:
    """Where a scope's fold starts, the records to fold onto that, and those of them that are retracted.

    `new` are its records in the tail.
    """
    rows = connection.execute("SELECT progress FROM internal.progress WHERE env = ?", [scope]).fetchall()
    progress = Progress.model_validate_json(rows[0][0]) if rows else Progress()
    if can_extend(progress, new):
        return progress, new, retracted_ids(new)
    query = "SELECT unnest(cites) FROM records WHERE coalesce(env, '') = ? AND kind = ?"
    retracted = {cited for (cited,) in connection.execute(query, [scope, Retracted.kind]).fetchall()}
    return Progress(), merge(_stored(connection, scope), new, key=_ORDER), retracted | retracted_ids(new)


def every_record(connection: Connection | None, tail: Tail, scope: str) -> list[Record]:
    new = tail.by_scope().get(scope, [])
    return new if connection is None or tail.from_scratch else [*_stored(connection, scope), *new]


def _stored(connection: Connection, scope: str) -> Iterator[Record]:
    """In the order of the fold, and a span of time at once, which bounds the memory of the sort."""
    query = """SELECT written_at FROM records WHERE coalesce(env, '') = ?
               QUALIFY row_number() OVER (ORDER BY written_at) % ? = 0 ORDER BY ALL"""
    ends = [end for (end,) in connection.execute(query, [scope, _ROWS_AT_ONCE]).fetchall()]
    query = f"""{_STORED_RECORDS} WHERE coalesce(env, '') = ? AND written_at >= ? AND written_at < ?
                ORDER BY written_at, id"""
    for start, end in pairwise([datetime(2, 1, 1), *ends, datetime(9999, 1, 2)]):  # noqa: DTZ001
        yield from (parse_record(line) for (line,) in connection.execute(query, [scope, start, end]).fetchall())


def records_with(
    connection: Connection | None, tail: Tail, field: Literal["id", "lesson", "kind"], values: Collection[str]
) -> list[Record]:
    """The records of any env whose `field` has one of these values, in the order of the fold."""
    records = [entry.record for entry in tail.new.entries if getattr(entry.record, field) in values]
    if connection and values and not tail.from_scratch:
        query = f"{_STORED_RECORDS} WHERE {field} {ONE_OF}"
        records += [parse_record(line) for (line,) in connection.execute(query, [listed(values)]).fetchall()]
    return sorted(records, key=_ORDER)


def records_on(connection: Connection | None, tail: Tail, env: str, names: Collection[str]) -> list[Record]:
    """The questions asked under these ids of a point, and all that cites them or retracts that. It may hold more."""
    records = tail.by_scope().get(env, [])
    if connection and not tail.from_scratch:
        query = f"""
            WITH asked AS (
                SELECT id FROM records
                WHERE env = $env AND kind = $asked AND list_contains($names, data ->> '$.question.point')
            )
            {_STORED_RECORDS}
            WHERE env = $env AND (id IN (FROM asked) OR cites[1] IN (FROM asked) OR kind IN $others)"""
        others = [Retracted.kind, CourseRevised.kind, CardsFollowed.kind]
        values = {"env": env, "names": list(names), "asked": QuestionAsked.kind, "others": others}
        records += [parse_record(line) for (line,) in connection.execute(query, values).fetchall()]
    return sorted(records, key=_ORDER)
