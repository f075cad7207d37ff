"""Picks the replies that the judge has yet to mark: a fixed share of all, and each that the learner marked as bad."""

from datetime import date, timedelta
from hashlib import sha256
from typing import NamedTuple

from yat.records.kinds import ReplyJudged, ReplyRated, TutorSaid
from yat.records.record import Record
from yat.records.scan import Entry
from yat.study.quality.exchanges import is_whole_reply
from yat.warehouse.connection import Connection
from yat.warehouse.unpublished_records import Tail, records_with

ONE_IN = 10
_LOOK_BACK = timedelta(30)  # so that turning the judge on does not pay for years of lessons
_UNJUDGED = """
    SELECT id FROM records
    WHERE kind = $said AND day >= $since AND (data ->> 'model') IS NOT NULL
    EXCEPT SELECT cites[1] FROM records WHERE kind = $judged"""
_JUDGED = "SELECT cites[1] FROM records WHERE kind = ? AND list_contains(?, cites[1])"


class Chosen(NamedTuple):
    reply: Record
    is_sampled: bool
    is_rated_bad: bool


def is_in_sample(reply_id: str) -> bool:
    """By its id alone, so that every run agrees, and neither its words nor its rating have a say."""
    return int.from_bytes(sha256(reply_id.encode()).digest()[:8]) % ONE_IN == 0


def replies_to_judge(connection: Connection | None, tail: Tail, today: date) -> list[Chosen]:
    """Those of every env. The ones marked as bad come first, in case the cap stops the rest."""
    since, stored = today - _LOOK_BACK, None if tail.from_scratch else connection
    recent = {record.id for record in _of_kind(tail.new.entries, TutorSaid.kind) if record.day >= since}
    if stored:
        values = {"said": TutorSaid.kind, "judged": ReplyJudged.kind, "since": since}
        recent |= {name for (name,) in stored.execute(_UNJUDGED, values).fetchall()}
    bad = _rated_bad(records_with(connection, tail, "kind", [ReplyRated.kind]))
    wanted = bad | set(filter(is_in_sample, recent))
    wanted -= {cited for record in _of_kind(tail.new.entries, ReplyJudged.kind) for cited in record.cites}
    if stored and wanted:
        wanted -= {name for (name,) in stored.execute(_JUDGED, [ReplyJudged.kind, list(wanted)]).fetchall()}
    replies = filter(is_whole_reply, records_with(connection, tail, "id", wanted))
    chosen = (Chosen(r, r.day >= since and is_in_sample(r.id), r.id in bad) for r in replies)
    return sorted(chosen, key=lambda one: not one.is_rated_bad)


def _rated_bad(ratings: list[Record]) -> set[str]:
    latest = {r.cites[0]: r.data.rating for r in ratings if isinstance(r.data, ReplyRated) and r.cites}
    return {reply for reply, rating in latest.items() if rating == "bad"}


def _of_kind(entries: list[Entry], kind: str) -> list[Record]:
    return [entry.record for entry in entries if entry.record.kind == kind]
