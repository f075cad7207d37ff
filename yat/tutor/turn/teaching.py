"""Has the model reply to a turn, once the engine has decided what the situation is."""

from collections.abc import Callable

from yat.errors import YatError
from yat.model.request import BeyondModel, Json, ModelError
from yat.records.kinds import TutorSaid
from yat.rules.mastery.practice import Asked
from yat.study.guard.meaning_check import can_check_meaning
from yat.tutor.turn import prompt
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.dialogue import Dialogue
from yat.tutor.turn.events import terminal_only
from yat.tutor.turn.guarded_stream import needs_meaning_check
from yat.tutor.turn.loop import ModelLoop
from yat.tutor.views import questions

CANNOT_SEE = "This model cannot see pictures. Type your working instead."
_UNCHECKED = (
    "This model cannot tell when a reply gives the answer away, so it speaks only once the answer is out. "
    "In config.toml, check_model names an abler one, and check_replies = false leaves it to the rules alone."
)
_WAYS_ON = {"answering": "", "judging": "", "correcting": "", "discussing": "see the answer"}


def talk(turn: TurnContext, situation: prompt.Situation, asked: Asked | None, hint: str | None = None) -> bool:
    """Has the model reply under the harness's instructions for that situation. Returns whether it did."""
    turn.hint = hint
    return instruct(turn, prompt.situation_text(turn, situation, hint), asked)


def instruct(turn: TurnContext, instructions: str, asked: Asked | None) -> bool:
    turn.lesson.need_open_book("tutor")
    turn.last_to_call_model = turn.capability
    return _send(turn, lambda: prompt.turn_message(turn, instructions, asked))


def retry(turn: TurnContext) -> None:
    dialogue = turn.dialogue
    assert dialogue and turn.last_to_call_model
    turn.capability = turn.last_to_call_model
    _send(turn, lambda: dialogue.unanswered or [])


def _send(turn: TurnContext, message: Callable[[], list[Json]]) -> bool:
    """A request that turns out to be beyond the model is made again, in a plainer form."""
    dialogue = turn.dialogue
    assert dialogue
    _fit(turn, dialogue)
    if _would_go_unchecked(turn):
        way_on = _way_on(turn)
        turn.events.say(
            "note", _UNCHECKED + (terminal_only(f" Press Enter to {way_on}.") if way_on else " /hint gives a hint.")
        )
        return False
    loop = ModelLoop(turn, dialogue)
    dialogue.make_room()
    dialogue.unanswered = message()
    loop.take_message(dialogue.unanswered)
    return _let_model_reply(turn, loop, lambda: _send(turn, message))


def _would_go_unchecked(turn: TurnContext) -> bool:
    try:
        return turn.recorded_reply is None and needs_meaning_check(turn) and not can_check_meaning(turn.lesson)
    except ModelError:  # the server's own fault, which the call reports
        return False


def _fit(turn: TurnContext, dialogue: Dialogue) -> None:
    abilities = dialogue.client.abilities()
    if abilities != dialogue.abilities:
        dialogue.fit(prompt.system_prompt(turn.lesson, dialogue))
        if not (dialogue.has_tools or dialogue.is_in_claude_code):
            size = f"reads only {abilities.context_tokens:,} tokens at a time" if dialogue.is_brief else "has no tools"
            turn.events.say("note", f"This model {size}, so it can talk but not act. /help lists the commands.")
    if turn.photo and not abilities.vision:
        raise YatError(CANNOT_SEE)
    if turn.capability.needs_model and turn.capability.tools and not dialogue.has_tools:
        raise YatError(f"/{turn.capability.name} needs a model that can use tools.")


def _let_model_reply(turn: TurnContext, loop: ModelLoop, send_again: Callable[[], bool] | None = None) -> bool:
    """Runs the loop. A failure leaves the lesson as it was, with the learner's message saved and graded."""
    asked, dialogue, is_complete = turn.lesson.asked, turn.dialogue, False
    assert dialogue
    try:
        loop.run()
        is_complete = True
    except ModelError as error:
        has_learned = isinstance(error, BeyondModel) and dialogue.abilities != dialogue.client.abilities()
        if not (send_again and has_learned and not turn.steps):
            otherwise = f", or press Enter to {way_on}" if (way_on := _way_on(turn)) else ""
            turn.events.emit("error", f"{error} Your message is saved: /retry sends it again{otherwise}.")
            return False
    finally:
        _record_reply(turn, asked, is_complete=is_complete)
    if send_again and not is_complete:
        return send_again()
    now = turn.lesson.asked
    is_same = asked and now and now.record == asked.record and now.stage == "answering"
    needs_no_word = turn.lesson.is_wrapping_up or "until tomorrow." in turn.events.text("note")
    if asked and now and is_same and now.aided and not asked.aided and not needs_no_word:
        turn.events.say("note", questions.AFTER_TUTORS_HELP)
    if loop.pause:
        if loop.pause.question:
            turn.events.say("question", loop.pause.question, step="ask")
        turn.wait(lambda turn: _let_model_reply(turn, loop), otherwise=loop.finish)
        return True
    if loop.was_held_back:
        _give_safe_hint(turn)
    if (way_on := _way_on(turn)) and not (turn.waiting or turn.has_moved_on or "Enter" in turn.events.text("note")):
        turn.events.say("note", terminal_only(f"Reply, or press Enter to {way_on}."))
    return True


def _way_on(turn: TurnContext) -> str:
    asked = turn.lesson.asked
    return _WAYS_ON.get(asked.stage if asked else "", "go on") if turn.lesson.moves_by_questions else ""


def _record_reply(turn: TurnContext, asked: Asked | None, *, is_complete: bool) -> None:
    assert turn.dialogue
    if text := turn.events.text("markdown"):
        turn.lesson.record(TutorSaid(text=text, model=turn.dialogue.client.name, complete=is_complete), turn.cites)
        turn.dialogue.note_reply(asked, text, is_last_word=not turn.has_moved_on)
        questions.note_shown(turn, [text], "model")


def _give_safe_hint(turn: TurnContext) -> None:
    asked, text = turn.lesson.sealed_question, turn.hint
    if not text and asked and not asked.grill and turn.lesson.moves_by_questions:
        hint = turn.lesson.hint()
        text = hint.text if hint else None
    turn.events.say("note", "The model's reply kept breaking a rule of the lesson, so yat held it back.")
    turn.events.say("plain", f"Hint: {text}" if text else "Say what you think so far, and where it stops making sense.")
