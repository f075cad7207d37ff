"""Finds where the tutor fell short: replies that the guard blocked, and judgements that failed or were disputed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from yat.records import kinds
from yat.records.record import Record

_JUDGE = "judge"  # the purpose of its calls


class TutorFault(NamedTuple):
    kind: Literal["blocked", "unverified", "unanswered", "disputed"]
    of: str  # the guard's rule, or who gave the verdict
    record: Record


def findings_in(records: Sequence[Record]) -> Iterator[TutorFault]:
    """The tutor's faults in one env's sorted records, retracted ones included."""
    by_id = {record.id: record for record in records}
    for record in records:
        if isinstance(record.data, kinds.GuardBlocked):
            yield from (TutorFault("blocked", rule, record) for rule in record.data.rules)
        elif isinstance(record.data, kinds.Retracted) and record.data.reason == "disputed":
            verdicts = [by_id[cited] for cited in record.cites if cited in by_id]
            settling = (v for v in verdicts if isinstance(v.data, kinds.AnswerGraded) and v.data.verdict != "partial")
            if (verdict := next(settling, None)) and isinstance(verdict.data, kinds.AnswerGraded):
                yield TutorFault("disputed", verdict.data.grader.partition(":")[0], verdict)
    # An answer that is left to the learner straight after a call to the judge is one that the judge failed on.
    for call, referral in pairwise(sorted(records, key=lambda record: record.lesson or "")):
        match call.data, referral.data:
            case kinds.ModelCalled(purpose=purpose, status=status), kinds.AnswerReferred(to="learner"):
                if purpose == _JUDGE and call.lesson == referral.lesson:
                    yield TutorFault("unverified" if status == "ok" else "unanswered", "model", referral)
