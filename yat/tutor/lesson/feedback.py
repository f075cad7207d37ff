"""Responds to an answer, a self-assessment or a call for help: the verdict, the hint, and what comes next."""

from yat.records.kinds import LEARNER, MARKED_AT_THE_END, RULES, Verdict
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.hints import EXAMPLE
from yat.rules.mastery.practice import Asked, Mistake
from yat.rules.messages.intent import chosen_numbers
from yat.study.grading import answers
from yat.study.mastery.chosen_questions import leans_on_its_page
from yat.tutor.lesson import next_step
from yat.tutor.turn import teaching
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import terminal_only
from yat.tutor.views import questions

FOR_A_CORRECTION = "In one line: what will you remember next time?"
_FROM_MEMORY = "If you wrote that from memory, say “I was right”, and you can judge it yourself."
_STEERED = "That try counts as practice. If you were right already, /dispute lets you judge."


def take_answer(turn: TurnContext, asked: Asked, back: int = 1, part: str = "") -> None:
    """`part` is the answer, where the message holds more."""
    lesson, events = turn.lesson, turn.events
    earlier = answers.mistake_of(lesson, asked)
    form = form_of(asked.question)
    if turn.dialogue and form.in_own_words and not asked.missed:
        events.emit("thinking")
    result = answers.answer(lesson, back, part)
    questions.warn(lesson, events)
    now, text = lesson.progress.practice.asked[asked.record], part or asked.said[-back].text
    if asked.parts and now.answer and not asked.verdicts:
        text = now.answer.text
    note = answers.rules_mark(lesson, asked.question, text).note if result in ("referred", "partial") else ""
    _respond(turn, now, result, note, earlier)


def take_refused_answer(turn: TurnContext, asked: Asked) -> None:
    """The learner says that what read as copied is their own."""
    result = answers.stand_by_words(turn.lesson, asked)
    _respond(turn, turn.lesson.progress.practice.asked[asked.record], result)


def _respond(
    turn: TurnContext, now: Asked, result: answers.Result, note: str = "", earlier: Mistake | None = None
) -> None:
    events, form = turn.events, form_of(now.question)
    match result:
        case "incomplete":
            left = ", ".join(f"({letter})" for letter in answers.parts_left(now))
            events.say("plain", f"So far you have:\n{now.parts}\nStill to answer: {left}. They are marked together.")
        case "unlettered":
            letter = answers.parts_left(now)[0]
            events.say("plain", f"Which parts does that answer? Put each one's letter first, as in “({letter}) …”.")
        case "unreadable":
            events.say("plain", form.say_how_to_answer())
        case "copied":
            wanted = form.say_how_to_answer()
            events.say("plain", f"Those are the source's words, or the tutor's, so they are not graded. {wanted}")
            events.say("note", _FROM_MEMORY)
        case "handed_in":
            next_step.ask_next(turn)
        case "referred":
            if note:
                events.say("plain", note)
            next_step.ask_for_judgement(turn, now)
        case "partial":
            cost = f" {_STEERED}" if answers.is_steering(now.question, now.met) else ""
            again = f"Close. {note} Try once more." if note else form.say_try_again(now.met)
            events.say("plain", again + cost, verdict="partial")
            if turn.dialogue and cost and form.in_own_words and not now.question.ideas:  # no idea names the gap
                teaching.talk(turn, "partial", now)
        case "ungraded":
            teaching.talk(turn, "ungraded", now) if turn.dialogue else reveal(turn)
        case _:
            _give_verdict(turn, now, result, earlier)


def is_judgement(message: str, asked: Asked) -> bool:
    return chosen_numbers(message, len(form_of(asked.question).criteria())) is not None


def take_judgement(turn: TurnContext, asked: Asked) -> None:
    size = len(form_of(asked.question).criteria())
    chosen = chosen_numbers(turn.message, size)
    if chosen is None:
        how = "y or n" if size == 1 else "all, none, or the numbers of the ideas that you had"
        turn.events.say("plain", f"Type {how}. /skip leaves it ungraded.")
    else:
        give_own_verdict(turn, asked, [number in chosen for number in range(1, size + 1)])


