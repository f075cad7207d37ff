"""The default capability. The engine grades and decides; then the model teaches, or the engine speaks for itself."""

from yat.reading.tokens import content_terms
from yat.rules.intent import asks_about_profile, classify, is_a_guess, is_key, search_words, stated_preference
from yat.rules.state import Asked
from yat.rules.summaries import asks_for_summary
from yat.tutor import feedback, pacing, profile_commands, reader_replies, teaching, voice, wrap_up
from yat.tutor.context import TurnContext


def run(turn: TurnContext) -> None:
    lesson, asked = turn.lesson, turn.lesson.asked
    intent = classify(turn.message, asked.question if asked else None)
    mark = lesson.progress.stretch_in_hand()
    if lesson.closing in ("meditating", "keeping"):
        wrap_up.take_reply(turn)
    elif asks_about_profile(turn.message):
        profile_commands.why(turn)
    elif preference := stated_preference(turn.message, asked.question if asked else None):
        profile_commands.take_preference(turn, preference)
    elif mark and asks_for_summary(turn.message) and not (asked and is_key(turn.message, asked.question)):
        reader_replies.decline_summary(turn)
    elif mark and not asked and reader_replies.take(turn, mark):
        return
    elif asked and asked.stage == "judging":
        feedback.take_judgement(turn, asked)
    elif lesson.closing == "offered" and turn.message.lower() in ("", "y", "yes"):
        wrap_up.begin(turn)
    elif intent == "go_on" or (intent == "remark" and not turn.dialogue):
        go_on(turn)
    elif asked and asked.stage == "correcting" and not turn.message.endswith(("?", "？")):
        if intent == "remark" or _gives_up(turn, intent):
            pacing.ask_next(turn)
        else:
            feedback.take_correction(turn, asked)
    elif asked and intent == "answer":
        feedback.take_answer(turn, asked)
    elif asked and intent == "help" and asked.purpose == "placement":
        lesson.skip()
        pacing.ask_next(turn)
    elif asked and intent == "help":
        feedback.give_hint(turn, by_model=turn.dialogue is not None)
    elif turn.dialogue:
        is_sealed = asked and asked.stage != "correcting"
        teaching.talk(turn, "ungraded" if is_sealed else "reading" if mark else "free", asked)
    else:
        _search_instead(turn, asked)


def _gives_up(turn: TurnContext, intent: str) -> bool:
    """ "I forgot that it counts from 0" is a correction, and "no idea" is none."""
    return intent == "help" and len(turn.message.split()) <= 3


def go_on(turn: TurnContext) -> None:
    lesson, asked = turn.lesson, turn.lesson.asked
    if asked and asked.stage == "answering":
        voice.put_question(turn, asked)
        turn.events.say("note", "Type your answer, or /hint, /show or /skip.")
    elif asked and asked.stage == "discussing":
        feedback.reveal(turn)
    else:
        if lesson.closing == "offered":
            lesson.points_offered += lesson.env.spec.points_per_lesson
        pacing.ask_next(turn)


def _search_instead(turn: TurnContext, asked: Asked | None) -> None:
    is_open, query = asked and asked.stage == "answering", search_words(turn.message)
    if is_open and is_a_guess(turn.message):
        turn.events.say("plain", "That is a question, so it is not graded. If it is your answer, send just the answer.")
    elif is_open and not content_terms(query):  # "what does this mean?"
        feedback.give_hint(turn)
    else:
        voice.show_hits(turn, query, "With no model I can search, but not explain. ")
        if asked and is_open:
            voice.put_question(turn, asked)
