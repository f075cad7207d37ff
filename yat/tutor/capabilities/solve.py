"""`solve`: the model commits to a plan for the learner's own problem, and the learner does each step of it."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from yat.errors import YatError
from yat.records.kinds import SolveMoved, SolvePlanned, SolveStep
from yat.rules.guard.violations import violations
from yat.rules.messages.intent import classify
from yat.rules.project.solving import MAX_REPLANS, MAX_STEPS, Solving, secrets_of
from yat.study.mastery import grills
from yat.text.tokens import shorten
from yat.tutor.lesson import next_step
from yat.tutor.tools.definitions import Arguments
from yat.tutor.turn import teaching
from yat.tutor.turn.context import Capability, Tool, ToolResult, TurnContext
from yat.tutor.turn.guarded_stream import guard_context_of, need_clean, record_block


class PlannedStep(Arguments):
    task: str = Field(min_length=1, max_length=200)
    result: str = Field(default="", max_length=80)


class CommitPlan(Arguments):
    steps: list[PlannedStep] = Field(min_length=1, max_length=MAX_STEPS)


def _run(turn: TurnContext) -> None:
    lesson, solving = turn.lesson, turn.lesson.progress.solving
    grills.need_none_open(lesson)
    if turn.is_named and turn.message:
        _plan(turn)
    elif not solving:
        raise YatError("Give the problem after the command, as in /solve 3x + 5 = 20.")
    elif turn.is_named:
        _put_step(turn, solving)
    elif classify(turn.message, None) == "go_on":
        _next(turn, "")
    else:
        _work(turn, solving)


def _plan(turn: TurnContext) -> None:
    lesson = turn.lesson
    if earlier := lesson.progress.solving:
        lesson.record(SolveMoved(how="stopped"), [earlier.record])
    lesson.focus, lesson.closing = SOLVE.name, None
    lesson.problem = turn.message
    try:
        has_replied = teaching.talk(turn, "solve-plan", turn.lesson.sealed_question)
    finally:
        lesson.focus = SOLVE.name if lesson.progress.solving else None
    if has_replied and not lesson.progress.solving and not turn.waiting:
        turn.events.say("note", "The model committed to no plan. Send /solve again, with the whole problem.")


def _work(turn: TurnContext, solving: Solving, *, wants_hint: bool = False) -> None:
    turn.stage("working")
    if not wants_hint and not solving.has_tried and classify(turn.message, None) == "answer":
        turn.lesson.record(SolveMoved(how="tried"), [solving.record, *turn.cites])
    if not turn.dialogue:
        turn.events.say("plain", "With no model, nobody checks this step. Enter goes on, and /stop ends the problem.")
    elif teaching.talk(turn, "solve-step", turn.lesson.sealed_question) and not turn.waiting:
        now = turn.lesson.progress.solving
        if now and now.has_tried:
            turn.events.say("note", "Reply, or press Enter when this step is done.")


def _put_step(turn: TurnContext, solving: Solving) -> None:
    turn.lesson.focus, turn.lesson.closing = SOLVE.name, None
    turn.stage("working")
    lead = f"Step {solving.place + 1} of {len(solving.steps)}. Not graded. /hint helps, and /stop ends the problem."
    turn.events.say("question", f"{lead}\n{solving.steps[solving.place].task}", purpose="step")
    turn.publish(step=solving.place + 1, steps=len(solving.steps), replans=solving.replans)


def _commit_plan(turn: TurnContext, arguments: CommitPlan) -> ToolResult:
    lesson, solving = turn.lesson, turn.lesson.progress.solving
    if solving and solving.replans >= MAX_REPLANS:
        raise YatError(f"The plan has been changed {MAX_REPLANS} times, which is the limit.")
    problem = solving.problem if solving else lesson.problem
    steps = tuple(SolveStep(task=step.task, result=step.result) for step in arguments.steps)
    tasks = "\n".join(step.task for step in steps)
    need_clean(turn, tasks)
    guard_context = guard_context_of(turn)
    own = replace(guard_context, keys=secrets_of(steps, problem), history=[*guard_context.history, ("tutor", problem)])
    if found := violations(tasks, own):
        record_block(turn, found, tasks, attempt=1)
        raise YatError(found[0].detail)
    lesson.note_help("model")
    lesson.record(SolvePlanned(problem=problem, steps=steps), [solving.record] if solving else turn.cites)
    planned = lesson.progress.solving
    assert planned
    left = f"Changed plan, {planned.replans} of {MAX_REPLANS} changes" if solving else "Plan"
    turn.events.say("block", f"{left}: {shorten(problem, 80)}")
    numbered = enumerate(planned.steps, start=1)
    turn.events.say(
        "plain", "\n".join(f"{'✓' if n <= planned.place else ' '} {n}. {step.task}" for n, step in numbered)
    )
    _put_step(turn, planned)
    return ToolResult('{"committed": true}', ends_turn=True)


def _move(turn: TurnContext, how: Literal["done", "skipped", "stopped"]) -> None:
    lesson, solving = turn.lesson, _in_hand(turn)
    lesson.record(SolveMoved(how=how), [solving.record, *turn.cites])
    if lesson.progress.solving:
        _put_step(turn, lesson.progress.solving)
        return
    turn.events.say("plain", "The problem is put away." if how == "stopped" else "That was the last step of the plan.")
    next_step.present(turn, lesson.asked) if lesson.asked else next_step.ask_next(turn)


def _in_hand(turn: TurnContext) -> Solving:
    assert turn.lesson.progress.solving
    return turn.lesson.progress.solving


def _next(turn: TurnContext, _: str) -> None:
    if _in_hand(turn).has_tried:
        _move(turn, "done")
    else:
        _put_step(turn, _in_hand(turn))
        turn.events.say("note", "This step is yours to do: type your try. /skip passes over it.")


def _hint(turn: TurnContext, _: str) -> None:
    _work(turn, _in_hand(turn), wants_hint=True)


SOLVE = Capability(
    "solve",
    "Work your own problem, step by step. Alone, it resumes one.",
    _run,
    usage="[PROBLEM]",
    stages=("planning", "working"),
    needs_model=True,
    tools=(Tool("commit_plan", CommitPlan, _commit_plan),),
    commands={
        "hint": _hint,
        "show": _hint,
        "next": _next,
        "skip": lambda turn, _: _move(turn, "skipped"),
        "stop": lambda turn, _: _move(turn, "stopped"),
    },
)
