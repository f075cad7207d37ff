"""Disputes a verdict or a key, and undoes a dispute. It refuses if it is unclear which answer is meant."""

from yat.errors import YatError
from yat.records import kinds
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.practice import Asked
from yat.study.grading import answers
from yat.study.lesson import Lesson
from yat.study.mastery import numbered_lists

_NOTHING = "There is nothing to dispute: /dispute takes back the verdict just given, and /dispute NUMBER a listed one."


def dispute(lesson: Lesson, number: str = "") -> Asked:
    """A miss becomes a pass graded by the learner, and a pass just goes. A near miss is left to the learner to judge.

    An answer that they pass is right for its question from then on. Returns the question as it stood.
    """
    asked = numbered_lists.question_numbered(lesson, number) if number else _just_judged(lesson)
    question, graded, words = asked.question, asked.graded, asked.answer
    if asked.missed and not graded:
        raise YatError("You asked for that answer, so there is no verdict to dispute.")
    if asked.stage in ("handed_in", "judging"):
        raise YatError("That answer has no verdict yet, so there is nothing to dispute.")
    is_near_miss = asked == lesson.asked and not graded
    if not words or not (graded or is_near_miss) or (graded and graded.grader == kinds.LEARNER and not asked.missed):
        raise YatError(_NOTHING)
    if graded and graded.aided and not asked.missed and len(asked.verdicts) > 1:  # they mean the "Close" before it
        raise YatError("Your second try counts as correct, with help, and that stands. Dispute a “Close” at once.")
    if (asked.missed or is_near_miss) and is_too_short(asked):
        raise YatError("That answer is too short to count as an explanation, whoever grades it.")
    lesson.retract(asked.verdicts, "disputed")
    lesson.record(kinds.VerdictDisputed(question_id=question.id), [asked.record])
    if is_near_miss:  # they have not seen the key, so they cannot yet say that they were right
        lesson.record(kinds.AnswerReferred(question_id=question.id, to="learner"), [asked.record, words.record])
    elif asked.missed:
        answers.record_verdict(lesson, asked, words, "correct", kinds.LEARNER)
    else:
        lesson.record(kinds.HelpTaken(question_id=question.id, how="verdict"), [asked.record])
        lesson.record(kinds.QuestionSkipped(question_id=question.id), [asked.record])
    return asked


def was_just_failed(lesson: Lesson) -> bool:
    """Whether the question on screen has a verdict or a refusal to which the learner may say "I was right"."""
    asked = lesson.asked
    if refused_as_copied(lesson):
        return True
    if not (asked and asked.verdicts and asked.answer) or asked.stage == "judging" or asked.is_put_right:
        return False
    return not (asked.graded and asked.graded.grader == kinds.LEARNER) and not is_too_short(asked)


def refused_as_copied(lesson: Lesson) -> Asked | None:
    """The open question, if its latest answer was not graded because it read as copied."""
    asked = lesson.asked
    return asked if asked and asked.refused and asked.stage == "answering" else None


def is_too_short(asked: Asked) -> bool:
    """Whether its answer is too little of an explanation for anyone to pass it."""
    form = form_of(asked.question)
    return bool(form.in_own_words and asked.answer and form.grade(asked.answer.text) == "partial")


def dispute_key(lesson: Lesson) -> Asked:
    """Sets aside the question whose key was last on screen, until it is mended. A miss on it is taken back."""
    every = reversed(lesson.progress.practice.asked.values())
    asked = next((one for one in every if one.stage != "answering"), None)
    if not asked or asked.day != lesson.today or asked.stage == "handed_in" or not (asked.is_settled or asked.answer):
        raise YatError("No key has been shown. /show shows this question's, and /drop drops the question.")
    question = asked.question
    if asked.missed and asked.verdicts:
        lesson.retract(asked.verdicts, "disputed")
    lesson.record(kinds.QuestionDropped(question_id=question.id, point=question.point, is_key_disputed=True))
    if lesson.progress.practice.asked[asked.record].stage != "done":
        lesson.record(kinds.QuestionSkipped(question_id=question.id), [asked.record])
    return asked


def undo(lesson: Lesson) -> tuple[str, bool]:
    """Withdraws the answer that the learner last said was right. Returns it, and whether today's pass became a miss."""
    practice = lesson.progress.practice
    latest = next(((name, one.accepted[-1]) for name, one in reversed(practice.doubts.items()) if one.accepted), None)
    if not latest:
        raise YatError("You have not said of any answer that it was right, so there is nothing to undo.")
    name, words = latest
    asked = next((one for one in reversed(practice.asked.values()) if one.question.id == name and one.graded), None)
    lesson.record(kinds.AnswerWithdrawn(question_id=name), [words.record])
    if not (asked and asked.graded and asked.answer) or asked.answer.day != lesson.today:
        return words.text, False
    if is_passed := (asked.graded.verdict, asked.graded.grader) == ("correct", kinds.LEARNER):
        lesson.retract(asked.verdicts, "withdrawn")
        answers.record_verdict(lesson, asked, asked.answer, "wrong", kinds.LEARNER)
        lesson.record(kinds.QuestionSkipped(question_id=name), [asked.record])
    return words.text, is_passed


def _just_judged(lesson: Lesson) -> Asked:
    """The last question that the learner did anything about. It never looks past that for an earlier verdict."""
    every = list(lesson.progress.practice.asked.values())
    asked = next((a for a in reversed(every) if a.stage != "answering" or a.verdicts), None)
    if not asked or lesson.today not in (asked.day, asked.answer and asked.answer.day):
        raise YatError(_NOTHING)
    marked_together = sum(bool(other.graded) for other in every if other.grill == asked.grill)
    if asked.purpose in kinds.MARKED_AT_THE_END and marked_together > 1:
        raise YatError(f"Say which answer of the {asked.purpose} you mean, as in /dispute 2.")
    return asked
