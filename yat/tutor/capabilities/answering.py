"""`mastery` and `grill`: a message to an open question. The engine grades and decides, and then the model teaches."""

from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.practice import Asked
from yat.rules.messages.intent import chosen_numbers, classify, is_yes
from yat.rules.messages.plain_requests import may_be_request
from yat.rules.messages.requests import is_correction
from yat.study.messages.sorting import SortedMessage
from yat.tutor.capabilities import chat
from yat.tutor.commands.mastery import start_grill
from yat.tutor.lesson import feedback, next_step
from yat.tutor.turn import message_parts
from yat.tutor.turn.context import TurnContext

STAGES = ("answering", "judging", "discussing", "correcting")


def mastery(turn: TurnContext) -> None:
    if asked := turn.lesson.asked:
        take(turn, asked)
    else:
        next_step.ask_next(turn)


def grill(turn: TurnContext) -> None:
    if turn.is_named and not turn.lesson.progress.practice.grill:
        start_grill("quiz", turn, turn.message)
    elif asked := turn.lesson.asked:
        take(turn, asked)
    else:
        chat.converse(turn)


def take(turn: TurnContext, asked: Asked) -> None:
    turn.stage(asked.stage)
    intent = classify(turn.message, asked.question)
    if asked.stage == "judging" and (feedback.is_judgement(turn.message, asked) or not _can_talk(turn, intent)):
        feedback.take_judgement(turn, asked)
    elif asked.stage == "judging":
        chat.converse(turn)
        if not turn.has_moved_on:
            next_step.ask_for_judgement(turn, asked)
    elif _was_asked_which(turn, asked) and is_yes(turn.message):
        feedback.take_answer(turn, asked, back=2)
    elif (
        (_was_asked_which(turn, asked) and chosen_numbers(turn.message, 0) is not None)
        or intent == "go_on"
        or (intent == "remark" and not turn.dialogue)
    ):
        chat.go_on(turn)
    elif asked.stage == "correcting" and not turn.message.endswith(("?", "？")):
        if intent == "remark" or _gives_up(turn, intent):
            next_step.ask_next(turn)
        elif is_correction(
            turn.message, asked.question, asked.answer.text if asked.answer else ""
        ) and message_parts.is_a_reply(turn, f"{asked.question.prompt}\n{feedback.FOR_A_CORRECTION}"):
            feedback.take_correction(turn, asked, turn.message)
        else:
            chat.take_request(turn)
    elif asked.stage != "correcting" and (parts := message_parts.sort(turn, asked)):
        _take_sorted(turn, asked, parts)
    elif intent == "answer" and _is_doubtful(turn.message, asked):
        _ask_which(turn)
    elif intent == "answer":
        feedback.take_answer(turn, asked)
    elif intent == "help":
        _help(turn, asked)
    else:
        chat.converse(turn)


def _can_talk(turn: TurnContext, intent: str) -> bool:
    return bool(turn.dialogue) and intent not in ("go_on", "remark") and len(turn.message.split()) > 1


def _take_sorted(turn: TurnContext, asked: Asked, parts: SortedMessage) -> None:
    if parts.kind == "hint":
        _help(turn, asked)
    elif parts.kind == "other":
        chat.talk_it_over(turn)
    else:
        turn.has_more = parts.kind == "both"
        feedback.take_answer(turn, asked, part=parts.answer * turn.has_more)
    if turn.has_more and not (turn.steps or turn.events.has_failed):
        now = turn.lesson.asked
        if now and now.record == asked.record and not turn.lesson.is_closed_book:
            chat.talk_it_over(turn)
        else:
            turn.events.say("note", "Only your answer was taken. Send the rest again by itself.")


def _help(turn: TurnContext, asked: Asked) -> None:
    if asked.purpose == "placement":
        turn.lesson.skip()
        next_step.ask_next(turn)
    else:
        feedback.give_hint(turn, by_model=turn.dialogue is not None)


def _gives_up(turn: TurnContext, intent: str) -> bool:
    """ "I forgot that it counts from 0" is a correction, and "no idea" is none."""
    return intent == "help" and len(turn.message.split()) <= 3


def _is_doubtful(message: str, asked: Asked) -> bool:
    form = form_of(asked.question)
    is_open = asked.stage == "answering" and may_be_request(message, asked.question)
    return is_open and form.grade(message) != "correct" and not (form.can_be_guessed and form.is_readable(message))


def _was_asked_which(turn: TurnContext, asked: Asked) -> bool:
    if message_parts.can_sort(turn):  # then most such messages went to the model instead
        return len(asked.said) > 1 and asked.said[-2].record == turn.lesson.unsorted
    before = asked.said[-2].text if len(asked.said) > 1 else ""
    return bool(before) and classify(before, asked.question) == "answer" and _is_doubtful(before, asked)


def _ask_which(turn: TurnContext) -> None:
    turn.lesson.unsorted = turn.said.id if turn.said else None
    turn.events.say("plain", f"Is that your answer? Type y to have it graded.\n{chat.IF_A_REQUEST}")
