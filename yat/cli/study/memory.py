"""`yat memory` and `yat profile`."""

from functools import partial
from typing import Annotated, Any, Literal

import typer

from yat.cli.chat.screen import Screen
from yat.cli.common import ACTION, HOME, EnvOption, JsonOption, print_json
from yat.cli.study.reporting import WordsArgument, load_learner, needs, open_study, saying, show
from yat.home.paths import Home
from yat.rules.mastery.hidden_keys import without_sealed_keys
from yat.study.memory import items
from yat.study.memory.profile import Profile
from yat.tutor.turn.events import EventStream
from yat.tutor.views.memory import decided, show_item, show_memory, show_profile, show_profile_evidence

_MISTAKE_STAYS = " The miss itself still comes back; `yat practice dispute` takes back a verdict."


MemoryAction = Literal["show", "all", "why", "retract"]


ProfileAction = Literal["list", "all", "why", "accept", "reject", "delete", "prefer"]


def memory(
    context: typer.Context,
    action: Annotated[MemoryAction, ACTION] = "show",
    words: WordsArgument = None,
    env: EnvOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """See what yat remembers of your work in a subject, and why.

    - `show`, or `all` with what is closed, superseded or retracted
    - `why NAME`: the dated records behind an item
    - `retract NAME`: take an item out of memory
    """
    study = open_study(context, home, env)
    if action in ("show", "all"):
        everything = action == "all"
        view = partial(show_memory, everything=everything)
        show(study, items.report(study, everything=everything), view, as_json)
        return
    (name,) = needs(words, f"memory {action} NAME", at_most=1)
    if action == "why":
        row = items.why(study, name)
        show(study, row if as_json else without_sealed_keys(row, [study.progress]), show_item, as_json)
    else:
        row = items.retract(study, name)
        stays = _MISTAKE_STAYS * (row["type"] == "mistake" and row["by"] == "rules")
        show(study, row, saying(f"Retracted, and no model is told it again: {row['text']}{stays}"), as_json)


def profile(
    context: typer.Context,
    action: Annotated[ProfileAction, ACTION] = "list",
    words: WordsArgument = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """See or change what yat knows of how you like to learn.

    - `list`, or `all` with the rejected and deleted lines
    - `why [NUMBER]`: the dated records behind a line
    - `accept NUMBER`, `reject NUMBER`: decide on a retro's proposal
    - `prefer TEXT`, `delete NUMBER`: state a line, or remove one
    """
    lines = Profile(load_learner(context, home))
    report: Any
    events = EventStream("", (lambda event: None) if as_json else Screen(interactive=False).show)
    if action in ("list", "all", "prefer"):
        if action == "prefer":
            lines.state(" ".join(needs(words, "profile prefer TEXT")))
        report = lines.lines(everything=action == "all")
        show_profile(events, report, "yat profile")
    elif action == "why":
        report = lines.why("".join(needs(words, "profile why [NUMBER]", at_least=0, at_most=1)))
        show_profile_evidence(events, without_sealed_keys(report, lines.learner.state.envs.values()))
    else:
        (name,) = needs(words, f"profile {action} NUMBER", at_most=1)
        report = {"accept": lines.accept, "reject": lines.reject, "delete": lines.delete}[action](name)
        events.say("plain", decided(report))
    events.end_turn()
    if as_json:
        print_json(report)
