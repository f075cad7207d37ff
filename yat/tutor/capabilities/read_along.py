"""`read`: takes what the learner says in a read-along."""

from yat.rules.guard.summaries import asks_for_summary
from yat.rules.messages.intent import classify, is_key, is_plain_question
from yat.rules.read_along.bookmarks import Bookmark
from yat.study.read_along.steps import ReadAlong
from yat.tutor.capabilities import answering, chat
from yat.tutor.commands.read_along import read
from yat.tutor.lesson import read_along
from yat.tutor.turn import message_parts, teaching
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import terminal_only

STAGES = ("predicting", "reading", "answering", "retelling", "told")
_GIVING_UP_WORDS = 5
_NO_SUMMARY = (
    "The summary is yours to write, since writing it is what makes it stay. Start with the one thing that you "
    "remember best, or ask about a sentence that is unclear. /passage shows the text again."
)


def run(turn: TurnContext) -> None:
    mark, asked = turn.lesson.progress.read_along.stretch_in_hand(), turn.lesson.asked
    if not mark:
        read(turn, turn.message)
        return
    turn.stage(mark.stage)
    if asks_for_summary(turn.message) and not (asked and is_key(turn.message, asked.question)):
        turn.events.say("plain", _NO_SUMMARY)
    elif asked:
        answering.take(turn, asked)
    elif not _take(turn, mark):
        chat.converse(turn)


def _take(turn: TurnContext, mark: Bookmark) -> bool:
    """Returns False for a message that the chat should handle as it would in any lesson."""
    reader, message = ReadAlong(turn.lesson), turn.message
    intent = classify(message, None)
    says_nothing = intent in ("go_on", "remark") or (intent == "help" and len(message.split()) <= _GIVING_UP_WORDS)
    if mark.stage in ("answering", "told") or is_plain_question(message):
        return False
    asked_for = read_along.TASKS.get(mark.stage)
    if asked_for and not says_nothing and not message_parts.is_a_reply(turn, asked_for):
        return False
    if mark.stage == "predicting":
        reader.predict("" if says_nothing else message)
    elif mark.stage == "reading" and intent in ("go_on", "remark"):
        reader.advance("answering")
    elif mark.stage == "reading":
        return False
    elif says_nothing:
        turn.events.say("note", "One or two sentences will do. /passage shows the text again, and /skip moves on.")
        return True
    elif not _take_retelling(turn, reader):
        return True
    read_along.go_on(turn)
    return True


def _take_retelling(turn: TurnContext, reader: ReadAlong) -> bool:
    """Returns whether the next stretch follows at once."""
    stretch = reader.stretch()
    outcome = reader.retell(stretch, turn.message) if stretch else "kept"
    if outcome == "copied":
        turn.events.say("plain", "Those are the source's words, or the tutor's. Say it as you would to a friend.")
    elif outcome == "thin":
        turn.events.say("plain", "That is too little to keep. Try a sentence or two, or /skip.")
    else:
        turn.events.say(
            "note", "Saved." + terminal_only(" /keep TITLE makes it a page of your notebook, and a point on your map.")
        )
        read_along.recall_prediction(turn)
        return not (turn.dialogue and teaching.talk(turn, "retold", None))
    return False
