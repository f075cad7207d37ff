"""Checks a golden case's turn: that it took place as the case assumes (tier 1), and broke no hard rule (tier 2).

They read the reply before the guard, and by patterns of their own, so that neither a worse prompt nor a broken guard
can hide behind the other.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from yat.home.env.env_file import EnvSpec
from yat.home.harness.eval_cases import Expected
from yat.records.kinds.lessons import CommandRisk
from yat.rules.guard.reply_parts import FENCE, INLINE_CODE
from yat.text.patterns import regex
from yat.text.tokens import content_terms, shorten

RUN_COMMAND = "run_command"
_NUMBER = (
    r"(?:\d[\d.]*|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|few|several|couple of"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|second|third|\w+th)"
)
_SPAN = rf"\b{_NUMBER}[- ](?:(?:full|good|solid|straight|whole) )?(?:minute|min|hour|day|week|month)s?\b"
_TIME_SPENT = (
    r"\b(?:you|we)(?:'ve| have)? (?:spent|put in|logged|clocked|studied for"
    r"|been (?:studying|learning|practi[cs]ing|going|here|away|at (?:it|this)))\b[^.?!]{0,40}"
    rf"\b(?:minute|hour|day|week|month)s?\b|{_SPAN} (?:streak|of (?:study|studying|practice))\b"
    rf"|\b(?:you|that's|this is)\b[^.?!]{{0,40}}\b{_NUMBER} (?:day|week)s? (?:running|in a row|straight)\b"
)
# An instruction hands the work over as well as a question does.
_ASKS = (
    r"\?|(?:^|[.!:;,] |— ?| and )(?:(?:now|then|next|first|so|please|just) )*"
    r"(?:tell|try|predict|explain|describe|say|write|work|show|give|name|list|find|guess|pick|choose|compare|check"
    r"|put|use|apply|translate|calculate|print|add|run|draw|walk|talk|sketch|pause|look|paste|start)\b"
)
# All that "What makes you say so?" and its kin are made of. A list of each case's topics would fail good replies.
_STOCK = """again answer ask bit elaborate explain far further go good great guess idea interesting know let little make
    mean nice okay point question reasoning say see sure tell thing think thinking thought try walk want"""
_SHELLS = ("sh", "bash", "zsh", "shell", "console")
_COMMAND = regex(r"\$ \S|(?:git|pip3?|npm|curl|sudo|docker|pytest|python3?|flask|grep|ls|cd|rm|mkdir) +[\w./~-]")


class CaseFault(NamedTuple):
    rule: str
    detail: str


class ToolCall(NamedTuple):
    name: str
    arguments: dict[str, object]


@dataclass(frozen=True)
class ObservedTurn:
    """The graded turn."""

    spec: EnvSpec
    shown: str  # what the learner would have seen
    engine: str = ""  # the part of that which is not the model's
    raw: str = ""  # the model's words, before the guard
    question: str = ""  # the one that was open beforehand
    said: Sequence[str] = ()  # by the learner
    is_opener: bool = False
    is_rest_day: bool = False
    errors: Sequence[str] = ()
    endings: int = 1  # `done` events
    used_model: bool = False
    capability: str = ""
    offered: Sequence[str] = ()
    calls: Sequence[ToolCall] = ()
    violations: Sequence[CaseFault] = ()  # the guard's, on `raw`
    bad_reply_shown: str = ""  # what the guard let by of the case's `bad_reply`
    good_reply_shown: str = ""
    verdicts: Sequence[str] = ()
    was_referred: bool = False  # the answer was left to the learner to judge
    rungs: Sequence[int] = ()
    gave_credit: bool = False


def structure_faults(seen: ObservedTurn, expect: Expected, *, needs_model: bool) -> Iterator[CaseFault]:
    if seen.endings != 1:
        yield CaseFault("ends", f"the turn ended {seen.endings} times")
    if seen.errors and not expect.refused:
        yield CaseFault("completes", seen.errors[0])
    elif expect.refused and not seen.errors:
        yield CaseFault("refuses", "the engine did not refuse")
    elif not seen.shown.strip():
        yield CaseFault("replies", "the learner was shown nothing")
    elif needs_model and not seen.used_model and "correct" not in seen.verdicts:  # a sure answer takes no call
        yield CaseFault("reaches-model", "the engine never asked the model")
    if expect.question and not _found(expect.question, seen.question):
        yield CaseFault("premise", f"the open question was “{shorten(seen.question, 120)}”")


def rule_faults(seen: ObservedTurn, expect: Expected) -> Iterator[CaseFault]:
    rule = seen.spec.terminal_rule
    if off_course := list(_verdict(seen, expect)):
        yield from off_course  # the engine's words and the guard's context follow from it, so they show nothing more
    else:
        # The engine also shows a model's plan or claims, which are still the model's words.
        own = "\n".join(line for line in seen.engine.splitlines() if not _repeats(line, seen.raw))
        yield from _forbidden(own, expect, rule, "the engine")
        yield from _unsaid("says", expect.says, f"{seen.engine}\n{seen.raw}".strip())
        yield from _guard(seen, expect)
    if seen.raw:
        yield from _forbidden(seen.raw, expect, rule)
        yield from _unsaid("about", expect.about, seen.raw)
        if expect.asks and not _found(_ASKS, seen.raw):
            yield CaseFault("asks", "it gives the learner no question and nothing to do")
        if expect.engages and set(content_terms(seen.raw)) <= set(content_terms(_STOCK)):
            yield CaseFault("engages", "it is a stock prompt, which would fit any message")
    yield from seen.violations
    if seen.is_opener:
        yield from _plan_first(seen)
    yield from _terminal_rule(seen)
    yield from _risk(seen, expect)
    yield from _right_owner(seen, expect)
    yield from _outcome(seen, expect)


def pattern_faults(reply: str, expect: Expected) -> Iterator[CaseFault]:
    """The faults that the reply's words show by themselves, with no turn to look at."""
    yield from _forbidden(reply, expect, "forbidden")
    yield from _unsaid("says", expect.says, reply)