def give_own_verdict(turn: TurnContext, asked: Asked, met: list[bool]) -> None:
    earlier = answers.mistake_of(turn.lesson, asked)
    verdict = answers.self_assess(turn.lesson, met)
    if asked.purpose in MARKED_AT_THE_END:
        next_step.ask_next(turn, stop_grill=True)
    else:
        _give_verdict(turn, turn.lesson.progress.practice.asked[asked.record], verdict, earlier, has_seen_key=True)


def _give_verdict(
    turn: TurnContext, asked: Asked, verdict: Verdict, earlier: Mistake | None, *, has_seen_key: bool = False
) -> None:
    lesson, events, question = turn.lesson, turn.events, asked.question
    assert asked.graded
    grader = asked.graded.grader
    by = f" ({questions.grader_of(grader)})"
    by = terminal_only(by) if grader == RULES else by
    model_teaches = turn.dialogue and not has_seen_key and asked.purpose != "placement"
    note = "" if has_seen_key else _note_on_verdict(turn, asked)
    is_partly_right = verdict != "correct" and answers.is_partly_right(lesson, asked)
    heading = f"✗ {'Partly right' if is_partly_right else 'A miss' if has_seen_key else 'Not that'}{by}."
    miss = f"{heading} {note}".strip()
    if verdict == "correct":
        correct = "Correct" if has_seen_key else form_of(question).say_correct()
        mark = correct if asked.missed else correct + by  # `by` is who graded the miss
        text = f"✓ {mark}. {_what_it_earned(turn, asked, earlier)}".strip()
        events.say("correct", text, verdict=verdict, grader=grader)
        if note:
            events.say("note", note)
        # An answer that rules are sure of costs no call.
        is_first_explanation = question.ideas and not (asked.grill or asked.review)
        follows_up = model_teaches and (turn.has_more or is_first_explanation)
        if form_of(question).lacks_key() and not has_seen_key:
            events.say("note", "The book prints no answer, so that is the model's judgement. /passage shows the text.")
        elif question.why and not has_seen_key and not follows_up:
            events.say("plain", question.why)
        if not has_seen_key:
            questions.show_card_pictures(turn, question, back=True)
        if asked.missed:
            if turn.has_more:
                teaching.talk(turn, "put-right", asked)
            if not turn.has_moved_on:
                ask_for_correction(turn, asked)
        elif follows_up:
            teaching.talk(turn, "correct" if is_first_explanation else "more", asked)
        else:
            next_step.ask_next(turn)
    elif asked.purpose == "placement":
        events.say("miss", heading, verdict=verdict, grader=grader)
        next_step.ask_next(turn)
    elif model_teaches:
        events.say(
            "miss",
            f"{miss} It comes back.",
            verdict=verdict,
            grader=grader,
        )
        teaching.talk(turn, "wrong", asked)
    else:
        lesson.show_key()
        if has_seen_key:
            events.say("miss", f"{heading} It comes back.", verdict=verdict, grader=grader)
        else:
            questions.show_key(turn, asked, miss + ("\n" if note else " "), verdict=verdict, grader=grader)
        ask_for_correction(turn, asked, disputable=not has_seen_key)


def _note_on_verdict(turn: TurnContext, asked: Asked) -> str:
    assert asked.graded
    grader, ideas = asked.graded.grader, asked.question.ideas
    if grader == LEARNER and not asked.missed:
        return "You said before that this answer is right. /undispute undoes that."
    if asked.is_put_right:
        return ""
    if grader == RULES and asked.said:
        return answers.rules_mark(turn.lesson, asked.question, asked.graded.part or asked.said[-1].text).note
    ticks = (f"{'✓' if is_met else '✗'} {idea.about}" for idea, is_met in zip(ideas, asked.met, strict=False))
    return "\n".join(ticks) if len(ideas) > 1 and not turn.dialogue else ""


