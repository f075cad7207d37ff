"""Folds what the learner has taken out of the course, or put back: a question, a point or a chapter."""

from yat.records import kinds
from yat.records.record import Record
from yat.rules.mastery.practice import Practice

KINDS = (kinds.QuestionDropped, kinds.PointSuspended, kinds.ChapterOmitted)


def apply(practice: Practice, record: Record) -> None:
    match record.data:
        case kinds.QuestionDropped(question_id=question, point=point, dropped=dropped, is_key_disputed=is_disputed):
            practice.dropped.pop(question, None)
            practice.disputed_keys.pop(question, None)
            practice.disputed_keys |= {question: point} if dropped and is_disputed else {}
            practice.dropped |= {question: point} if dropped else {}
        case kinds.PointSuspended(point=name, suspended=True):
            practice.suspended[name] = record.id
        case kinds.PointSuspended(point=name):
            practice.suspended.pop(name, None)
        case kinds.ChapterOmitted(stem=stem, chapter=title, omitted=omitted):
            others = [chapter for chapter in practice.omitted if chapter != (stem, title)]
            practice.omitted = others + [(stem, title)] * omitted
