"""The tools that any capability may be given. None of them changes a grade, a map or a plan."""

import json
from dataclasses import asdict
from typing import Annotated

from pydantic import Field

from yat.extract.document import parse_location
from yat.extract.quotes import quote
from yat.home.harness.skills import load_reference, load_skill
from yat.model.request import Json
from yat.plugins import Registry
from yat.tutor.tools.definitions import Arguments
from yat.tutor.tools.terminal import RUN_COMMAND
from yat.tutor.turn.context import Pause, Tool, ToolResult, TurnContext
from yat.tutor.turn.guarded_stream import need_clean, show_reply

GATEWAY = "tool"  # through which the rare ones are loaded and called
_LOOKUP_HITS = 5


class Lookup(Arguments):
    query: str = Field(min_length=1)


class Quote(Arguments):
    location: str
    phrase: str = Field(min_length=1)


class Skill(Arguments):
    name: str
    reference: str = ""


class AskUser(Arguments):
    question: str = Field(min_length=1, max_length=600)
    options: list[Annotated[str, Field(min_length=1, max_length=120)]] = Field(default=[], max_length=6)


def _lookup(turn: TurnContext, arguments: Lookup) -> ToolResult:
    hits = turn.lesson.library.lookup(arguments.query, _LOOKUP_HITS)
    return ToolResult(as_json([with_printed_label(asdict(hit)) for hit in hits]), tuple(hit.location for hit in hits))


def _quote(turn: TurnContext, arguments: Quote) -> ToolResult:
    _, page = turn.lesson.library.locate(arguments.location)
    text = quote(page.without_answers().reliable_part().text, arguments.phrase)
    result = {"found": text is not None, "text": text or ""}
    return ToolResult(as_json(result), (arguments.location,) if text else ())


def _skill(_: TurnContext, arguments: Skill) -> ToolResult:
    if arguments.reference:
        return ToolResult(load_reference(arguments.name, arguments.reference))
    return ToolResult(load_skill(arguments.name).body)


def _ask_user(turn: TurnContext, arguments: AskUser) -> ToolResult:
    """It is shown in the model's own style, so that it cannot pass for one of the engine's confirmations."""
    options = {str(number): option for number, option in enumerate(arguments.options, start=1)}
    text = "\n".join([arguments.question, "", *(f"{number}. {option}" for number, option in options.items())]).strip()
    need_clean(turn, text)
    show_reply(turn, text + "\n\n", step="ask", options=arguments.options)
    turn.events.say("note", "The tutor is waiting for your reply, which is not graded and confirms nothing.")
    return ToolResult("", pause=Pause("", lambda turn: ToolResult(options.get(turn.message, turn.message) or "-")))


def with_printed_label(place: Json) -> Json:
    """Without a section's running number, which a model would cite as a page."""
    is_printed = parse_location(place["location"])[1] or not str(place["page_label"]).isdecimal()
    return place if is_printed else {name: value for name, value in place.items() if name != "page_label"}


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _has_sources(turn: TurnContext) -> bool:
    return bool(turn.lesson.library.sources())


_BUILT_IN = (
    Tool("lookup", Lookup, _lookup, when=_has_sources, rare=False, aliases=("search",)),
    Tool("quote", Quote, _quote, when=_has_sources),
    Tool("skill", Skill, _skill, rare=False),
    Tool("ask_user", AskUser, _ask_user, when=lambda turn: turn.can_pause),
    RUN_COMMAND,
)
TOOLS = Registry("yat.tools", Tool, lambda: _BUILT_IN, reserved=[GATEWAY])
