"""`yat memory` and `yat profile`."""

from enum import StrEnum
from functools import partial
from typing import Annotated, Any

import typer

from yat.cli.chat.screen import Screen
from yat.cli.common import EnvOption, HomeOption, JsonOption, print_json
from yat.cli.study.reporting import WordsArgument, env_on, load_learner, needs, saying, show
from yat.rules.mastery.hidden_keys import without_sealed_keys
from yat.study.memory import items
from yat.study.memory.profile import Profile
from yat.study.study import Study
from yat.tutor.turn.events import EventStream
from yat.tutor.views import memory as memory_views

_MISTAKE_STAYS = " The miss itself still comes back; `yat practice dispute` takes back a verdict."


class MemoryAction(StrEnum):
    SHOW = "show"
    ALL = "all"
    WHY = "why"
    RETRACT = "retract"


class ProfileAction(StrEnum):
    LIST = "list"
    ALL = "all"
    WHY = "why"
    ACCEPT = "accept"
    REJECT = "reject"
    DELETE = "delete"
    PREFER = "prefer"


def memory(
    context: typer.Context,
    action: Annotated[MemoryAction, typer.Argument(metavar="[ACTION]", help="One of those above.")] = MemoryAction.SHOW,
    words: WordsArgument = None,
    env: EnvOption = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """See what yat remembers of your work in a subject, and why.

    - `show`, or `all` with what is closed, superseded or retracted
    - `why NAME`: the dated records behind an item
    - `retract NAME`: take an item out of memory
    """
    learner = load_learner(context, home, None)
    study = Study(learner, env_on(learner, env))
    if action in (MemoryAction.SHOW, MemoryAction.ALL):
        everything = action == MemoryAction.ALL
        view = partial(memory_views.memory, everything=everything)
        show(study, items.report(study, everything=everything), view, as_json)
        return
    (name,) = needs(words, f"memory {action} NAME", at_most=1)
    if action == MemoryAction.WHY:
        row = items.why(study, name)
        show(study, row if as_json else without_sealed_keys(row, [study.progress]), memory_views.item, as_json)
    else:
        row = items.retract(study, name)
        stays = _MISTAKE_STAYS * (row["type"] == "mistake" and row["by"] == "rules")
        show(study, row, saying(f"Retracted, and no model is told it again: {row['text']}{stays}"), as_json)


def profile(
    context: typer.Context,
    action: Annotated[
        ProfileAction, typer.Argument(metavar="[ACTION]", help="One of those above.")
    ] = ProfileAction.LIST,
    words: WordsArgument = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """See or change what yat knows of how you like to learn.

    - `list`, or `all` with the rejected and deleted lines
    - `why [NUMBER]`: the dated records behind a line
    - `accept NUMBER`, `reject NUMBER`: decide on a retro's proposal
    - `prefer TEXT`, `delete NUMBER`: state a line, or remove one
    """
    lines = Profile(load_learner(context, home, None))
    report: Any
    events = EventStream("", (lambda event: None) if as_json else Screen(interactive=False).show)
    if action in (ProfileAction.LIST, ProfileAction.ALL, ProfileAction.PREFER):
        if action == ProfileAction.PREFER:
            lines.state(" ".join(needs(words, "profile prefer TEXT")))
        report = lines.lines(everything=action == ProfileAction.ALL)
        memory_views.profile(events, report, "yat profile")
    elif action == ProfileAction.WHY:
        report = lines.why("".join(needs(words, "profile why [NUMBER]", at_least=0, at_most=1)))
        memory_views.profile_why(events, without_sealed_keys(report, lines.learner.state.envs.values()))
    else:
        (name,) = needs(words, f"profile {action} NUMBER", at_most=1)
        report = {"accept": lines.accept, "reject": lines.reject, "delete": lines.delete}[action](name)
        events.say("plain", memory_views.decided(report))
    events.end_turn()
    if as_json:
        print_json(report)
