"""Looks up the records that a fact or a profile line cites, with their dates and the learner's words in them."""

from collections.abc import Collection, Iterable
from typing import Any

from yat.records import kinds
from yat.records.record import Record
from yat.study.learner import Learner
from yat.warehouse.unpublished_records import records_with

Report = dict[str, Any]


def lessons_records(learner: Learner, lessons: Collection[str]) -> list[Record]:
    """The records of these lessons, in the order of the fold."""
    with learner.warehouse.read() as connection:
        return records_with(connection, learner.read_tail(connection), "lesson", lessons)


class Evidence:
    """Loads the cited records once, with the rest of their lessons, which say what was being asked."""

    def __init__(self, learner: Learner, cites: Iterable[str]) -> None:
        with learner.warehouse.read() as connection:
            tail = learner.read_tail(connection)
            cited = records_with(connection, tail, "id", set(cites))
            cited += records_with(connection, tail, "id", {name for record in cited for name in record.cites})
            around = records_with(connection, tail, "lesson", {record.lesson for record in cited if record.lesson})
        self._records = {record.id: record for record in (*cited, *around)}
        self._prompts: dict[str, str] = {}
        in_hand: dict[str | None, str] = {}
        for record in around:
            if isinstance(record.data, kinds.QuestionAsked):
                in_hand[record.lesson] = record.data.question.prompt
            self._prompts[record.id] = in_hand.get(record.lesson, "")

    def of(self, cites: Iterable[str]) -> list[Report]:
        records = sorted((self._records[name] for name in cites if name in self._records), key=lambda r: r.order)
        return [self._row(record) for record in records]

    def _row(self, record: Record) -> Report:
        chain = [record, *(self._records[name] for name in record.cites if name in self._records)]
        own = (getattr(link.data, "text", None) for link in chain if link.actor == "learner")
        asked = (link.data.question.prompt for link in chain if isinstance(link.data, kinds.QuestionAsked))
        return {
            "record_id": record.id,
            "record_kind": record.kind,
            "day": record.day,
            "env": record.env,
            "lesson": record.lesson,
            "question": next(asked, self._prompts.get(record.id)) or None,
            "words": next(own, None),
            "verdict": getattr(record.data, "verdict", None),
        }
