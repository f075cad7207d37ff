"""The default capability. The engine grades and decides; then the model teaches, or the engine speaks for itself."""

from yat.model.client import ModelError
from yat.rules.intent import Intent, classify, search_words
from yat.study.lesson import Asked
from yat.tutor import loop, voice
from yat.tutor.context import TurnContext
from yat.tutor.prompt import Situation, turn_message

_TRY_AGAIN = "Close, but not quite. Try once more, with just the answer."


def run(turn: TurnContext) -> None:
    asked = turn.lesson.asked
    intent = classify(turn.message, asked.question if asked else None)
    if intent == "go_on" or (intent == "remark" and not turn.dialogue):
        go_on(turn)
    elif turn.dialogue:
        _with_model(turn, intent, asked)
    elif intent == "answer" and asked:
        _check_answer(turn, asked)
    elif intent == "help" and asked:
        voice.give_hint(turn)
    else:
        _search_instead(turn, asked)


def go_on(turn: TurnContext) -> None:
    asked = turn.lesson.asked
    if asked and not asked.missed:
        voice.put_question(turn, asked)
        turn.events.say("note", "Type your answer, or /hint, /show or /skip.")
        return
    if asked:
        voice.reveal(turn, turn.lesson.show_key().question)
    voice.ask_next(turn)


def _check_answer(turn: TurnContext, asked: Asked) -> None:
    assert turn.said
    verdict = turn.lesson.answer(turn.said, turn.message)
    if verdict == "partial":
        turn.events.say("plain", _TRY_AGAIN, verdict=verdict)
        return
    if verdict == "correct":
        voice.confirm(turn, asked)
        if asked.question.why or asked.review_of:  # otherwise the passage has only just been read
            voice.show_evidence(turn, asked.question)
    else:
        voice.reveal(turn, turn.lesson.show_key().question, "✗ Not that. ", verdict="wrong")
        turn.events.say("note", "If your answer means the same, /dispute takes the miss back.")
    voice.ask_next(turn)


def _search_instead(turn: TurnContext, asked: Asked | None) -> None:
    if asked and len(turn.message.split()) <= 3 and search_words(turn.message) == turn.message.rstrip("?？ "):
        turn.events.say(
            "plain", "That is a question, so it is not graded. If it is your answer, send it without the “?”."
        )
        return
    voice.show_hits(turn, search_words(turn.message), "With no model I can search, but not explain. ")
    if asked:
        voice.put_question(turn, asked)


def _with_model(turn: TurnContext, intent: Intent, asked: Asked | None) -> None:
    assert turn.said and turn.dialogue
    lesson, events = turn.lesson, turn.events
    situation: Situation = "ungraded" if asked else "free"
    hint = None
    if asked and intent == "answer":
        situation = lesson.answer(turn.said, turn.message) or "ungraded"
    elif asked and intent == "help":
        situation, hint = "help", lesson.hint()
    if asked and situation == "correct":
        voice.confirm(turn, asked)
    elif situation == "wrong":
        events.say("miss", "✗ Not that. It comes back next time.", verdict="wrong")
    elif situation == "partial":
        events.say("plain", _TRY_AGAIN, verdict="partial")
    lesson.note_help()
    turn.dialogue.unanswered = turn_message(turn, situation, asked, hint)
    if not let_model_reply(turn) and hint:
        events.say("plain", f"Hint: {hint}")


def let_model_reply(turn: TurnContext) -> bool:
    """A failure leaves the lesson as it was, with the learner's message saved and graded."""
    asked = turn.lesson.asked
    way_on = "go on" if not asked else "see the answer and go on" if asked.missed else ""
    try:
        loop.reply(turn)
    except ModelError as error:
        otherwise = f", or press Enter to {way_on}" if way_on else ""
        turn.events.emit("error", f"{error} Your message is saved: /retry sends it again{otherwise}.")
        return False
    if way_on:
        turn.events.say("note", f"Reply, or press Enter to {way_on}.")
    return True
