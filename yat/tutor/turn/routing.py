"""Decides which capability or command a message goes to."""

import re
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

from yat.errors import YatError
from yat.rules.messages.certainty import has_several_clauses
from yat.rules.messages.intent import is_key
from yat.rules.messages.plain_requests import Request, request_in, topic_in
from yat.rules.messages.slash_commands import command_in
from yat.study.drafting.topic import is_blank
from yat.study.grading.answers import rules_mark
from yat.study.lesson import Lesson
from yat.study.mastery import worked_examples
from yat.text.patterns import regex
from yat.tutor.capabilities import chat
from yat.tutor.capabilities.catalogue import CAPABILITIES, CHAT, in_charge
from yat.tutor.commands import photo, table
from yat.tutor.lesson import next_step
from yat.tutor.tools.actions import ACTIONS
from yat.tutor.tools.common import TOOLS
from yat.tutor.turn.context import Capability, Route, Tool, TurnContext
from yat.tutor.turn.dialogue import can_use_tools

_WITHOUT_SLASH = ("quit", "exit", "skip", "show")  # whoever forgets the slash must not be given a miss
_NAMED = regex(r"/(\w+)(?:\s+|$)(.*)", re.DOTALL)


def is_command(lesson: Lesson, message: str) -> bool:
    question = lesson.asked.question if lesson.asked else None
    if message.lower() in _WITHOUT_SLASH:
        return not (question and is_key(message, question))
    if lesson.slash_is_command:
        return message.startswith("/")
    return command_in(message, {*table.NAMES, *typed_names()}, question) is not None


def route(lesson: Lesson, message: str, wanted: str | None = None) -> Route:
    if wanted is not None:
        return _by_name(wanted, message)
    named = _NAMED.match(message)
    is_the_key = lesson.asked and message in lesson.asked.question.keys
    if named and named[1].lower() not in table.NAMES and CAPABILITIES.find(named[1]) and not is_the_key:
        return _by_name(named[1], named[2])._replace(is_command=True)
    is_own_command = named and named[1].lower() in table.NAMES
    if lesson.client and not (is_the_key or is_own_command) and photo.file_named(message, by_whole_path=True):
        return Route(Capability("command", "", lambda turn: photo.photo(turn, message)), message, is_command=True)
    request = None if (is_slashed := is_command(lesson, message)) else _request_in(lesson, message)
    if not (is_slashed or request):
        return Route(CHAT if chat.is_about_the_lesson(lesson, message) else in_charge(lesson), message)
    name, argument = request or table.parse(message)
    owner = in_charge(lesson)
    if own := owner.commands.get(name):
        return Route(replace(owner, run=lambda turn: own(turn, argument)), message, is_command=True)
    if request:
        return Route(Capability("command", "", partial(_grant, request)), message, is_command=True)
    if name in table.COMMANDS and (named_owner := table.COMMANDS[name].owner):
        return Route(replace(CAPABILITIES.built_ins[named_owner], run=table.run), message, is_command=True)
    is_aside = name == "help" or name not in table.COMMANDS
    return Route(Capability("command", "", _command), message, is_command=True, is_aside=is_aside)


def _request_in(lesson: Lesson, message: str) -> Request | None:
    """Not if it is the answer, and not where a model would do better than the command."""
    request, asked = request_in(message) if lesson.moves_by_questions else None, lesson.asked
    if not request and not lesson.focus and (topic := topic_in(message)) and is_blank(lesson):
        return Request("teach", topic)
    if not request or (asked and not asked.example and rules_mark(lesson, asked.question, message).ruling == "correct"):
        return None
    if lesson.client and _can_act(lesson) and has_several_clauses(message):  # the pattern may have missed a part
        return None
    is_for_model = request.command in ("explain", "show") or (request.command == "example" and not request.argument)
    has_example = request.command == "example" and lesson.client and worked_examples.example_near(lesson)
    return None if lesson.client and is_for_model and not has_example else request


def _can_act(lesson: Lesson) -> bool:
    return bool(lesson.client and can_use_tools(lesson.client) and not lesson.is_closed_book)


def _grant(request: Request, turn: TurnContext) -> None:
    """What the command can make nothing of, such as a chapter described in other words, a model may."""
    try:
        table.COMMANDS[request.command].run(turn, request.argument)
    except YatError:
        is_exact = request.command == "exercise"  # the refusal says why, and a model could only ask another
        if is_exact or turn.steps or not _can_act(turn.lesson):
            raise
        chat.converse(turn)


def rerouted(routed: Route) -> Route:
    """The route for a message whose question another window has settled, and perhaps shown the key of."""
    if routed.is_named or (routed.is_command and not _acts_on_screen(routed.message)):
        return routed
    return Route(Capability("command", "", _rejoin), routed.message, is_command=True)


def is_to_question(lesson: Lesson, message: str) -> bool:
    """Whether it answers or acts on the question on screen, and so is void if another window has moved on."""
    return not is_command(lesson, message) or _acts_on_screen(message)


def _acts_on_screen(command: str) -> bool:
    name, argument = request_in(command) or table.parse(command)
    return name in ("hint", "show", "skip", "drop", "fix") or (name in ("dispute", "suspend") and not argument)


def _rejoin(turn: TurnContext) -> None:
    turn.events.emit(
        "warning", "This subject has moved on in another window. Your message is saved, and was not graded."
    )
    if turn.lesson.asked:
        next_step.present(turn, turn.lesson.asked)
    elif turn.lesson.moves_by_questions:
        next_step.ask_next(turn)


def _by_name(name: str, message: str) -> Route:
    def refuse(_: TurnContext) -> None:
        names = ", ".join(capability.name for capability in CAPABILITIES)
        raise YatError(f"There is no capability named {name!r}. There are: {names}.")

    return Route(CAPABILITIES.find(name) or Capability("unknown", "", refuse), message, is_named=True)


def _command(turn: TurnContext) -> None:
    name, _ = table.parse(turn.message)
    if name == "help":
        callable_ = (one for one in CAPABILITIES if one.name not in table.NAMES)
        table.show_help(
            turn,
            [
                [f"/{one.name} {one.usage}".strip(), one.summary + " Needs a model." * one.needs_model]
                for one in callable_
            ],
        )
        return
    if name not in table.COMMANDS:
        near = get_close_matches(name, typed_names(), n=1)
        way_on = f"Did you mean /{near[0]}?" if near else "/help lists the commands."
        as_answer = " If it is your answer, put it in quotation marks." * bool(turn.lesson.sealed_question and not near)
        raise YatError(f"There is no /{name}. {way_on}{as_answer}")
    table.run(turn)


def typed_names() -> list[str]:
    """The names of all commands and capabilities, which may follow a slash."""
    return list(dict.fromkeys([*table.COMMANDS, *(capability.name for capability in CAPABILITIES)]))


def actions_in(lesson: Lesson) -> tuple[Tool, ...]:
    """The tools by which a model does what the learner could do with a command."""
    return () if lesson.is_led_by_plan else ACTIONS


def plugin_problems() -> set[str]:
    return {*CAPABILITIES.problems, *TOOLS.problems}
