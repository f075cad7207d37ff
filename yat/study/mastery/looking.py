"""What a look at the book or at a note would cost in a lesson, so that a screen can ask before it shows anything."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from yat.rules.mastery.answers_seen import answered_by
from yat.rules.mastery.hidden_keys import awaited, is_named_by_its_key
from yat.rules.mastery.mastery_map import PointStatus
from yat.study.lesson import Lesson
from yat.study.study import Study


class Stake(NamedTuple):
    is_open_question: bool  # the one on screen would count as practice
    others: list[PointStatus]  # that are asked later today, and whose answers would be seen

    @property
    def is_free(self) -> bool:
        return not (self.is_open_question or self.others)


def stake_in_text(study: Study, paragraphs: Sequence[str], *, is_set_reading: bool) -> Stake:
    """Any of a source's text may help with the open question, but it is free while its passage is being read."""
    waiting = _yet_to_be_asked(study, study.coming())
    answered = {point.id for point in answered_by(paragraphs, (status.point for status in waiting))}
    return Stake(_has_credit(study) and not is_set_reading, [one for one in waiting if one.point.id in answered])


def stake_in_points(study: Study, points: Iterable[str]) -> Stake:
    """Of seeing the learner's own notes or answers on these points."""
    names, asked = set(points), study.progress.practice.open_question()
    current = study.mastery.find(asked.question.point) if asked else None
    coming = (status for status in study.coming() if status.point.id in names)
    return Stake(bool(current and current.point.id in names and _has_credit(study)), _yet_to_be_asked(study, coming))


def keys_to_come(study: Study) -> list[str]:
    """Those of the sealed questions, and the terms that are asked later today."""
    terms = [status.point.title for status in study.coming() if is_named_by_its_key(status.point)]
    sealed = (question for question in awaited(study.progress) if not (question.label or question.options))
    return list(filter(str.strip, dict.fromkeys([*terms, *(key for question in sealed for key in question.keys)])))


def accept(lesson: Lesson, stake: Stake, how: str) -> None:
    """Records the look, after which the same one is free."""
    lesson.need_open_book("looking things up")
    if stake.is_open_question:
        lesson.note_help(how)
    lesson.note_seen([lesson.mastery[status.point.id] for status in stake.others], how)


def _has_credit(study: Study) -> bool:
    asked = study.progress.practice.open_question()
    return bool(asked and asked.stage == "answering" and not asked.aided)


def _yet_to_be_asked(study: Study, statuses: Iterable[PointStatus]) -> list[PointStatus]:
    """Those whose credit is still to be lost, but for the open question's."""
    practice = study.progress.practice
    asked = practice.open_question()
    answered = (
        (practice.asked[name] for name in practice.grill.asked if name in practice.asked) if practice.grill else ()
    )
    behind = {one.question.point for one in (*answered, *filter(None, [asked]))}
    once = {status.point.id: status for status in statuses}.values()
    return [status for status in once if behind.isdisjoint(status.names) and study.unhelped_questions(status)]
