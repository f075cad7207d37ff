"""The one tool that runs a command. The env's rule decides whether it exists, and the learner whether it runs."""

from functools import partial

from pydantic import Field, ValidationInfo, field_validator

from yat.errors import YatError
from yat.records.kinds import CommandRun
from yat.records.kinds.lessons import CommandRisk
from yat.rules.guard import terminal_rule
from yat.rules.messages.intent import is_yes
from yat.study.project.shell import INTERRUPTED, run_in_shell
from yat.text.tokens import shorten
from yat.tutor.tools.definitions import Arguments
from yat.tutor.turn.context import Pause, Tool, ToolResult, TurnContext
from yat.tutor.turn.guarded_stream import need_clean

_CLAIMS: dict[CommandRisk, str] = {
    "reads": "only reads",
    "changes": "changes things, but deletes and overwrites nothing",
    "deletes": "deletes or overwrites",
}


class RunCommand(Arguments):
    command: str = Field(min_length=1, max_length=terminal_rule.MAX_CHARS)
    risk: CommandRisk
    loses: str = Field(default="", max_length=200, validate_default=True)

    @field_validator("loses")
    @classmethod
    def _names_the_loss(cls, loses: str, info: ValidationInfo) -> str:
        line = " ".join(loses.split())  # so that it cannot pass for a line of the engine's
        if not line.isprintable():
            raise ValueError("it may hold only visible characters")
        if info.data.get("risk") == "deletes" and not line:
            raise ValueError("it is required when `risk` is `deletes`")
        return line


def _is_on_offer(turn: TurnContext) -> bool:
    spec = turn.lesson.env.spec
    return turn.can_pause and terminal_rule.allows_any(spec.terminal_rule, spec.setup_commands)


def _propose(turn: TurnContext, arguments: RunCommand) -> ToolResult:
    env, command = turn.lesson.env, arguments.command
    if refusal := terminal_rule.refusal(env.spec.terminal_rule, env.spec.setup_commands, command):
        raise YatError(refusal)
    if command not in env.spec.setup_commands:  # those are the learner's own words
        need_clean(turn, command)
    if arguments.loses:
        need_clean(turn, arguments.loses)
    turn.events.say("plain", f"The tutor asks to run this in {env.workdir}:")
    turn.events.say("code", command, command=command)
    turn.events.say("plain", _claim(arguments), risk=arguments.risk, loses=arguments.loses)
    question = "It would run with all your rights.\nRun it? Type yes, or anything else to decline."
    return ToolResult("", pause=Pause(question, partial(_decide, arguments)))


def _claim(arguments: RunCommand) -> str:
    """Nothing tests the claim, so it informs the learner's yes and never stands in for it."""
    claim = f"The tutor says that it {_CLAIMS[arguments.risk]}. yat has not checked that."
    return f"{claim}\nWhat would be lost, in the tutor's words: “{arguments.loses}”" if arguments.loses else claim


def _decide(arguments: RunCommand, turn: TurnContext) -> ToolResult:
    lesson, command = turn.lesson, arguments.command
    if not is_yes(turn.message):
        turn.events.say("note", "Not run.")
        return ToolResult(f'{{"run": false}}\n{turn.message}', success=False)
    run = CommandRun(command=command, risk=arguments.risk, loses=arguments.loses)
    lesson.record(run, turn.cites)  # first, since a command may never return
    ran = run_in_shell(command, lesson.env.workdir)
    if ran.output:
        turn.events.say("code", ran.output, private=True)
    turn.events.say("note", f"`{shorten(command, 60)}` {ran.ending}.")
    if ran.ending == INTERRUPTED:
        raise KeyboardInterrupt
    if turn.dialogue:
        turn.dialogue.learners_work.append(ran.output)
    return ToolResult(f"{ran.ending}\n{ran.output}", success=ran.is_ok)


RUN_COMMAND = Tool("run_command", RunCommand, _propose, when=_is_on_offer)
