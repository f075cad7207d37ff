"""Works out what a message is before anything is graded: by rules where they are sure, and otherwise by a model."""

from yat.model.request import ModelError
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.practice import Asked
from yat.rules.messages.certainty import is_beyond_doubt
from yat.study.grading.answers import rules_mark
from yat.study.messages.sorting import SortedMessage, sort_message
from yat.tutor.turn.context import TurnContext


def can_sort(turn: TurnContext) -> bool:
    return bool(turn.dialogue and not turn.dialogue.is_in_claude_code and not turn.lesson.is_given_answers)


def sort(turn: TurnContext, asked: Asked) -> SortedMessage | None:
    """For a message to an open question. None leaves it to the rules."""
    dialogue, question = turn.dialogue, asked.question
    if not dialogue or not can_sort(turn):
        return None
    ruling, tutor_said = (
        rules_mark(turn.lesson, question, turn.message).ruling,
        dialogue.last_reply,
    )
    if is_beyond_doubt(turn.message, question, ruling, follows_tutor=bool(tutor_said) or asked.missed):
        return None
    return _by_model(turn, "\n".join([question.prompt, *form_of(question).lines()]), tutor_said)


def is_a_reply(turn: TurnContext, asked_for: str) -> bool:
    """Whether a message that rules take as a correction, a prediction or a retelling is one, and no request."""
    if not turn.dialogue or not can_sort(turn) or not any(map(str.isalpha, turn.message)):
        return True
    try:
        found = _by_model(turn, asked_for, turn.dialogue.last_reply)
    except KeyboardInterrupt:  # it stops the wait; nothing here is graded, so the rules' reading may stand
        return True
    return not found or found.kind == "answer"


def _by_model(turn: TurnContext, asked: str, tutor_said: str = "") -> SortedMessage | None:
    if turn.message.startswith(('"', "“")):
        return None
    turn.events.emit("thinking")
    try:
        return sort_message(turn.lesson, asked, turn.message, tutor_said)
    except ModelError:  # the rules read it, as they do with no model; the call that follows reports the cause
        return None
