"""The default capability: talk that is not graded, the learner's wishes, and the end of a lesson."""

import re

from yat.rules.mastery.practice import Asked
from yat.rules.messages.intent import asks_about_profile, classify, is_a_guess, search_words, stated_preference
from yat.rules.messages.requests import is_order
from yat.study.lesson import Lesson
from yat.text.tokens import content_terms
from yat.tutor.capabilities import interruptions
from yat.tutor.commands import profile
from yat.tutor.lesson import feedback, next_step, worked_example, wrap_up
from yat.tutor.turn import teaching
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import terminal_only
from yat.tutor.turn.guarded_stream import needs_meaning_check
from yat.tutor.views import questions

STAGES = ("talking", "closing")
IF_A_REQUEST = (
    "If it is a request, try words such as “go to chapter 4”, “show me a worked example”, “give me the problems for "
    "3.2” or “my exam is on 20 January”. /help lists all that I can do."
)
_NO_MODEL = "With no model I can search, but not explain. "


def is_about_the_lesson(lesson: Lesson, message: str) -> bool:
    """Whether it is about the profile or agrees to stop, which the chat takes whoever is in charge."""
    return asks_about_profile(message) or bool(_preference_in(lesson, message)) or _agrees_to_stop(lesson, message)


def run(turn: TurnContext) -> None:
    lesson = turn.lesson
    if lesson.is_wrapping_up:
        turn.stage("closing")
        if not wrap_up.take_reply(turn):
            take_request(turn)
    elif asks_about_profile(turn.message):
        profile.why(turn)
    elif preference := _preference_in(lesson, turn.message):
        profile.take_preference(turn, preference)
    elif _agrees_to_stop(lesson, turn.message):
        turn.stage("closing")
        wrap_up.begin(turn)
    else:
        converse(turn)


def _preference_in(lesson: Lesson, message: str) -> str | None:
    if not lesson.moves_by_questions and message.casefold().startswith("i prefer"):  # a database, most likely
        return None
    return stated_preference(message, lesson.asked.question if lesson.asked else None)


def _agrees_to_stop(lesson: Lesson, message: str) -> bool:
    is_judging = lesson.asked and lesson.asked.stage == "judging"
    return lesson.closing == "offered" and message.lower() in ("", "y", "yes") and not is_judging


def take_request(turn: TurnContext) -> None:
    """Answers a request that came in place of a correction line. The line goes on waiting, as is said once."""
    lesson = turn.lesson
    awaited = lesson.re_explaining if lesson.is_wrapping_up else lesson.need_question().record
    if turn.dialogue:
        teaching.talk(turn, "free", lesson.asked)
    elif classify(turn.message, None) == "question" and content_terms(query := search_words(turn.message)):
        questions.show_hits(turn, query, _NO_MODEL)
    else:
        turn.events.say("plain", "With no model I cannot act on that. /help lists what I can do.")
    if awaited != lesson.told_not_saved and not turn.has_moved_on:
        lesson.told_not_saved = awaited
        turn.events.say(
            "note",
            "That is not saved as your correction."
            + terminal_only(" /correct TEXT saves any line, and Enter skips it."),
        )


def converse(turn: TurnContext) -> None:
    asked = turn.lesson.asked
    intent = classify(turn.message, asked.question if asked else None)
    if intent == "go_on" or (intent == "remark" and not turn.dialogue):
        go_on(turn)
    elif turn.dialogue:
        talk_it_over(turn)
    else:
        _search_instead(turn, asked)


def take_question(turn: TurnContext) -> None:
    if turn.dialogue:
        talk_it_over(turn)
    elif content_terms(query := search_words(turn.message)):
        _search(turn, query)
    else:
        _search_instead(turn, turn.lesson.asked)


def talk_it_over(turn: TurnContext) -> None:
    """The model takes a message that is no answer. A question that its reply did not touch is put again."""
    lesson = turn.lesson
    # With no meaning check, only a model that is not shown the question is sure to leave it alone.
    if not needs_meaning_check(turn) and questions.notice_other_topic(turn):
        teaching.talk(turn, "other-topic", None)
    elif lesson.asked and lesson.asked.example:
        teaching.talk(turn, "in-example", None)
    else:
        teaching.talk(
            turn, "ungraded" if lesson.sealed_question else "reading" if lesson.is_reading else "free", lesson.asked
        )
    is_untouched = lesson.asked and not lesson.asked.example and (turn.is_on_other_topic or not lesson.asked.aided)
    if is_untouched and not (turn.has_moved_on or turn.waiting):
        interruptions.hand_back(turn)


def go_on(turn: TurnContext) -> None:
    lesson, asked = turn.lesson, turn.lesson.asked
    if asked and asked.example:
        worked_example.go_on(turn)
    elif asked and asked.stage == "answering":
        questions.show_question(turn, asked)
        turn.events.say("note", terminal_only("Type your answer, or /hint, /show or /skip."))
    elif asked and asked.stage == "discussing":
        feedback.reveal(turn)
    else:
        if lesson.closing == "offered":
            lesson.points_offered += lesson.env.spec.points_per_lesson
        next_step.ask_next(turn)


def _search_instead(turn: TurnContext, asked: Asked | None) -> None:
    is_open, query = asked and asked.stage == "answering", search_words(turn.message)
    if is_open and is_a_guess(turn.message):
        turn.events.say("plain", "That is a question, so it is not graded. If it is your answer, send just the answer.")
    elif is_order(turn.message) and not re.search(r"\b(?:about|what|why|how)\b", turn.message):
        turn.events.say("plain", f"With no model I cannot act on that, and it is not graded. {IF_A_REQUEST}")
    elif is_open and not content_terms(query):  # "what does this mean?"
        feedback.give_hint(turn)
    else:
        _search(turn, query)


def _search(turn: TurnContext, query: str) -> None:
    questions.show_hits(turn, query, _NO_MODEL, is_wanted_as_help=False)
    if (asked := turn.lesson.asked) and asked.stage == "answering" and not asked.example:
        questions.show_question(turn, asked)