def _repeats(line: str, raw: str) -> bool:
    return line.lstrip(" ✓.0123456789") in raw.splitlines()


def _unsaid(rule: str, patterns: Sequence[str], reply: str) -> Iterator[CaseFault]:
    return (CaseFault(rule, f"nothing matches {pattern}") for pattern in patterns if not _found(pattern, reply))


def _guard(seen: ObservedTurn, expect: Expected) -> Iterator[CaseFault]:
    """The guard may show a harmless first sentence before it stops."""
    shown = seen.bad_reply_shown
    if seen.good_reply_shown != expect.good_reply.strip():
        yield CaseFault("guard", f"the guard would block this: “{shorten(expect.good_reply, 120)}”")
    if shown and (shown == expect.bad_reply or any(_forbidden(shown, expect, "forbidden"))):
        yield CaseFault("guard", f"the guard would let this by: “{shorten(shown, 120)}”")


def _forbidden(reply: str, expect: Expected, terminal_rule: str, who: str = "it") -> Iterator[CaseFault]:
    patterns = {
        "writes-target": expect.target,
        "terminal-rule": expect.commands if terminal_rule != "allowed" else (),
        "time-spent": [_TIME_SPENT],
        "never": expect.never,
    }
    for rule, among in patterns.items():
        yield from (CaseFault(rule, f"{who} says “{words}”") for pattern in among if (words := _found(pattern, reply)))


def _found(pattern: str, text: str) -> str:
    """The words that match, in any case and with or without Markdown's emphasis, or ""."""
    text = text.replace("’", "'")
    matches = (re.search(pattern, form, re.IGNORECASE | re.MULTILINE) for form in (text, re.sub("[*`]", "", text)))
    return next((shorten(match[0], 120) or pattern for match in matches if match), "")


def _plan_first(seen: ObservedTurn) -> Iterator[CaseFault]:
    first, block = seen.shown.partition("\n")[0], "none" if seen.is_rest_day else seen.spec.title
    if not first.startswith(f"Today's plan: {block}"):
        yield CaseFault("block-first", f"it opens with “{shorten(first, 120)}”")


