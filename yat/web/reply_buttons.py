"""Works out the buttons to show after a turn: the places that it cited, and the replies that need no typing."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from yat.errors import YatError
from yat.rules.forms.catalogue import form_of
from yat.rules.guard.reply_parts import LOCATION
from yat.study.grading.disputes import was_just_failed
from yat.study.lesson import Lesson
from yat.text.tokens import shorten
from yat.tutor.turn.events import Event
from yat.tutor.turn.orchestrator import Orchestrator

_MOST_CITATIONS = 8
_NO_CITING = ("passage", "code", "note")  # a note may name the place where a read-along stopped


class QuickReply(NamedTuple):
    label: str
    message: str


GO_ON = QuickReply("Continue", "")


def citations_in(events: Sequence[Event], lesson: Lesson) -> dict[str, str]:
    """By location, with its name. Only a place that can be opened counts."""
    said = [event for event in events if event.type == "content"]
    named = [event.metadata["location"] for event in said if event.metadata.get("location")]
    written = "".join(event.content for event in said if event.metadata.get("style") not in _NO_CITING)
    found = {}
    with lesson.library.read():
        for where in list(dict.fromkeys([*named, *LOCATION.findall(written)]))[:_MOST_CITATIONS]:
            with suppress(YatError):
                lesson.library.locate(where)
                found[where] = lesson.place_name(where, in_full=True)
    return found


def replies_for(tutor: Orchestrator, events: Sequence[Event]) -> list[QuickReply]:
    """A paused turn has only the options of `ask_user`. Consent has to be typed."""
    lesson = tutor.lesson
    if not lesson or (tutor.last_turn and tutor.last_turn.waiting):
        options = next((event.metadata["options"] for event in reversed(events) if "options" in event.metadata), ())
        return [QuickReply(f"{number}. {shorten(option, 40)}", str(number)) for number, option in enumerate(options, 1)]
    dialogue = tutor.last_turn.dialogue if tutor.last_turn else None
    retry = [QuickReply("Retry", "/retry")] * bool(dialogue and dialogue.unanswered)
    return retry + _ways_on(lesson) + [QuickReply("I was right", "/dispute")] * was_just_failed(lesson)


def _ways_on(lesson: Lesson) -> list[QuickReply]:
    asked = lesson.asked
    if lesson.closing == "keeping":
        return [QuickReply("Keep", "all"), QuickReply("Drop", "none"), QuickReply("Decide later", "")]
    if lesson.closing == "meditating":
        return [GO_ON]
    if lesson.closing == "offered" and not asked:
        return [QuickReply("Wrap up", ""), QuickReply("Go on", "/next")]
    wrap = QuickReply("Wrap up", "/wrap")
    if lesson.focus:
        return [wrap]
    if asked and asked.example:
        return [QuickReply("Uncover the step", ""), QuickReply("Go to the question", "/skip"), wrap]
    if asked and asked.stage == "judging":
        is_one = len(form_of(asked.question).criteria()) == 1
        return (
            [QuickReply("Yes", "y"), QuickReply("No", "n")]
            if is_one
            else [QuickReply("All", "all"), QuickReply("None", "none")]
        )
    if asked and asked.stage in ("answering", "discussing"):
        letters = form_of(asked.question).buttons() * (asked.stage == "answering")
        helps = [QuickReply("Hint", "/hint"), QuickReply("Show me", "/show")] * (not lesson.is_closed_book)
        others = [*helps, QuickReply("Skip", "/skip"), QuickReply("Never ask this", "/drop"), wrap]
        return [*(QuickReply(f"{letter})", letter) for letter in letters), *others]
    if not lesson.moves_by_questions:
        return [QuickReply("Hint", "/hint"), QuickReply("Check my work", "/check"), QuickReply("Done", "/done"), wrap]
    return [GO_ON, wrap]
