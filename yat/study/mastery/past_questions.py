"""Finds a question that was once asked, with what the learner said to it."""

from datetime import date
from typing import NamedTuple

from yat.errors import YatError
from yat.records import kinds
from yat.rules.fold import retracted_ids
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


def past_question(study: Study, record: str) -> PastQuestion:
    with study.learner.warehouse.read() as connection:
        found = records_with(connection, study.learner.read_tail(connection), "id", [record])
    if not (found and found[0].env == study.env.name and isinstance(asked := found[0].data, kinds.QuestionAsked)):
        raise YatError("There is no such question. It may have been erased.")
    records = lessons_records(study.learner, [found[0].lesson or ""])
    said = {one.id: one.data.text for one in records if isinstance(one.data, kinds.LearnerSaid)}
    retracted = retracted_ids(records)
    answers = [
        PastAnswer(said[one.cites[1]], one.data.verdict, one.data.grader)
        for one in records
        if isinstance(one.data, kinds.AnswerGraded) and one.id not in retracted
        if one.cites[:1] == (record,) and one.cites[1:] and one.cites[1] in said
    ]
    return PastQuestion(asked.question, found[0].day, answers)
