"""Grades an answer and records the verdict: by rules if they are sure, else by the model, else by the learner."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from yat.errors import YatError
from yat.model.request import ModelError
from yat.records import kinds
from yat.records.kinds import Question, Verdict
from yat.rules.forms.catalogue import form_of
from yat.rules.grading import parts
from yat.rules.grading.mark import Mark
from yat.rules.grading.numbers import numbers_in
from yat.rules.grading.own_words import is_copied
from yat.rules.mastery.doubts import accepted_as
from yat.rules.mastery.practice import Asked, LearnerMessage, Mistake
from yat.study.grading.answer_judge import judge
from yat.study.grading.copied_words import is_from_elsewhere
from yat.study.lesson import Lesson
from yat.study.study import Study
from yat.text.tokens import content_terms

# Besides a verdict: it waits for the learner's judgement, the end of the grill or its other parts, or was not taken.
Result = Verdict | Literal["referred", "handed_in", "incomplete", "copied", "unlettered", "unreadable", "ungraded"]

MAX_CORRECTION_CHARS = 1000


def answer(lesson: Lesson, back: int = 1, part: str = "") -> Result:
    """Grades the last message to the open question, or one further `back`, or only a `part` of it.

    After a miss, only a right one counts.
    """
    asked = lesson.need_question()
    question, said = asked.question, asked.said[-back]._replace(text=part or asked.said[-back].text)
    form = form_of(question)
    if asked.missed:
        return _put_right(lesson, asked, said)
    is_described = lesson.client and len(content_terms(said.text)) > 1  # as in "the one about the king"
    if not (form.is_readable(said.text) or is_described) and rules_mark(lesson, question, said.text).ruling == "unsure":
        return "unreadable"
    from_memory = form.in_own_words and not said.aided
    if form.may_be_pasted(said.text) and is_from_elsewhere(lesson, question, said.text, from_memory=from_memory):
        if not form.in_own_words:
            lesson.note_help("pasted")
        _refer(lesson, asked, said, "rewording")
        return "copied"
    whole = _whole_answer(lesson, asked, said)
    return whole if isinstance(whole, str) else mark(lesson, asked, whole, last_try=bool(asked.verdicts))


def stand_by_words(lesson: Lesson, asked: Asked) -> Result:
    """Takes the answer that read as copied after all. Only the learner can know, so the verdict is theirs."""
    assert asked.refused
    if isinstance(whole := _whole_answer(lesson, asked, asked.refused), str):
        return whole
    _refer(lesson, asked, whole, "learner")
    return "referred"


def _whole_answer(lesson: Lesson, asked: Asked, said: LearnerMessage) -> LearnerMessage | Result:
    """The message with what came before it, or else why there is nothing to mark yet."""
    question = asked.question
    if asked.purpose in kinds.MARKED_AT_THE_END:
        _refer(lesson, asked, said, "end")
        return "handed_in"
    if asked.verdicts or not (letters := parts.letters_of(question)):
        return _with_first_try(lesson, asked, said)
    if rules_mark(lesson, question, said.text).ruling == "correct":
        return said
    earlier, given = parts.split(asked.parts), parts.with_letters(said.text, question)
    if given is None and (earlier or not lesson.client):  # a model can tell by itself which parts are answered
        given = parts.in_order(said.text, question, parts_left(asked))
    if given is None or len(given) == len(letters):
        return said
    if not given:
        return "unlettered"
    said = said._replace(text=parts.joined(gathered := {**earlier, **given}))
    if len(gathered) == len(letters):
        return said
    _refer(lesson, asked, said, "parts")
    return "incomplete"


def parts_left(asked: Asked) -> str:
    """The letters of the parts that are still to be answered."""
    given = parts.split(asked.parts)
    return "".join(letter for letter in parts.letters_of(asked.question) if letter not in given)


def _put_right(lesson: Lesson, asked: Asked, said: LearnerMessage) -> Result:
    """An answer in the talk after a miss. It earns nothing, but a right one ends the talk."""
    ruling = rules_mark(lesson, asked.question, said.text).ruling
    if ruling == "correct":
        return record_verdict(lesson, asked, said, "correct")
    if ruling == "unsure" and lesson.client:
        with suppress(ModelError):  # the tutor's reply, which comes next, reports the cause
            judged = judge(lesson, asked.question, said.text, asked.answer.text if asked.answer else "")
            if judged and judged.is_correct:
                return record_verdict(lesson, asked, said, "correct", kinds.MODEL + judged.by, quotes=judged.quotes)
    return "ungraded"


def _with_first_try(lesson: Lesson, asked: Asked, said: LearnerMessage) -> LearnerMessage:
    """A second try may only add what was missing: a unit, a part or an idea."""
    first, question = asked.answer, asked.question
    if not first or first.text in said.text or not is_steering(question, asked.met):
        return said
    both = said._replace(text=f"{first.text} {said.text}")
    if form_of(question).in_own_words:
        return both
    if rules_mark(lesson, question, said.text).ruling in ("correct", "wrong"):
        return said
    lacks_its_number = any(numbers_in(first.text)) and not any(numbers_in(said.text))
    return both if lacks_its_number or rules_mark(lesson, question, both.text).ruling == "correct" else said


def _with_talk_since(asked: Asked, said: LearnerMessage) -> str:
    """What the learner told the tutor between two tries at an explanation need not be typed again."""
    first = asked.answer
    if not (first and said.aided and form_of(asked.question).in_own_words):
        return said.text
    between = (one.text for one in asked.said if first.record < one.record < said.record)
    return "\n".join([said.text, *between])


def rules_mark(study: Study, question: Question, text: str) -> Mark:
    return form_of(question).mark(text, study.course.vocabulary)


def mark(lesson: Lesson, asked: Asked, said: LearnerMessage, *, last_try: bool) -> Result:
    question, form = asked.question, form_of(asked.question)
    ruling = rules_mark(lesson, question, said.text).ruling
    if ruling != "correct" and accepted_as(lesson.progress.practice, question, said.text):
        return record_verdict(lesson, asked, said, "correct", kinds.LEARNER)
    if ruling == "partial" and last_try:  # an explanation is still missing, but a near answer is not shown to be wrong
        ruling = "wrong" if form.in_own_words else "unsure"
    if ruling != "unsure":
        return record_verdict(lesson, asked, said, ruling)
    try:
        is_mended = asked.answer and asked.answer.record != said.record and said.aided
        earlier = asked.answer.text if asked.answer and is_mended else ""
        judged = judge(lesson, question, _with_talk_since(asked, said), earlier)
    except ModelError as error:
        lesson.notices.append(f"{error} So this one is yours to judge.")
    else:
        if judged:
            is_close = any(judged.quotes) and not (last_try or judged.has_error)
            verdict: Verdict = "correct" if judged.is_correct else "partial" if is_close else "wrong"
            met = [False] * (verdict == "wrong" and not judged.is_whole)
            by = kinds.MODEL + judged.by
            return record_verdict(
                lesson, asked, said, verdict, by, met=met, quotes=judged.quotes, solution=judged.solution
            )
    _refer(lesson, asked, said, "learner")
    return "referred"


def _refer(
    lesson: Lesson, asked: Asked, said: LearnerMessage, to: Literal["learner", "end", "parts", "rewording"]
) -> None:
    referred = kinds.AnswerReferred(question_id=asked.question.id, to=to, part=_part_of(asked, said))
    lesson.record(referred, [asked.record, said.record])


def _part_of(asked: Asked, said: LearnerMessage) -> str:
    """Its text, if that is not just the message."""
    return said.text * any(whole.record == said.record and whole.text != said.text for whole in asked.said)


def self_assess(lesson: Lesson, met: Sequence[bool]) -> Verdict:
    asked = lesson.need_question()
    assert asked.answer
    return record_verdict(lesson, asked, asked.answer, "correct" if all(met) else "wrong", kinds.LEARNER, met=met)


def record_verdict(
    lesson: Lesson,
    asked: Asked,
    said: LearnerMessage,
    verdict: Verdict,
    grader: str = kinds.RULES,
    *,
    met: Sequence[bool] = (),
    quotes: Sequence[str] = (),
    solution: str = "",
) -> Verdict:
    if verdict == "partial" and is_steering(asked.question, list(map(bool, quotes))):
        lesson.note_help("second try")  # first, so that no crash leaves the verdict without it
    kind = kinds.GateJudged if asked.is_gate else kinds.AnswerGraded
    graded = kind(
        question_id=asked.question.id,
        verdict=verdict,
        aided=said.aided or lesson.is_too_soon(asked),
        grader=grader,
        met=tuple(met or map(bool, quotes)),
        quotes=tuple(quotes),
        part=_part_of(asked, said),
        solution=solution,
    )
    lesson.record(graded, [asked.record, said.record])
    return verdict


def is_partly_right(study: Study, asked: Asked) -> bool:
    """Whether its grader found a right part in the answer that missed."""
    graded = asked.graded
    if graded and graded.grader == kinds.RULES and asked.answer:
        return rules_mark(study, asked.question, asked.answer.text).has_right_part
    return bool(graded and any((*graded.met, *graded.quotes)))


def is_steering(question: Question, met: Sequence[bool]) -> bool:
    """Whether the feedback on a `partial` is a hint. "Close" and "still missing" are; "too little" is not."""
    return any(met) or not form_of(question).in_own_words


def correct(study: Study, mistake: Mistake, text: str) -> None:
    """Saves the learner's own line on what went wrong, which is shown again after the question's next answer."""
    question = mistake.question
    if len(text) > MAX_CORRECTION_CHARS:
        raise YatError(f"A correction is a line or two, of {MAX_CORRECTION_CHARS:,} characters at most.")
    if is_copied(text, [question.evidence, question.why, *form_of(question).targets()]):
        raise YatError("That is the source's wording. Put it in your own, or press Enter to go on.")
    study.record(kinds.CorrectionWritten(text=text), mistake.records[-1:])


def mistake_of(lesson: Lesson, asked: Asked) -> Mistake | None:
    return lesson.progress.practice.mistake_on(asked.question)
