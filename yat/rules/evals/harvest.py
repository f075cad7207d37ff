"""Finds the moments of real lessons that are worth a golden case, each with the turns that led up to it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from yat.records import kinds
from yat.records.record import Record

HarvestReason = Literal["dispute", "guard", "rated-bad", "low-score"]

_HISTORY_TURNS = 20
_REPLAYABLE = ("/hint", "/show", "/skill")  # any other command needs the rest of the learner's home


class PastTurn(NamedTuple):
    said: Record
    text: str
    reply: str  # the model's, if it spoke


@dataclass(frozen=True)
class Moment:
    turn: PastTurn
    history: Sequence[PastTurn]  # since the question was asked
    asked: Record | None
    verdict: kinds.AnswerGraded | None  # on this message, even if it was taken back
    subtask: str  # the title of the one that the learner last had help on
    evidence: dict[HarvestReason, Record]


def moments(records: Sequence[Record], pass_mark: float) -> Iterator[Moment]:
    """One for each message that has a reason and no draft case yet. `records` are in the order of the fold."""
    by_id = {record.id: record for record in records}
    citing = defaultdict[str, list[Record]](list)
    for record in records:
        for cited in record.cites:
            citing[cited].append(record)
    evidence = defaultdict[str, dict[HarvestReason, Record]](dict)
    for record in records:
        reason = _reason(record, by_id, citing, pass_mark)
        if reason and (said := _message_behind(record, by_id)):
            evidence[said.id].setdefault(reason, record)
    asked: dict[str | None, Record] = {}  # by env
    subtasks = defaultdict[str | None, str](str)  # by lesson
    talk = defaultdict[str | None, list[PastTurn]](list)  # by lesson
    for record in records:
        match record.data:
            case kinds.QuestionAsked():
                asked[record.env], talk[record.lesson] = record, []
            case kinds.StretchOpened():
                asked.pop(record.env, None)
                talk[record.lesson] = []
            case kinds.LearnerSaid(text=text, sent=True):
                followers = [follower.data for follower in citing[record.id]]
                replies = [data for data in followers if isinstance(data, kinds.TutorSaid)]
                turn = PastTurn(record, text, "\n\n".join(reply.text for reply in replies if reply.model))
                for helped in (data for data in followers if isinstance(data, kinds.Intervened)):
                    subtasks[record.lesson] = helped.title
                if record.id in evidence and not any(isinstance(data, kinds.CaseDrafted) for data in followers):
                    history = talk[record.lesson][-_HISTORY_TURNS:]
                    verdict = next((data for data in followers if isinstance(data, kinds.AnswerGraded)), None)
                    question = _if_in_play(asked.get(record.env), [*history, turn])
                    yield Moment(turn, history, question, verdict, subtasks[record.lesson], evidence[record.id])
                if not text.startswith("/") or (replies and text.lower().startswith(_REPLAYABLE)):
                    talk[record.lesson].append(turn)


def _reason(
    record: Record, by_id: dict[str, Record], citing: dict[str, list[Record]], pass_mark: float
) -> HarvestReason | None:
    match record.data:
        case kinds.Retracted(reason="disputed") if record.cites and record.cites[-1] in by_id:
            verdict = by_id[record.cites[-1]].data  # one that the learner gave was no fault of the tutor's
            return "dispute" if isinstance(verdict, kinds.AnswerGraded) and verdict.grader != kinds.LEARNER else None
        case kinds.GuardBlocked():
            return "guard"
        case kinds.ReplyRated(rating="bad") if record.cites:
            ratings = [other for other in citing[record.cites[0]] if isinstance(other.data, kinds.ReplyRated)]
            return "rated-bad" if ratings[-1] is record else None
        case kinds.ReplyJudged(score=float(score), failed=failed, calibrated=calibrated):
            return "low-score" if score < pass_mark or set(failed) & set(calibrated) else None
    return None


def _message_behind(record: Record, by_id: dict[str, Record]) -> Record | None:
    """The learner's message that the record cites, directly or through a reply or a verdict."""
    found: Record | None = record
    for _ in range(2):
        found = by_id.get(found.cites[-1]) if found and found.cites else None
        if found and isinstance(found.data, kinds.LearnerSaid):
            return found
    return None


def _if_in_play(asked: Record | None, turns: Sequence[PastTurn]) -> Record | None:
    is_in_play = asked and (asked.lesson == turns[-1].said.lesson or any(asked.id in t.said.cites for t in turns))
    return asked if is_in_play else None
