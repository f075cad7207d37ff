"""The /commands, which work the same with and without a model."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from yat.errors import YatError
from yat.reading.document import cite, parse_location
from yat.reading.tokens import shorten
from yat.records.kinds import MARKED_AT_THE_END
from yat.rules.chapters import numbered
from yat.rules.intent import is_key
from yat.rules.slashes import command_in
from yat.study import disputes, grills, route
from yat.study.lesson import Lesson
from yat.study.placing import passage_of
from yat.study.shelf import show_page, unread_scan
from yat.tutor import (
    chat,
    feedback,
    pacing,
    profile_commands,
    progress_commands,
    project,
    reading_commands,
    reply_watch,
    skills,
    teaching,
    voice,
    wrap_up,
)
from yat.tutor.context import TurnContext

_BARE = ("quit", "exit", "skip", "show")  # whoever forgets the slash must not be given a miss


class Command(NamedTuple):
    argument: str
    purpose: str
    run: Callable[[TurnContext, str], None]
    owner: str = ""  # the capability whose turn it is


def is_command(message: str, lesson: Lesson, names: Collection[str]) -> bool:
    if message.lower() in _BARE:
        return not (lesson.asked and is_key(message, lesson.asked.question))
    if lesson.slash_is_command:
        return message.startswith("/")
    return command_in(message, names, lesson.asked.question if lesson.asked else None) is not None


def parse(message: str) -> tuple[str, str]:
    word, *argument = message.lstrip("/ ").split(maxsplit=1)
    return _ALIASES.get(word.lower(), word.lower()), "".join(argument)


def run(turn: TurnContext) -> None:
    name, argument = parse(turn.message)
    COMMANDS[name].run(turn, argument)


def _help(turn: TurnContext, _: str) -> None:
    is_project = turn.lesson.is_led_by_plan
    listed = sorted(COMMANDS.items(), key=lambda item: not (is_project and item[1].owner == "project"))
    voice.table(turn.events, [[f"/{name} {command.argument}".strip(), command.purpose] for name, command in listed])
    rest = (
        "On a sub-task, /hint asks for help and /skip sets it aside. Anything else is talk, and is not graded."
        if is_project
        else "Anything else is an answer, unless it is a question or asks for help: those are never graded."
    )
    keys = "Alt-Enter, or Esc and then Enter, starts a new line, and ↑ brings back what you typed."
    turn.events.say("note", rest)
    turn.events.say("note", keys, at_terminal=True)


def _hint(turn: TurnContext, _: str) -> None:
    feedback.give_hint(turn)


def _passage(turn: TurnContext, _: str) -> None:
    lesson = turn.lesson
    if lesson.progress.reading and not lesson.asked:
        reading_commands.passage(turn)
        return
    asked = lesson.asked or lesson.progress.last_question()
    passage = passage_of(lesson.course, asked.question) if asked else None
    if asked and not passage and (where := lesson.address(asked.question)):  # its words are only in an earlier version
        _page(turn, where)
        return
    if not asked or not passage:
        raise YatError("There is no passage to show. /page shows any page.")
    lesson.need_open_book("passages")
    voice.show_passage(turn, asked.question, passage, to_read=False)
    voice.note_read(turn, "passage")


def _show(turn: TurnContext, _: str) -> None:
    feedback.show(turn)


def _skip(turn: TurnContext, _: str) -> None:
    lesson, asked = turn.lesson, turn.lesson.asked
    if lesson.closing in ("meditating", "keeping"):
        turn.message = ""
        wrap_up.take_reply(turn)
        return
    if lesson.progress.reading and not asked:
        reading_commands.skip(turn)
        return
    if asked and not asked.missed:
        turn.events.say("plain", "Skipped, with no miss." + " It comes back on another day." * (not asked.grill))
        lesson.skip()
    pacing.ask_next(turn, stop_grill=bool(asked and asked.stage == "judging" and asked.purpose in MARKED_AT_THE_END))


def _next(turn: TurnContext, argument: str) -> None:
    if turn.lesson.asked and not turn.lesson.asked.missed:
        _skip(turn, argument)
    elif (mark := turn.lesson.progress.stretch_in_hand()) and not turn.lesson.asked:
        reading_commands.next_step(turn, mark)
    else:
        chat.go_on(turn)


def _dispute(turn: TurnContext, number: str) -> None:
    lesson = turn.lesson
    asked = disputes.dispute(lesson, number)
    assert asked.answer
    said, on = f"“{shorten(asked.answer.text, 60)}”", f"The question was: {shorten(asked.question.prompt, 200)}"
    if asked.missed:
        helped = ", with help" * asked.answer.aided
        turn.events.say("correct", f"The miss is taken back. {said} now counts as correct{helped}, self-assessed. {on}")
    elif asked.graded:
        turn.events.say("plain", f"The pass is taken back from {said}, and it comes back on another day. {on}")
    else:
        turn.events.say("plain", f"The verdict is taken back from {said}.")
    if lesson.asked:
        pacing.present(turn, lesson.asked)
    else:
        pacing.ask_next(turn)


def _stop(turn: TurnContext, argument: str) -> None:
    (reading_commands.stop if turn.lesson.progress.reading else progress_commands.stop)(turn, argument)


def _goto(turn: TurnContext, wanted: str) -> None:
    lesson = turn.lesson
    lesson.course.refresh()
    chapters = lesson.course.chapters
    if wanted or not chapters:
        grills.need_none_open(lesson)
        chapter = lesson.go_to(wanted)
        upcoming = route.upcoming(lesson)
        if upcoming and upcoming.step.chapter != chapter:
            turn.events.say(
                "plain", f"Nothing new is left from there in “{chapter.title}”, so we go on. /quiz revisits it."
            )
        pacing.ask_next(turn, reviews=False)
        return
    here = route.current_step(lesson)
    several = len({chapter.source.stem for chapter in chapters}) > 1
    rows = [
        [label, chapter.title + " ◂" * bool(here and chapter == here.chapter), *[chapter.source.stem] * several]
        for label, chapter in numbered(chapters)
    ]
    voice.table(turn.events, rows)
    turn.events.say("note", "/goto takes a number, words of a title, or a page such as p110.")


def _page(turn: TurnContext, wanted: str) -> None:
    lesson = turn.lesson
    lesson.need_open_book("pages")
    shown = show_page(lesson.desk.home, lesson.library, lesson.course.location_of(wanted, lesson.page_in_hand()))
    turn.events.say("source", cite(shown.location, shown.page.label), location=shown.location)
    voice.show_blocks(turn.events, shown.blocks_beside_tables())
    if shown.page.role == "scanned":
        turn.events.say("note", unread_scan())
    elif not shown.page.blocks:
        turn.events.say("note", f"This {'page' if parse_location(shown.location)[1] else 'section'} has no text.")
    for rows in shown.tables:
        voice.table(turn.events, rows, ruled=True)
    voice.note_read(turn, "page")


def _lookup(turn: TurnContext, query: str) -> None:
    if not query:
        raise YatError("Say what to look for, as in /lookup hash table.")
    voice.show_hits(turn, query)


def _learn(turn: TurnContext, argument: str) -> None:
    from yat.tutor import learn  # the opener must not wait for the connectors

    learn.run(turn, argument)


def _retry(turn: TurnContext, _: str) -> None:
    if not turn.dialogue or not turn.dialogue.unanswered:
        raise YatError("There is nothing to retry: no message is waiting for a model's reply.")
    turn.lesson.need_open_book("tutor")
    teaching.retry(turn)


def _wrap(turn: TurnContext, _: str) -> None:
    wrap_up.begin(turn)


def _quit(turn: TurnContext, _: str) -> None:
    if turn.lesson.closing == "keeping" or not any(asked.earned for asked in turn.lesson.so_far()):
        turn.ends_lesson = True
    else:
        wrap_up.offer_notes(turn)


_GRILL = "[COUNT] [UNIT]"
COMMANDS = {
    "hint": Command("", "One hint. The next one is stronger.", _hint),
    "passage": Command("", "Show the question's passage again.", _passage),
    "show": Command("", "A worked parallel example, or else the answer. No credit.", _show),
    "skip": Command("", "Pass over this question today. It records no miss.", _skip),
    "next": Command("", "Go on to the next question.", _next),
    "dispute": Command("[NUMBER]", "Take back the last verdict, or one from the last list.", _dispute),
    "today": Command("", "What is due today.", progress_commands.today),
    "mastery": Command("[UNIT]", "Where you stand, by unit or in one unit.", progress_commands.mastery),
    "why": Command("[POINT]", "The records behind a point's state.", progress_commands.why),
    "learn": Command("CONCEPT", "A point's gate, or any concept. --mode explain, deep or quiz; --scope.", _learn),
    "suspend": Command("[POINT]", "Stop asking a point. By default, this one.", progress_commands.suspend),
    "unsuspend": Command("POINT", "Bring it back.", progress_commands.unsuspend),
    "draft": Command("", "Draft the points of the coming chapters.", progress_commands.draft),
    "quiz": Command(_GRILL, "Questions on what you covered, marked at once.", partial(progress_commands.grill, "quiz")),
    "test": Command(_GRILL, "The same, marked at the end.", partial(progress_commands.grill, "test")),
    "assignment": Command(
        _GRILL, "Written tasks, with their criteria first.", partial(progress_commands.grill, "assignment")
    ),
    "placement": Command("", "Test out of units that you know.", partial(progress_commands.grill, "placement")),
    "stop": Command("", "End a read-along, quiz, test, assignment or placement early.", _stop),
    "mistakes": Command("", "Your open mistakes.", progress_commands.mistakes),
    "correct": Command("[NUMBER] TEXT", "Write a mistake's correction line.", progress_commands.correct),
    "notebook": Command(
        "[ACTION] [POINT]", "show, keep, drop, revise, spell, review or compile.", progress_commands.notebook
    ),
    "skill": Command("[NAME] [TEXT]", "List the skills, or have the model follow one.", skills.command),
    "read": Command("[SOURCE] [PLACE]", "Read or watch along, from where you left off.", reading_commands.read),
    "keep": Command("[TITLE]", "Put your last retelling in your notebook.", reading_commands.keep),
    "sources": Command("", "Your sources, and how far you have read in each.", reading_commands.sources),
    "plan": Command("[ACTION]", "A project's plan: draft, add TITLE or goto NUMBER.", project.plan, "project"),
    "check": Command("", "Look at your work on the current sub-task.", project.check, "project"),
    "done": Command("", "Check the sub-task, and complete it on your yes.", project.done, "project"),
    "goto": Command("[CHAPTER]", "List the chapters, or move to one.", _goto),
    "page": Command("[PAGE]", "Show a whole page, with its tables.", _page),
    "lookup": Command("WORDS", "Search your sources.", _lookup),
    "prefer": Command("[TEXT]", "Tell the model how you like to learn, in every env.", profile_commands.prefer),
    "unprefer": Command("NUMBER", "Remove such a line.", profile_commands.unprefer),
    "profile": Command("[ACTION] [NUMBER]", "Your profile: why, accept, reject or delete.", profile_commands.profile),
    "mnemonic": Command("TEXT", "Keep a trick of your own for remembering this.", profile_commands.mnemonic),
    "good": Command("[REASON]", "Mark the tutor's last reply as good.", reply_watch.good),
    "bad": Command("[REASON]", "Mark it as bad.", reply_watch.bad),
    "retry": Command("", "Send your message again after the model failed.", _retry),
    "help": Command("", "This list.", _help),
    "wrap": Command("", "Look back, keep notes, and end the lesson.", _wrap),
    "quit": Command("", "End the lesson without looking back. So does Ctrl-D.", _quit),
}
_ALIASES = {"?": "help", "exit": "quit", "q": "quit", "map": "mastery", "notes": "notebook", "media": "read"}
NAMES = {*COMMANDS, *_ALIASES}
