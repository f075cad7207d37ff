"""Fresh context: the warehouse's fold plus the records written since. It always equals a full replay."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from yat.records.kinds import QuestionAsked, Retracted
from yat.records.record import VERSION, Record, parse_record
from yat.records.scan import Bookmark, Scan, admit, scan
from yat.rules.progress import can_extend, extend
from yat.rules.state import Progress
from yat.warehouse.connection import Connection

SHARED = ""  # the scope of the records that belong to no env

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


def read_tail(connection: Connection | None, tracker: Path) -> Tail:
    new = appended(connection, tracker) if connection else None
    return Tail(new, from_scratch=False) if new else Tail(admit(scan(tracker, {})), from_scratch=True)


def appended(connection: Connection, tracker: Path, only: str = "") -> Scan | None:
    """The records past the bookmarks, or None if more than appending has happened to the journal."""
    rows = connection.execute("SELECT file, byte_offset, modified_ns, sha256 FROM internal.bookmarks").fetchall()
    found = scan(tracker, {row[0]: Bookmark(*row[1:]) for row in rows}, only)
    if found.rewritten:
        return None
    if not found.entries:
        return found
    ids = {entry.record.id for entry in found.entries}
    cited = {cited for entry in found.entries for cited in entry.record.cites}
    query = "SELECT id FROM records WHERE id IN (SELECT unnest(?::VARCHAR[]))"
    known = {row[0] for row in connection.execute(query, [list(ids | cited)]).fetchall()}
    disputed = {row[0] for row in connection.execute("SELECT unnest(ids) FROM quarantine").fetchall()}
    return None if ids & (known | disputed) else admit(found, known)


def fold(connection: Connection | None, tail: Tail, scopes: Iterable[str]) -> dict[str, Progress]:
    new = tail.by_scope()
    return {scope: extend(*fold_from(connection, tail, scope, new.get(scope, []))) for scope in scopes}


def fold_from(
    connection: Connection | None, tail: Tail, scope: str, new: list[Record]
) -> tuple[Progress, list[Record]]:
    """Where a scope's fold starts, and the records to fold onto that. `new` are its records in the tail."""
    if connection is None or tail.from_scratch:
        return Progress(), new
    rows = connection.execute("SELECT progress FROM internal.progress WHERE env = ?", [scope]).fetchall()
    stored = Progress.model_validate_json(rows[0][0]) if rows else Progress()
    if can_extend(stored, new):
        return stored, new
    return Progress(), sorted(_stored(connection, scope) + new, key=lambda record: record.order)


def every_record(connection: Connection | None, tail: Tail, scope: str) -> list[Record]:
    new = tail.by_scope().get(scope, [])
    return new if connection is None or tail.from_scratch else _stored(connection, scope) + new


def _stored(connection: Connection, scope: str) -> list[Record]:
    query = f"{_STORED_RECORDS} WHERE coalesce(env, '') = ?"
    return [parse_record(line) for (line,) in connection.execute(query, [scope]).fetchall()]


def records_with(
    connection: Connection | None, tail: Tail, field: Literal["id", "lesson"], values: Collection[str]
) -> list[Record]:
    """From any env, in the order of the fold."""
    records = [entry.record for entry in tail.new.entries if getattr(entry.record, field) in values]
    if connection and values and not tail.from_scratch:
        query = f"{_STORED_RECORDS} WHERE {field} IN (SELECT unnest(?::VARCHAR[]))"
        records += [parse_record(line) for (line,) in connection.execute(query, [list(values)]).fetchall()]
    return sorted(records, key=lambda record: record.order)


def records_on(connection: Connection | None, tail: Tail, env: str, names: Collection[str]) -> list[Record]:
    """The questions asked under these ids of a point, and all that cites them or retracts that. It may hold more."""
    records = tail.by_scope().get(env, [])
    if connection and not tail.from_scratch:
        query = f"""
            WITH asked AS (
                SELECT id FROM records
                WHERE env = $env AND kind = $asked AND list_contains($names, data ->> '$.question.point')
            )
            {_STORED_RECORDS} WHERE env = $env AND (id IN (FROM asked) OR cites[1] IN (FROM asked) OR kind = $undo)"""
        values = {"env": env, "names": list(names), "asked": QuestionAsked.kind, "undo": Retracted.kind}
        records += [parse_record(line) for (line,) in connection.execute(query, values).fetchall()]
    return sorted(records, key=lambda record: record.order)
