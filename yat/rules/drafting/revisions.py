"""Folds a revision of the course into the practice, so that no question keeps a key that its source has taken back."""

from collections.abc import Collection, Sequence

from yat.records import kinds
from yat.records.kinds import CourseRevised
from yat.records.record import Record
from yat.rules.mastery.outcomes import Outcome
from yat.rules.mastery.practice import Practice
from yat.text.tokens import counted

KINDS = (CourseRevised,)
_NAMED_SOURCES = 3


def apply(practice: Practice, record: Record) -> None:
    match record.data:
        case kinds.CourseRevised() as revised:
            revise(practice, record, revised)


def revise(practice: Practice, record: Record, revised: CourseRevised) -> None:
    def names(*points: str) -> list[str]:
        return [name for point in points for name in (point, *revised.earlier_ids.get(point, ()))]

    withdraw_questions(practice, set(names(*revised.reworded, *revised.relearn, *revised.set_aside)))
    for point in revised.relearn:
        for name in names(point):
            practice.mistakes.pop(name, None)  # it was measured against the old answer
        if met := next((name for name in names(point) if name in practice.outcomes), None):
            practice.seq += 1
            outcome = Outcome("changed", record.id, record.day, practice.seq)
            practice.outcomes[met] = practice.outcomes[met].after(outcome)
    for point in revised.set_aside:
        if practice.suspended.keys().isdisjoint(names(point)):
            practice.suspended[point] = practice.set_aside[point] = record.id
    for name in names(*revised.restored):
        if name in practice.set_aside and practice.set_aside.pop(name) == practice.suspended.get(name):
            del practice.suspended[name]
    for question in revised.rekeyed:
        _start_again(practice, question)


def _start_again(practice: Practice, question: str) -> None:
    """Takes back all that was measured against a paper's old answer."""
    practice.mistakes.pop(question, None)
    practice.doubts.pop(question, None)
    if question in practice.disputed_keys:
        del practice.disputed_keys[question]
        practice.dropped.pop(question, None)
    if tries := practice.tries.get(question):
        practice.tries[question] = tries._replace(times=0, today=0, skipped=None, keys=(), lacked_key=False)
    for name, asked in list(practice.asked.items()):
        if asked.question.id == question and asked.is_settled and asked.stage != "done":
            practice.asked[name] = asked._replace(stage="done", left=True)


def withdraw_questions(practice: Practice, points: Collection[str]) -> None:
    """Closes the questions on these points that are sealed and not yet marked, in a lesson or a grill."""
    for name, asked in list(practice.asked.items()):
        if asked.question.point in points and asked.stage != "done":
            practice.asked[name] = asked._replace(stage="done", left=True)
    if grill := practice.grill:
        stay = [n for n, question in enumerate(grill.questions) if n < len(grill.asked) or question.point not in points]
        update = {"questions": tuple(grill.questions[n] for n in stay), "units": tuple(grill.units[n] for n in stay)}
        practice.grill = grill.model_copy(update=update)


def in_words(revisions: Sequence[CourseRevised]) -> list[str]:
    """One line on all the revisions, or none. It names no point, since a point's title may be its key."""
    if not revisions:
        return []

    def count(what: str) -> int:
        return len({point for revised in revisions for point in getattr(revised, what)})

    phrases = {
        "with a new answer, to learn again": count("relearn"),
        "reworded": count("reworded"),
        "added": count("added"),
        "dropped": count("dropped"),
        "set aside, with the passage gone": count("set_aside"),
        "still reviewed, with the passage gone": count("lost") - count("set_aside"),
        "back": count("restored"),
        "left as you edited, with the passage changed": count("kept"),
    }
    told = [f"{counted(number, 'point')} {phrase}" for phrase, number in phrases.items() if number > 0]
    if rekeyed := count("rekeyed"):
        told.append(f"{counted(rekeyed, 'question')} with a new answer, to be asked again")
    stems = list(dict.fromkeys(revised.stem for revised in revisions))
    sources = ", ".join(stems) if len(stems) <= _NAMED_SOURCES else counted(len(stems), "source")
    if all(revised.is_same_text for revised in revisions):
        return [f"This release of yat has drafted the course on {sources} anew, with your history: {'; '.join(told)}."]
    return [f"The course follows the change to {sources}: {'; '.join(told)}."]
