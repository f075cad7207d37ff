"""Has the model reply to a turn, once the engine has decided what the situation is."""

from yat.model.request import ModelError
from yat.records.kinds import TutorSaid
from yat.rules.mastery.practice import Asked
from yat.tutor.turn import prompt
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.loop import ModelLoop
from yat.tutor.views import questions

_WAYS_ON = {"answering": "", "judging": "", "discussing": "see the answer"}


def talk(turn: TurnContext, situation: prompt.Situation, asked: Asked | None, hint: str | None = None) -> bool:
    """Has the model reply under the harness's instructions for that situation. Returns whether it did."""
    turn.hint = hint
    return instruct(turn, prompt.situation_text(turn, situation, hint), asked)


def instruct(turn: TurnContext, instructions: str, asked: Asked | None) -> bool:
    dialogue = turn.dialogue
    assert dialogue
    turn.lesson.need_open_book("tutor")
    dialogue.make_room()
    loop = ModelLoop(turn, dialogue)
    dialogue.unanswered, turn.last_to_call_model = prompt.turn_message(turn, instructions, asked), turn.capability
    loop.take_message(dialogue.unanswered)
    return _let_model_reply(turn, loop)


def retry(turn: TurnContext) -> None:
    dialogue = turn.dialogue
    assert dialogue and dialogue.unanswered and turn.last_to_call_model
    turn.capability = turn.last_to_call_model
    loop = ModelLoop(turn, dialogue)
    loop.take_message(dialogue.unanswered)
    _let_model_reply(turn, loop)


def _let_model_reply(turn: TurnContext, loop: ModelLoop) -> bool:
    """Runs the loop. A failure leaves the lesson as it was, with the learner's message saved and graded."""
    asked, is_complete = turn.lesson.asked, False
    way_on = _WAYS_ON.get(asked.stage if asked else "", "go on") if turn.lesson.moves_by_questions else ""
    try:
        loop.run()
        is_complete = True
    except ModelError as error:
        otherwise = f", or press Enter to {way_on}" if way_on else ""
        turn.events.emit("error", f"{error} Your message is saved: /retry sends it again{otherwise}.")
        return False
    finally:
        _record_reply(turn, is_complete=is_complete)
    now = turn.lesson.asked
    if asked and now and now.aided and not asked.aided and not turn.events.text("note").endswith("until tomorrow."):
        turn.events.say("note", questions.AFTER_TUTORS_HELP)
    if loop.pause:
        if loop.pause.question:
            turn.events.say("question", loop.pause.question, step="ask")
        turn.wait(lambda turn: _let_model_reply(turn, loop), otherwise=loop.finish)
        return True
    if loop.was_held_back:
        _give_safe_hint(turn)
    if way_on and not turn.waiting:
        turn.events.say("note", f"Reply, or press Enter to {way_on}.")
    return True


def _record_reply(turn: TurnContext, *, is_complete: bool) -> None:
    assert turn.dialogue
    if text := turn.events.text("markdown"):
        turn.lesson.record(TutorSaid(text=text, model=turn.dialogue.client.name, complete=is_complete), turn.cites)
        questions.note_shown(turn, [text], "model")


def _give_safe_hint(turn: TurnContext) -> None:
    asked, text = turn.lesson.sealed_question, turn.hint
    if not text and asked and not asked.grill and turn.lesson.moves_by_questions:
        hint = turn.lesson.hint()
        text = hint.text if hint else None
    turn.events.say("note", "The model's reply kept breaking a rule of the lesson, so yat held it back.")
    turn.events.say("plain", f"Hint: {text}" if text else "Say what you think so far, and where it stops making sense.")
