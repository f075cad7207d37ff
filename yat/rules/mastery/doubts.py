"""Folds what the learner has said of yat's verdicts: the answers that they stand by, and what they dispute or skip."""

from yat.records import kinds
from yat.records.kinds import Question
from yat.records.record import Record
from yat.rules.forms.catalogue import form_of
from yat.rules.forms.choice import Choice
from yat.rules.forms.keys import grade
from yat.rules.mastery.practice import Asked, Doubts, LearnerMessage, Practice

KINDS = (kinds.AnswerGraded, kinds.VerdictDisputed, kinds.AnswerWithdrawn, kinds.QuestionSkipped)

_LONGEST = 200  # characters of an answer that is remembered; a longer one is never typed again
_OFTEN_DISPUTED, _OFTEN_SKIPPED = 2, 3  # times, and days
_NO_DOUBTS = Doubts()


def apply(practice: Practice, record: Record) -> None:
    data = record.data
    assert isinstance(data, KINDS)
    doubts = before = practice.doubts.get(data.question_id, _NO_DOUBTS)
    asked = practice.asked.get(record.cites[0]) if record.cites else None
    match data:
        case kinds.AnswerGraded(verdict="correct", grader=kinds.LEARNER) if asked and asked.answer:
            if _is_worth_remembering(asked.question, asked.answer.text):
                same = accepted_as(practice, asked.question, asked.answer.text) or asked.answer
                others = tuple(words for words in doubts.accepted if words != same)
                doubts = doubts._replace(accepted=(*others, same))
                practice.doubts.pop(data.question_id, None)  # so that the latest is last
                practice.doubts[data.question_id] = doubts
        case kinds.AnswerWithdrawn():
            doubts = doubts._replace(accepted=tuple(one for one in doubts.accepted if one.record not in record.cites))
        case kinds.VerdictDisputed():
            doubts = doubts._replace(disputes=doubts.disputes + 1)
        case kinds.QuestionSkipped() if doubts.last_skipped != record.day and asked and _is_by_choice(practice, asked):
            doubts = doubts._replace(skips=doubts.skips + 1, last_skipped=record.day)
    if doubts != before:
        practice.doubts[data.question_id] = doubts


def accepted_as(practice: Practice, question: Question, text: str) -> LearnerMessage | None:
    """The earlier answer, which the learner said was right, that this one is the same as."""
    form, accepted = form_of(question), practice.doubts.get(question.id, _NO_DOUBTS).accepted
    if isinstance(form, Choice):
        return next((words for words in accepted if form.chosen(words.text) == form.chosen(text)), None)
    return next((words for words in accepted if grade(text, [words.text]) == "correct"), None)


def is_often_doubted(doubts: Doubts) -> bool:
    return doubts.disputes >= _OFTEN_DISPUTED or doubts.skips >= _OFTEN_SKIPPED


def _is_by_choice(practice: Practice, asked: Asked) -> bool:
    """A question is also put away when a quiz is stopped, and after an answer or a drop."""
    return not (asked.is_settled or asked.grill or asked.question.id in practice.dropped)


def _is_worth_remembering(question: Question, text: str) -> bool:
    return bool(question.keys) and not form_of(question).in_own_words and len(text) <= _LONGEST
