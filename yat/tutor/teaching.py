"""Hands a turn to the model, once the engine has decided what the turn is."""

from yat.model.client import ModelError
from yat.rules.state import Asked
from yat.tutor import loop, voice
from yat.tutor.context import TurnContext
from yat.tutor.prompt import Situation, turn_message


def talk(turn: TurnContext, situation: Situation, asked: Asked | None, hint: str | None = None) -> bool:
    """Returns whether the model replied."""
    assert turn.dialogue
    turn.lesson.need_open_book("tutor")
    turn.dialogue.unanswered = turn_message(turn, situation, asked, hint)
    turn.hint = hint
    return let_model_reply(turn)


def let_model_reply(turn: TurnContext) -> bool:
    """A failure leaves the lesson as it was, with the learner's message saved and graded."""
    asked = turn.lesson.asked
    way_on = {"answering": "", "judging": "", "discussing": "see the answer"}.get(asked.stage if asked else "", "go on")
    try:
        loop.reply(turn)
    except ModelError as error:
        otherwise = f", or press Enter to {way_on}" if way_on else ""
        turn.events.emit("error", f"{error} Your message is saved: /retry sends it again{otherwise}.")
        return False
    finally:
        voice.note_shown(turn, [turn.events.text("markdown")], "model")
    if way_on:
        turn.events.say("note", f"Reply, or press Enter to {way_on}.")
    return True