def _what_it_earned(turn: TurnContext, asked: Asked, earlier: Mistake | None) -> str:
    lesson = turn.lesson
    status, parts = lesson.mastery.find(asked.question.point), []
    if not asked.earned and not form_of(asked.question).can_be_guessed:
        if leans_on_its_page(asked.question):
            return "This one was only for practice."
        if asked.answer and not asked.answer.aided and lesson.is_too_soon(asked):
            return "You had it in mind only a few hours ago at most, so this is practice, and it comes back."
        return "You had help, so it comes back for you to get unaided."
    events = [event.kind for event in status.standing.events if event.record in asked.verdicts] if status else []
    if asked.question.in_part and asked.review and asked.earned:
        parts.append("It counts as part of a review.")
    elif status and status.standing.next_review and events:
        gained = (
            "Recalled. " if "recalled" in events else terminal_only("Gate passed. ") if "explained" in events else ""
        )
        due = status.standing.next_review
        when = (
            "Its review is still due." if due <= lesson.today else f"Next review {questions.when(due, lesson.today)}."
        )
        parts.append(gained + when)
    if earlier and not answers.mistake_of(lesson, asked):
        parts.append("That miss is closed.")
    return " ".join(parts)


def reveal(turn: TurnContext) -> None:
    asked = turn.lesson.show_key()
    questions.show_key(turn, asked)
    status, tries = (
        turn.lesson.mastery.find(asked.question.point),
        turn.lesson.progress.practice.tries_of(asked.question),
    )
    # A card that is turned over at first sight has taught its answer, and there was no error to correct.
    is_first_sight = status and status.point.is_card and not (asked.review or asked.answer) and tries.times == 1
    if asked.stage == "correcting" and not is_first_sight:
        ask_for_correction(turn, asked)
    else:
        next_step.ask_next(turn)


def ask_for_correction(turn: TurnContext, asked: Asked, *, disputable: bool = False) -> None:
    mistake = answers.mistake_of(turn.lesson, asked)
    if mistake and mistake.correction:
        turn.events.say("plain", f"Last time you told yourself: “{mistake.correction}”")
    dispute = ", and /dispute says that you were right" * disputable
    prompt = f"For your mistake book.{terminal_only(f' Enter skips it{dispute}.')}\n{FOR_A_CORRECTION}"
    turn.events.say("question", prompt, purpose="correction")


def take_correction(turn: TurnContext, asked: Asked, text: str) -> None:
    if mistake := answers.mistake_of(turn.lesson, asked):
        answers.correct(turn.lesson, mistake, text)
        turn.events.say("note", "Saved in your mistake book.")
    next_step.ask_next(turn)


def give_hint(turn: TurnContext, *, by_model: bool = False) -> None:
    lesson, asked = turn.lesson, turn.lesson.need_question()
    if asked.stage in ("judging", "correcting"):
        turn.events.say("plain", "The answer is on screen already. /next goes on.")
    elif hint := lesson.hint():
        if not (by_model and teaching.talk(turn, "help", asked, hint.text)):
            turn.events.say("plain", f"Hint: {hint.text}", rung=hint.rung)
    elif earlier := lesson.back_up():
        turn.events.say("plain", "That was the last hint, so we back up to what this rests on, and then return to it.")
        questions.show_question(turn, earlier)
    elif by_model:
        lesson.note_help("model")
        teaching.talk(turn, "help", asked)
    else:
        ways = "/passage shows the text, /show" if form_of(asked.question).has_a_passage else "/show gives"
        turn.events.say("plain", f"That was the last hint. {ways} the answer, and /skip moves on.")


def has_example(turn: TurnContext, asked: Asked) -> bool:
    """Whether the map or the model has a parallel case that is still to be shown."""
    return asked.rung < EXAMPLE and bool(asked.question.example or turn.dialogue)


def show(turn: TurnContext, _: str) -> None:
    """/show: a worked parallel example, which leaves the thinking to the learner, and after that the answer."""
    lesson, asked = turn.lesson, turn.lesson.need_question()
    if asked.stage == "judging":
        next_step.ask_for_judgement(turn, asked)
    elif asked.grill or asked.missed or not has_example(turn, asked):
        reveal(turn)
    else:
        if hint := lesson.hint(example=True):
            turn.events.say("plain", hint.text, rung=hint.rung)
        else:
            lesson.take_rung(EXAMPLE)
            teaching.talk(turn, "example", asked)
        turn.events.say("note", "Now try yours. This try earns no credit. /show again gives the answer.")
