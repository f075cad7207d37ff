"""The commands by which the learner overrules a verdict or a key."""

from yat.rules.forms.catalogue import form_of
from yat.rules.grading.doubted_questions import doubted_questions
from yat.study.grading import disputes
from yat.text.tokens import shorten
from yat.tutor.lesson import feedback, next_step
from yat.tutor.turn.context import TurnContext

_REMEMBERED = "Your answer is right from now on. /undispute undoes that. If the key is wrong, type /dispute key."


def dispute(turn: TurnContext, which: str) -> None:
    lesson = turn.lesson
    if which.casefold() == "key":
        prompt = shorten(disputes.dispute_key(lesson).question.prompt, 200)
        mend = "/disputed lists it, and /fix NUMBER key TEXT mends it. /undrop brings it back as it is."
        turn.events.say("plain", f"This is not asked again until its key is mended: {prompt}\n{mend}")
        _go_on(turn)
        return
    if not which and lesson.asked and lesson.asked.stage == "judging":
        feedback.give_own_verdict(turn, lesson.asked, [True] * len(form_of(lesson.asked.question).criteria()))
        return
    if not which and (refused := disputes.refused_as_copied(lesson)):
        feedback.take_refused_answer(turn, refused)
        return
    asked = disputes.dispute(lesson, which)
    assert asked.answer
    said, on = f"“{shorten(asked.answer.text, 60)}”", f"The question was: {shorten(asked.question.prompt, 200)}"
    if asked.missed:
        helped = ", with help" * asked.answer.aided
        turn.events.say("correct", f"The miss is taken back. {said} now counts as correct{helped}, self-assessed. {on}")
        if lesson.progress.practice.doubts[asked.question.id].accepted:
            turn.events.say("note", _REMEMBERED)
    elif asked.graded:
        turn.events.say("plain", f"The pass is taken back from {said}, and it comes back on another day. {on}")
    else:
        turn.events.say("plain", f"The verdict is taken back from {said}.")
    _go_on(turn)


def undispute(turn: TurnContext, _: str) -> None:
    text, is_a_miss = disputes.undo(turn.lesson)
    miss = " Today's pass is a miss, and the question comes back." * is_a_miss
    turn.events.say("plain", f"“{shorten(text, 60)}” no longer counts as right.{miss}")


def list_doubted(turn: TurnContext, _: str) -> None:
    listed = doubted_questions(turn.lesson.mastery)
    lines = [f"{number}. {shorten(one.question.prompt, 200)} ({one.why})" for number, one in enumerate(listed, start=1)]
    turn.events.say("plain", "\n".join(lines) or "No question is disputed, or often skipped.")
    if listed:
        turn.events.say("note", "/fix NUMBER key TEXT mends a key, and /fix NUMBER question TEXT its wording.")


def _go_on(turn: TurnContext) -> None:
    if turn.lesson.asked:
        next_step.present(turn, turn.lesson.asked)
    else:
        next_step.ask_next(turn)
