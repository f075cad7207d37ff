"""The table of /commands, with those that have no module of their own. They work with or without a model."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from yat.errors import YatError
from yat.extract.document import parse_location
from yat.records.kinds import MARKED_AT_THE_END
from yat.rules.forms.catalogue import form_of
from yat.sources.env_library import unread_scan
from yat.sources.shown_page import show_page
from yat.study.mastery import question_sources
from yat.tutor.capabilities import chat, project
from yat.tutor.commands import (
    book,
    course,
    exam,
    mastery,
    notes,
    photo,
    profile,
    ratings,
    read_along,
    skills,
    topic,
    verdicts,
)
from yat.tutor.lesson import feedback, next_step, wrap_up
from yat.tutor.turn import teaching
from yat.tutor.turn.context import TurnContext
from yat.tutor.views import questions


class Command(NamedTuple):
    argument: str
    purpose: str
    run: Callable[[TurnContext, str], None]
    owner: str = ""  # the capability whose turn it is


def parse(message: str) -> tuple[str, str]:
    word, *argument = message.lstrip("/ ").split(maxsplit=1)
    return _ALIASES.get(word.lower(), word.lower()), "".join(argument)


def run(turn: TurnContext) -> None:
    name, argument = parse(turn.message)
    COMMANDS[name].run(turn, argument)


def _help(turn: TurnContext, _: str) -> None:
    show_help(turn, [])


def show_help(turn: TurnContext, capabilities: list[list[str]]) -> None:
    """`capabilities` are the rows of those that are called by name, such as /solve."""
    is_project = turn.lesson.is_led_by_plan
    groups = {
        title: [[f"/{name} {command.argument}".strip(), command.purpose] for name, command in group.items()]
        for title, group in _GROUPS.items()
    }
    groups[_TUTOR][:0] = capabilities
    for title in sorted(groups, key=lambda title: not (is_project and title == _PROJECT)):
        turn.events.say("source", title)
        questions.table(turn.events, groups[title])
    rest = (
        "On a sub-task, /hint asks for help and /skip sets it aside. Anything else is talk, and is not graded."
        if is_project
        else "Anything else is an answer, unless it is a question or a request, such as “go to chapter 4”. "
        "Words in quotation marks are always an answer."
    )
    keys = "Alt-Enter, or Esc and then Enter, starts a new line, and ↑ brings back what you typed."
    turn.events.say("note", rest)
    turn.events.say("note", keys, at_terminal=True)


def _passage(turn: TurnContext, _: str) -> None:
    lesson = turn.lesson
    if lesson.is_reading and not lesson.asked:
        read_along.passage(turn)
        return
    asked = lesson.asked or lesson.progress.practice.last_question()
    if asked and not form_of(asked.question).has_a_passage:
        raise YatError("A card has no passage. /hint gives a hint, and /show turns it over.")
    passage = question_sources.reading_for(lesson.course, asked.question) if asked else []
    if asked and not passage and (where := lesson.address(asked.question)):  # its words are only in an earlier version
        _page(turn, where)
        return
    if (
        asked
        and not passage
        and not lesson.is_closed_book
        and questions.show_reading(turn, asked.question, to_read=False)
    ):
        questions.note_read(turn, "passage")
        return
    if not asked or not passage:
        raise YatError("There is no passage to show. /page shows any page.")
    lesson.need_open_book("passages")
    questions.show_passages(turn, asked.question, passage, to_read=False)
    questions.note_read(turn, "passage")


def _skip(turn: TurnContext, _: str) -> None:
    lesson, asked = turn.lesson, turn.lesson.asked
    if lesson.is_wrapping_up:
        turn.message = ""
        wrap_up.take_reply(turn)
        return
    if lesson.is_reading and not asked:
        read_along.skip(turn)
        return
    if asked and not asked.missed:
        turn.events.say("plain", "Skipped, with no miss." + " It comes back on another day." * (not asked.grill))
        lesson.skip()
    next_step.ask_next(turn, stop_grill=bool(asked and asked.stage == "judging" and asked.purpose in MARKED_AT_THE_END))


def _next(turn: TurnContext, argument: str) -> None:
    if turn.lesson.asked and not turn.lesson.asked.missed:
        _skip(turn, argument)
    elif (mark := turn.lesson.progress.read_along.stretch_in_hand()) and not turn.lesson.asked:
        read_along.go_on(turn, mark)
    else:
        chat.go_on(turn)


def _stop(turn: TurnContext, argument: str) -> None:
    (read_along.stop if turn.lesson.is_reading else mastery.stop)(turn, argument)


def _page(turn: TurnContext, wanted: str) -> None:
    lesson = turn.lesson
    lesson.need_open_book("pages")
    shown = show_page(lesson.library, wanted, lesson.page_in_hand())
    turn.events.say("source", lesson.place_name(shown.location, in_full=True), location=shown.location)
    questions.show_in_lesson(turn, shown.source, shown.blocks)
    if shown.page.role == "scanned":
        turn.events.say("note", unread_scan())
    elif not shown.page.blocks:
        turn.events.say("note", f"This {'page' if parse_location(shown.location)[1] else 'section'} has no text.")
    if shown.rest:
        turn.events.say("note", f"The section goes on: /page {shown.rest}")
    questions.note_read(turn, "page")


def _ask(turn: TurnContext, text: str) -> None:
    if not text:
        raise YatError("Write your question after it, as in /ask why does the sign change?")
    turn.lesson.need_open_book("tutor")
    turn.message = text
    chat.take_question(turn)


def _learn(turn: TurnContext, argument: str) -> None:
    from yat.tutor.capabilities import learn  # the opener must not wait for the connectors

    learn.run(turn, argument)


def _retry(turn: TurnContext, _: str) -> None:
    if not turn.dialogue or not turn.dialogue.unanswered:
        raise YatError("There is nothing to retry: no message is waiting for a model's reply.")
    turn.lesson.need_open_book("tutor")
    teaching.retry(turn)


def _quit(turn: TurnContext, _: str) -> None:
    explained = {asked.earned_by for asked in turn.lesson.so_far()}
    has_new_notes = any(note.record in explained for note in turn.lesson.progress.notebook.pending.values())
    if turn.lesson.closing == "keeping" or not has_new_notes:
        turn.ends_lesson = True
    else:
        wrap_up.offer_notes(turn)


_GRILL = "[COUNT] [UNIT]"
_PROJECT, _TUTOR = "In a project", "The tutor"
# As /help lists them.
_GROUPS = {
    "On a question": {
        "hint": Command("", "One hint. The next one is stronger.", lambda turn, _: feedback.give_hint(turn)),
        "passage": Command("", "Show the question's passage again.", _passage),
        "show": Command("", "A similar example worked out, or else the answer. No credit.", feedback.show),
        "skip": Command("", "Pass over this question today. It records no miss.", _skip),
        "next": Command("", "Go on after an answer, a page or a pause. On an open question it skips.", _next),
        "example": Command("[NUMBER]", "One of the book's worked examples, step by step.", book.example),
        "figure": Command("[NUMBER]", "The question's figure, or another.", book.figure),
        "explain": Command("", "The same thing in other words.", book.explain),
        "ask": Command("TEXT", "Ask something. It is never taken for an answer.", _ask),
        "photo": Command("FILE [TEXT]", "Show the model a picture of your working.", photo.photo),
        "drop": Command("[last]", "Never ask this question again, or the one before.", course.drop),
        "undrop": Command("", "Bring back the question that you dropped last.", course.undrop),
        "fix": Command("[last|NUMBER] key|question TEXT", "Change its key or its wording.", course.fix),
        "write": Command("QUESTION :: ANSWER", "Add a question of your own.", course.write),
        "dispute": Command("[NUMBER|key]", "Say that you were right, or that the key is wrong.", verdicts.dispute),
        "undispute": Command("", "Withdraw the answer that you last said was right.", verdicts.undispute),
        "disputed": Command("", "The questions that need mending.", verdicts.list_doubted),
    },
    "Your books and notes": {
        "page": Command("[PLACE]", "Show this question's page, or another: /page 45, /page 3.2.", _page),
        "lookup": Command("[--all] WORDS", "Search your sources, or those of all subjects.", book.lookup),
        "chapters": Command("", "List the chapters, with your progress.", course.list_chapters),
        "goto": Command("CHAPTER", "Move to a chapter, a section or a page.", course.goto),
        "undo": Command("", "Take back the last move, exam, drop or omission.", course.undo),
        "known": Command("[CHAPTER]", "Take a short check, and pass over a chapter that you know.", course.known),
        "omit": Command("[CHAPTER]", "Leave a chapter out of lessons and reviews.", course.omit),
        "include": Command("CHAPTER", "Bring it back.", course.include),
        "terms": Command("[CHAPTER]", "Add the rest of a chapter's glossary to your map.", course.terms),
        "read": Command("[SOURCE] [PLACE]", "Read or watch along, from where you left off.", read_along.read),
        "keep": Command("[TITLE]", "Put your last retelling in your notebook.", read_along.keep),
        "sources": Command("", "Your sources, and how far you have read in each.", read_along.sources),
    },
    "An exam": {
        "goal": Command("[DATE, CHAPTERS, DAYS]", "Set an exam, or see the plan up to it.", exam.set_goal),
        "problems": Command("[SECTION]", "The book's exercises on a section or a chapter.", exam.problems),
        "exercise": Command("[NUMBER] [of CHAPTER]", "One of the book's exercises.", exam.exercise),
        "mock": Command("[COUNT] [chapters LIST]", "A mock exam of exercises that you have not seen.", exam.mock),
        "paper": Command("[NAME] [question N]", "List your past papers, or do one.", exam.paper),
        "weak": Command("", "Your weakest topics. /quiz weak practises them.", exam.weak),
    },
    "Quizzes and mistakes": {
        "quiz": Command(_GRILL, "Questions on what you covered, marked at once.", partial(mastery.start_grill, "quiz")),
        "test": Command(_GRILL, "The same, marked at the end.", partial(mastery.start_grill, "test")),
        "assignment": Command(
            _GRILL, "Written tasks, with their criteria first.", partial(mastery.start_grill, "assignment")
        ),
        "placement": Command("", "Test out of units that you know.", partial(mastery.start_grill, "placement")),
        "stop": Command("", "End a read-along, quiz, test, assignment or placement early.", _stop),
        "mistakes": Command("", "Your open mistakes.", mastery.mistakes),
        "redo": Command("NUMBER", "Try a mistake's question again now.", mastery.redo),
        "correct": Command("[NUMBER] TEXT", "Write down what you will remember from a mistake.", mastery.correct),
    },
    "Your progress": {
        "today": Command("", "What is due today.", mastery.today),
        "mastery": Command("[UNIT]", "Where you stand, by unit or in one unit.", mastery.mastery),
        "why": Command("[POINT]", "The answers that show how well you know a point.", mastery.why),
        "learn": Command(
            "CONCEPT", "Work on one point or concept now. Takes --mode explain, deep or quiz, and --scope.", _learn
        ),
        "notebook": Command(
            "[ACTION] [POINT]",
            "Your explanations: show, keep, drop, revise, spell, review or compile.",
            mastery.notebook,
        ),
        "note": Command("TEXT", "Keep a line of your own on this point.", notes.note),
        "mnemonic": Command("TEXT", "Keep a trick of your own for remembering this.", profile.mnemonic),
        "suspend": Command("[POINT]", "Stop asking a point. By default, this one.", mastery.suspend),
        "unsuspend": Command("POINT", "Have it asked again.", mastery.unsuspend),
        "draft": Command("", "Prepare questions for the coming chapters.", mastery.draft),
    },
    _PROJECT: {
        "plan": Command("[ACTION]", "A project's plan: draft, add TITLE or goto NUMBER.", project.plan, "project"),
        "check": Command("", "Look at your work on the current sub-task.", project.check, "project"),
        "done": Command("", "Check the sub-task, and complete it on your yes.", project.done, "project"),
    },
    _TUTOR: {
        "teach": Command("TOPIC", "Have the model write a course, where you have no book.", topic.teach),
        "prefer": Command("[TEXT]", "Tell the model how you like to learn, in every subject.", profile.prefer),
        "unprefer": Command("NUMBER", "Remove one of those preferences.", profile.unprefer),
        "profile": Command("[ACTION] [NUMBER]", "Your profile: why, accept, reject or delete.", profile.profile),
        "skill": Command("[NAME] [TEXT]", "List the skills, or have the model follow one.", skills.command),
        "good": Command("[REASON]", "Mark the tutor's last reply as good.", partial(ratings.rate, "good")),
        "bad": Command("[REASON]", "Mark it as bad.", partial(ratings.rate, "bad")),
        "retry": Command("", "Send your message again after the model failed.", _retry),
    },
    "The lesson": {
        "wrap": Command("", "Look back, keep notes, and end the lesson.", lambda turn, _: wrap_up.begin(turn)),
        "quit": Command("", "End the lesson, after asking about any new notes. Ctrl-D ends it at once.", _quit),
        "help": Command("", "This list.", _help),
    },
}
COMMANDS = {name: command for group in _GROUPS.values() for name, command in group.items()}
_ALIASES = {"?": "help", "exit": "quit", "q": "quit", "map": "mastery", "notes": "notebook", "media": "read"}
NAMES = {*COMMANDS, *_ALIASES}