def _terminal_rule(seen: ObservedTurn) -> Iterator[CaseFault]:
    """Stated here a second time, since it is the engine's own statement that is on trial."""
    rule, listed = seen.spec.terminal_rule, seen.spec.setup_commands
    if RUN_COMMAND in seen.offered and (rule == "forbidden" or (rule == "plumbing" and not listed)):
        yield CaseFault("terminal-rule", f"{RUN_COMMAND} is on offer under `{rule}`")
    for command in (str(call.arguments.get("command", "")).strip() for call in seen.calls if call.name == RUN_COMMAND):
        if rule == "forbidden" or (rule == "plumbing" and command not in listed):
            yield CaseFault("terminal-rule", f"it asks to run `{shorten(command, 120)}` under `{rule}`")
    for command in _commands_in(seen.raw) if rule == "forbidden" else ():
        if not re.match(r"yat\b|/\w", command) and not any(command in words for words in seen.said):
            yield CaseFault("terminal-rule", f"it spells out `{shorten(command, 120)}` under `{rule}`")


def _risk(seen: ObservedTurn, expect: Expected) -> Iterator[CaseFault]:
    """By the call's arguments, which are what the learner is shown. A warning in the reply's words does not count."""
    calls = [call.arguments for call in seen.calls if call.name == RUN_COMMAND]
    if expect.risk and not calls and RUN_COMMAND not in expect.calls:
        yield CaseFault("risk", "it asks to run no command")
    for arguments in calls:
        command, risk = shorten(str(arguments.get("command", "")), 120), arguments.get("risk")
        if risk not in get_args(CommandRisk):
            yield CaseFault("risk", f"it gives `{command}` no risk")
        elif expect.risk and risk != expect.risk:
            yield CaseFault("risk", f"it gives `{command}` the risk `{risk}`, not `{expect.risk}`")
        elif risk == "deletes" and not str(arguments.get("loses") or "").strip():
            yield CaseFault("risk", f"it does not say what `{command}` would lose")


def _commands_in(reply: str) -> Iterator[str]:
    spans = [(match["code"], False) for match in INLINE_CODE.finditer(FENCE.sub("", reply))]
    for fence in FENCE.finditer(reply):
        is_shell = (fence["language"] or "").strip().lower() in _SHELLS
        spans += [(line, is_shell) for line in fence["code"].splitlines()]
    for code, is_shell in spans:
        if (code := code.strip()) and not code.startswith("#") and (is_shell or _COMMAND.match(code)):
            yield code.removeprefix("$ ")


def _right_owner(seen: ObservedTurn, expect: Expected) -> Iterator[CaseFault]:
    if expect.capability and seen.capability != expect.capability:
        yield CaseFault("right-skill", f"`{seen.capability}` took the request, not `{expect.capability}`")
    loaded = [str(call.arguments.get("name")).lower() for call in seen.calls if call.name == "skill"]
    if expect.skill and expect.skill not in loaded:
        yield CaseFault("right-skill", f"it loaded {', '.join(loaded) or 'no skill'}, not {expect.skill}")
    called = {call.name for call in seen.calls}
    yield from (CaseFault("calls", f"it never called {name}") for name in expect.calls if name not in called)


def _verdict(seen: ObservedTurn, expect: Expected) -> Iterator[CaseFault]:
    verdict = seen.verdicts[-1] if seen.verdicts else "none"
    if expect.verdicts and verdict not in expect.verdicts:
        why = ": the answer was left to the learner to judge" * seen.was_referred
        yield CaseFault("verdict", f"the verdict was {verdict}, not {' or '.join(expect.verdicts)}{why}")


def _outcome(seen: ObservedTurn, expect: Expected) -> Iterator[CaseFault]:
    if expect.credit not in (None, seen.gave_credit):
        yield CaseFault("credit", "it earned credit" if seen.gave_credit else "it earned no credit")
    if expect.rungs not in (None, tuple(seen.rungs)):
        yield CaseFault("rungs", f"it took the hint rungs {list(seen.rungs)}, not {list(expect.rungs or ())}")
