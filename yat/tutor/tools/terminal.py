"""The one tool that runs a command. The env's rule decides whether it exists, and the learner whether it runs."""

from functools import partial

from pydantic import Field

from yat.errors import YatError
from yat.records.kinds import CommandRun
from yat.rules.guard import terminal_rule
from yat.rules.messages.intent import is_yes
from yat.study.project.shell import INTERRUPTED, run_in_shell
from yat.text.tokens import shorten
from yat.tutor.tools.definitions import Arguments
from yat.tutor.turn.context import Pause, Tool, ToolResult, TurnContext
from yat.tutor.turn.guarded_stream import need_clean


class RunCommand(Arguments):
    command: str = Field(min_length=1, max_length=terminal_rule.MAX_CHARS)


def _is_on_offer(turn: TurnContext) -> bool:
    spec = turn.lesson.env.spec
    return turn.can_pause and terminal_rule.allows_any(spec.terminal_rule, spec.setup_commands)


def _propose(turn: TurnContext, arguments: RunCommand) -> ToolResult:
    env, command = turn.lesson.env, arguments.command
    if refusal := terminal_rule.refusal(env.spec.terminal_rule, env.spec.setup_commands, command):
        raise YatError(refusal)
    if command not in env.spec.setup_commands:  # those are the learner's own words
        need_clean(turn, command)
    turn.events.say("plain", f"The tutor asks to run this in {env.workdir}:")
    turn.events.say("code", command, command=command)
    question = "It would run with all your rights.\nRun it? Type yes, or anything else to decline."
    return ToolResult("", pause=Pause(question, partial(_decide, command)))


def _decide(command: str, turn: TurnContext) -> ToolResult:
    lesson = turn.lesson
    if not is_yes(turn.message):
        turn.events.say("note", "Not run.")
        return ToolResult(f'{{"run": false}}\n{turn.message}', success=False)
    lesson.record(CommandRun(command=command), turn.cites)  # first, since a command may never return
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
