"""Finds the question or mistake that a number after /dispute or /correct means: the row last shown under it.

A grill and the mistake book both count from 1, and the book's numbers shift as mistakes close. So the last list is kept
in a file, where the next command finds it. A row is a record's id: a grill's question, or a mistake's latest.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from yat.errors import YatError
from yat.home.paths import replacing
from yat.rules.mastery.practice import Asked, Mistake
from yat.study.lesson import Lesson
from yat.study.study import Study

_WAY_ON = "/mistakes numbers the open mistakes, as does `yat practice mistakes`."


def _file(study: Study) -> Path:
    return study.env.folder / ".numbered"


def note_listed(study: Study, records: Iterable[str]) -> None:
    rows = list(records)
    if study.learner.as_of:  # a look at another day writes nothing
        return
    if isinstance(study, Lesson):
        study.numbered = rows
    with suppress(OSError):  # a list can be read on a full disk too; its numbers are then refused
        _file(study).unlink(missing_ok=True)
        with replacing(_file(study)) as scratch:
            scratch.write_text("\n".join(rows), encoding="utf-8")


def note_mistakes_listed(study: Study) -> None:
    note_listed(study, (mistake.records[-1] for mistake in study.progress.practice.mistakes.values()))


def question_numbered(lesson: Lesson, number: str) -> Asked:
    row = _row(lesson, number)
    if asked := lesson.progress.practice.asked.get(row):
        return asked
    mistake = _open_mistake(lesson, row, number)
    if not mistake.answer:
        raise YatError("You asked for that answer, so there is no verdict to dispute.")
    missed = (a for a in reversed(lesson.progress.practice.asked.values()) if set(a.verdicts) & set(mistake.records))
    if not (asked := next(missed, None)):
        raise YatError("That miss is too many questions back to dispute. A correct answer closes it.")
    if set(asked.verdicts).isdisjoint(mistake.records[: mistake.records.index(row) + 1]):
        raise YatError(f"Number {number} has been missed again since you saw it. {_WAY_ON}")
    return asked


def mistake_numbered(lesson: Lesson, number: str) -> Mistake:
    row = _row(lesson, number)
    if asked := lesson.progress.practice.asked.get(row):
        mistake = lesson.progress.practice.mistake_on(asked.question)
        if not (asked.missed and mistake):
            raise YatError(f"Question {number} has no open mistake. {_WAY_ON}")
        return mistake
    return _open_mistake(lesson, row, number)


def _open_mistake(lesson: Lesson, row: str, number: str) -> Mistake:
    for mistake in lesson.progress.practice.mistakes.values():
        if row in mistake.records:
            return mistake
    raise YatError(f"What you saw as number {number} is no open mistake any more. {_WAY_ON}")


def _row(lesson: Lesson, number: str) -> str:
    mistakes = list(lesson.progress.practice.mistakes.values())
    try:
        rows = _file(lesson).read_text(encoding="utf-8", errors="replace").split()
    except OSError:  # with no list, a number is clear only if there is one thing that it can mean
        rows = lesson.numbered or [mistake.records[-1] for mistake in mistakes if len(mistakes) == 1]
    latest, here = (
        {str(place): row for place, row in enumerate(some, start=1)}.get(number.strip("#."))
        for some in (rows, rows if lesson.numbered is None else lesson.numbered)
    )
    if latest != here:
        raise YatError(f"Another window has shown another list since, so that number is unclear. {_WAY_ON}")
    if not latest:
        raise YatError(
            f"Give the number of an open mistake, or of a quiz or test question, from the last list. {_WAY_ON}"
        )
    return latest
