"""The capability that owns a /command. Commands work the same with and without a model."""

from collections.abc import Callable
from difflib import get_close_matches
from typing import NamedTuple

from yat.errors import YatError
from yat.reading.document import cite, parse_location
from yat.rules.chapters import numbered
from yat.study.shelf import show_page
from yat.tutor import chat, voice
from yat.tutor.context import TurnContext


class Command(NamedTuple):
    argument: str
    purpose: str
    run: Callable[[TurnContext, str], None]


def run(turn: TurnContext) -> None:
    word, *argument = turn.message[1:].split(maxsplit=1)
    name = _ALIASES.get(word.lower(), word.lower())
    if name not in COMMANDS:
        near = get_close_matches(name, COMMANDS, n=1)
        raise YatError(
            f"There is no /{word}. " + (f"Did you mean /{near[0]}?" if near else "/help lists the commands.")
        )
    COMMANDS[name].run(turn, "".join(argument))


def _help(turn: TurnContext, _: str) -> None:
    rows = [[f"/{name} {command.argument}".strip(), command.purpose] for name, command in COMMANDS.items()]
    _table(turn, rows)
    turn.events.say(
        "note",
        "Anything else is an answer, unless it is a question or asks for help: those are never graded. "
        "Alt-Enter or Ctrl-J starts a new line, and ↑ brings back what you typed.",
    )


def _table(turn: TurnContext, rows: list[list[str]], *, ruled: bool = False) -> None:
    turn.events.say("table", "\n".join(" | ".join(row) for row in rows), rows=rows, ruled=ruled)


def _hint(turn: TurnContext, _: str) -> None:
    voice.give_hint(turn)


def _passage(turn: TurnContext, _: str) -> None:
    asked = turn.lesson.asked or turn.lesson.last
    if not asked:
        raise YatError("There is no passage yet. /page shows any page.")
    turn.lesson.note_help()
    if asked.passage:
        voice.show_passage(turn.events, asked, to_read=False)
    else:
        voice.show_evidence(turn, asked.question.model_copy(update={"why": ""}))


def _show(turn: TurnContext, _: str) -> None:
    voice.reveal(turn, turn.lesson.show_key().question)
    voice.ask_next(turn)


def _skip(turn: TurnContext, _: str) -> None:
    asked = turn.lesson.asked
    if asked and not asked.missed:
        turn.events.say("plain", "Skipped. It comes back next time." if asked.review_of else "Skipped, with no miss.")
    turn.lesson.skip()
    voice.ask_next(turn)


def _next(turn: TurnContext, argument: str) -> None:
    if turn.lesson.asked and not turn.lesson.asked.missed:
        _skip(turn, argument)
    else:
        chat.go_on(turn)


def _dispute(turn: TurnContext, _: str) -> None:
    turn.lesson.dispute()
    turn.events.say("correct", "The miss is taken back. That answer now counts as correct, graded by you.")
    if turn.lesson.asked:
        voice.put_question(turn, turn.lesson.asked)
    else:
        voice.ask_next(turn)


def _goto(turn: TurnContext, wanted: str) -> None:
    lesson = turn.lesson
    chapters = lesson.course.chapters()
    if wanted or not chapters:
        chapter = lesson.go_to(wanted)
        upcoming = lesson.course.upcoming(lesson.progress)
        if upcoming and upcoming[0] != chapter:
            turn.events.say("plain", f"I found nothing to ask from there in “{chapter.title}”, so we go on.")
        voice.ask_next(turn, allow_review=False)
        return
    here = lesson.course.current_chapter(lesson.progress)
    several = len({chapter.source.stem for chapter in chapters}) > 1
    rows = [
        [label, chapter.title + " ◂" * (chapter == here), *[chapter.source.stem] * several]
        for label, chapter in numbered(chapters)
    ]
    _table(turn, rows)
    turn.events.say("note", "/goto takes a number, words of a title, or a page such as p110.")


def _page(turn: TurnContext, wanted: str) -> None:
    lesson = turn.lesson
    shown = show_page(lesson.desk.home, lesson.library, lesson.course.location_of(wanted, lesson.page_in_hand()))
    lesson.note_help()
    turn.events.say("source", cite(shown.location, shown.page.label), location=shown.location)
    voice.show_blocks(turn.events, shown.page.blocks)
    if not shown.page.blocks:
        turn.events.say("note", f"This {'page' if parse_location(shown.location)[1] else 'section'} has no text.")
    for rows in shown.tables:
        _table(turn, rows, ruled=True)


def _lookup(turn: TurnContext, query: str) -> None:
    if not query:
        raise YatError("Say what to look for, as in /lookup hash table.")
    voice.show_hits(turn, query)


def _prefer(turn: TurnContext, text: str) -> None:
    if text:
        turn.lesson.prefer(" ".join(text.split()))
    lines = [f"{number}. {line}" for number, line in enumerate(turn.lesson.shared.preferences.values(), start=1)]
    lead = "Your profile, which a model reads at the start of every lesson:"
    turn.events.say("plain", "\n".join([lead, *lines]) if lines else "Your profile is empty. /prefer TEXT adds a line.")


def _unprefer(turn: TurnContext, number: str) -> None:
    turn.lesson.drop_preference(number)
    _prefer(turn, "")


def _retry(turn: TurnContext, _: str) -> None:
    if not turn.dialogue or not turn.dialogue.unanswered:
        raise YatError("There is nothing to retry: no message is waiting for a model's reply.")
    chat.let_model_reply(turn)


def _quit(turn: TurnContext, _: str) -> None:
    turn.ends_lesson = True


COMMANDS = {
    "hint": Command("", "One hint. The next one is stronger.", _hint),
    "passage": Command("", "Show the question's passage again.", _passage),
    "show": Command("", "Show the answer. The question comes back next time.", _show),
    "skip": Command("", "Pass over this question. It records no miss.", _skip),
    "next": Command("", "Go on to the next question.", _next),
    "dispute": Command("", "Take back the last miss: your answer was right.", _dispute),
    "goto": Command("[CHAPTER]", "List the chapters, or move to one.", _goto),
    "page": Command("[PAGE]", "Show a whole page, with its tables.", _page),
    "lookup": Command("WORDS", "Search your sources.", _lookup),
    "prefer": Command("[TEXT]", "Tell the model how you like to learn, in every env.", _prefer),
    "unprefer": Command("NUMBER", "Remove such a line.", _unprefer),
    "retry": Command("", "Send your message again after the model failed.", _retry),
    "help": Command("", "This list.", _help),
    "quit": Command("", "End the lesson. So does Ctrl-D.", _quit),
}
_ALIASES = {"?": "help", "exit": "quit", "q": "quit"}
