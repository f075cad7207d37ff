"""From a learner's words to a verdict: by the rules if they are sure, else by the model, else by the learner."""

import re
from collections.abc import Sequence
from typing import Literal

from yat.errors import YatError
from yat.model.request import ModelError
from yat.records import kinds
from yat.records.kinds import Question, Verdict
from yat.rules.grading.own_words import is_copied, says_something
from yat.rules.grading.short_answers import grade, option_named
from yat.rules.mastery.practice import Asked, Mistake, Words
from yat.rules.messages.intent import truth_chosen
from yat.study.lesson import Lesson
from yat.study.mastery.answer_judge import ask_model
from yat.study.mastery.copied_words import is_from_elsewhere
from yat.study.study import Study
from yat.text.tokens import words

# Besides a verdict: it waits for the learner's own judgement or for the end of the grill, or was not taken at all.
Result = Verdict | Literal["referred", "handed_in", "copied", "no_option", "ungraded"]

MAX_CORRECTION_CHARS = 1000
_PASTE_WORDS = 8  # more than a key, and a shorter answer is too short to tell
_OPTION = re.compile(r"(?:option |answer |it'?s )?\(?([a-i1-9])[.)]?", re.IGNORECASE)


def answer(lesson: Lesson) -> Result:
    """Takes the learner's last words to the open question. After a miss, only a correct answer is graded."""
    asked = lesson.need_question()
    question, said = asked.question, asked.said[-1]
    if asked.missed:
        is_right = question.keys and _by_rules(question, said.text) == "correct"
        return record_verdict(lesson, asked, said, "correct") if is_right else "ungraded"
    if question.options and chosen_option(question, said.text) is None:
        return "no_option"
    if _is_pasted(lesson, question, said.text):
        if question.keys:
            lesson.note_help("pasted")
        return "copied"
    if asked.purpose in kinds.MARKED_AT_THE_END:
        lesson.record(kinds.AnswerReferred(question_id=question.id, to="end"), [asked.record, said.record])
        return "handed_in"
    return mark(lesson, asked, said, last_try=bool(asked.verdicts))


def mark(lesson: Lesson, asked: Asked, said: Words, *, last_try: bool) -> Result:
    question = asked.question
    ruling = _by_rules(question, said.text)
    if ruling == "partial" and last_try:
        ruling = "wrong"
    if ruling != "unsure":
        return record_verdict(lesson, asked, said, ruling)
    if lesson.client:
        try:
            quotes = ask_model(lesson, question, said.text)
        except ModelError as error:
            lesson.notices.append(f"{error} So this one is yours to judge.")
        else:
            verdict: Verdict = "correct" if all(quotes) else "partial" if any(quotes) and not last_try else "wrong"
            return record_verdict(lesson, asked, said, verdict, kinds.MODEL + lesson.client.name, quotes=quotes)
    lesson.record(kinds.AnswerReferred(question_id=question.id, to="learner"), [asked.record, said.record])
    return "referred"


def self_assess(lesson: Lesson, met: Sequence[bool]) -> Verdict:
    asked = lesson.need_question()
    assert asked.answer
    return record_verdict(lesson, asked, asked.answer, "correct" if all(met) else "wrong", kinds.LEARNER, met=met)


def chosen_option(question: Question, text: str) -> str | None:
    if truth := truth_chosen(text, question):
        return truth
    is_letter = text.strip().lower() in tuple("abcdefghi"[: len(question.options)])  # an option may itself be "a"
    named, picked = option_named(text, question.options), _OPTION.fullmatch(text.strip())
    if picked and (is_letter or not named or words(named) != words(text)):
        place = "abcdefghi".find(picked[1].lower()) if picked[1].isalpha() else int(picked[1]) - 1
        return question.options[place] if place < len(question.options) else None
    return named


def _by_rules(question: Question, text: str) -> Verdict | Literal["unsure"]:
    if question.options:
        return "correct" if chosen_option(question, text) in question.keys else "wrong"
    if question.ideas:  # rules can tell that an explanation is missing, never that it is right
        return "unsure" if says_something(text, question.prompt) else "partial"
    return grade(text, question.keys, question.prompt)


def _is_pasted(lesson: Lesson, question: Question, text: str) -> bool:
    if question.options or (question.keys and len(words(text)) < max(_PASTE_WORDS, 2 * len(words(question.keys[0])))):
        return False
    return is_from_elsewhere(lesson, question, text)


def record_verdict(
    lesson: Lesson,
    asked: Asked,
    said: Words,
    verdict: Verdict,
    grader: str = kinds.RULES,
    *,
    met: Sequence[bool] = (),
    quotes: Sequence[str] = (),
) -> Verdict:
    # "Close" and "still missing" say something of the key, and "too little to judge" does not.
    if verdict == "partial" and (asked.question.keys or any(quotes)):
        lesson.note_help("second try")  # first, so that no crash leaves the verdict without it
    kind = kinds.GateJudged if asked.is_gate else kinds.AnswerGraded
    graded = kind(
        question_id=asked.question.id,
        verdict=verdict,
        aided=said.aided or lesson.is_too_soon(asked),
        grader=grader,
        met=tuple(met or map(bool, quotes)),
        quotes=tuple(quotes),
    )
    lesson.record(graded, [asked.record, said.record])
    return verdict


def correct(study: Study, mistake: Mistake, text: str) -> None:
    """The learner's own line on what went wrong, which is shown again after the question's next answer."""
    question = mistake.question
    if len(text) > MAX_CORRECTION_CHARS:
        raise YatError(f"A correction is a line or two, of {MAX_CORRECTION_CHARS:,} characters at most.")
    if is_copied(text, [question.evidence, question.why, *(idea.says for idea in question.ideas)]):
        raise YatError("That is the source's wording. Put it in your own, or press Enter to go on.")
    study.record(kinds.CorrectionWritten(text=text), mistake.records[-1:])


def mistake_of(lesson: Lesson, asked: Asked) -> Mistake | None:
    mistakes = lesson.progress.practice.mistakes
    return mistakes.get(asked.question.id) or mistakes.get(asked.question.point or "")
