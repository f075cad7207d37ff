"""Finds a question that was once asked, with what the learner said to it, and asks it again."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from yat.errors import YatError
from yat.records import kinds
from yat.records.record import Record
from yat.rules.fold import retracted_ids
from yat.rules.mastery.practice import Asked, Mistake
from yat.study.lesson import Lesson
from yat.study.mastery import grills
from yat.study.memory.evidence import lessons_records
from yat.study.study import Study
from yat.warehouse.unpublished_records import records_with


class PastAnswer(NamedTuple):
    text: str
    verdict: str
    grader: str


class PastQuestion(NamedTuple):
    question: kinds.Question
    day: date
    answers: list[PastAnswer]

    @property
    def is_settled(self) -> bool:
        """Whether the learner has earned the sight of its key."""
        return any(answer.verdict in ("correct", "wrong") for answer in self.answers)


class Miss(NamedTuple):
    record: str  # of the question
    question: kinds.Question
    day: date
    answer: str


def misses_behind(study: Study, mistakes: Sequence[Mistake]) -> list[list[Miss]]:
    """For each mistake, which is on a point, the last miss of each of its questions. The latest is first."""
    records = _with_ids(study, {name for mistake in mistakes for name in mistake.records})
    cited = _with_ids(study, {name for record in records.values() for name in record.cites})
    found = []
    for mistake in mistakes:
        misses: dict[str, Miss] = {}
        for record in (records[name] for name in reversed(mistake.records) if name in records):
            asked, *others = [cited[name] for name in record.cites if name in cited] or [record]
            is_miss = isinstance(record.data, kinds.KeyShown) or getattr(record.data, "verdict", "") == "wrong"
            if is_miss and isinstance(asked.data, kinds.QuestionAsked):
                said = next((one.data.text for one in others if isinstance(one.data, kinds.LearnerSaid)), "")
                misses.setdefault(asked.data.question.id, Miss(asked.id, asked.data.question, record.day, said))
        found.append(list(misses.values()))
    return found


def ask_again(lesson: Lesson, record: str) -> Asked:
    """The open question comes back after it."""
    grills.need_none_open(lesson)
    question = _asked(lesson, record)[1].question
    if lesson.asked and lesson.asked.question.id == question.id and lesson.asked.stage == "answering":
        return lesson.asked
    lesson.park()
    return lesson.ask_alone(question)


def _with_ids(study: Study, names: Collection[str]) -> dict[str, Record]:
    with study.learner.warehouse.read() as connection:
        return {one.id: one for one in records_with(connection, study.learner.read_tail(connection), "id", names)}


def _asked(study: Study, record: str) -> tuple[Record, kinds.QuestionAsked]:
    found = _with_ids(study, [record]).get(record)
    if not (found and found.env == study.env.name and isinstance(found.data, kinds.QuestionAsked)):
        raise YatError("There is no such question. It may have been erased.")
    return found, found.data


def past_question(study: Study, record: str) -> PastQuestion:
    found, asked = _asked(study, record)
    records = lessons_records(study.learner, [found.lesson or ""])
    said = {one.id: one.data.text for one in records if isinstance(one.data, kinds.LearnerSaid)}
    retracted = retracted_ids(records)
    answers = [
        PastAnswer(said[one.cites[1]], one.data.verdict, one.data.grader)
        for one in records
        if isinstance(one.data, kinds.AnswerGraded) and one.id not in retracted
        if one.cites[:1] == (record,) and one.cites[1:] and one.cites[1] in said
    ]
    return PastQuestion(asked.question, found.day, answers)
