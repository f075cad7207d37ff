"""The `project` capability: help on a sub-task, the check of its evidence, and the learner's yes that completes it."""

from functools import partial

from yat.errors import YatError
from yat.home.edited_files import validate
from yat.home.env.project_plan import PlannedSubtask, Subtask, Week, add_to_plan
from yat.rules.messages.intent import classify, is_yes, search_words
from yat.rules.project import meetings, messages, subtasks
from yat.study.mastery import grills
from yat.study.project import context
from yat.study.project.evidence_check import EvidenceCheck, check_work
from yat.study.project.plan import Project
from yat.study.project.plan_drafting import draft_plan
from yat.study.read_along.steps import ReadAlong
from yat.text.tokens import content_terms
from yat.tutor.turn import teaching
from yat.tutor.turn.context import TurnContext
from yat.tutor.views import questions
from yat.tutor.views.project import help_by_rule, show_agreed, show_check, show_plan, show_subtask

STAGES = ("working", "planning", "helping", "checking", "confirming")
_AGREEMENTS_SHOWN = 3


def run(turn: TurnContext) -> None:
    project, message = _brief(turn), turn.message
    if turn.is_named:
        _set_questions_aside(turn)
    intent, current = classify(message, None), project.current
    if current and is_yes(message) and (not turn.dialogue or turn.lesson.progress.project.offer):
        turn.events.say("note", "No question of mine is waiting, so that completes nothing. /done asks for your yes.")
        if not turn.dialogue:
            return
    if current and messages.claims_progress(message):
        _take_claim(turn, current)
    elif current and messages.asks_for_help(message):
        give_help(turn)
    elif intent == "go_on" or (intent == "remark" and not turn.dialogue):
        show_subtask(turn)
    elif turn.dialogue:
        teaching.talk(turn, "project", None)
    else:
        turn.events.say("note", "With no model I can search, but not discuss. /hint, /check and /done all work.")
        _show_what_is_written(turn, search_words(message))


def _brief(turn: TurnContext) -> Project:
    """Assembles the turn's context, even with no model, so that a trace shows what the engine went by."""
    turn.given = context.assemble(turn.lesson, turn.message)
    return Project(turn.lesson)


def _set_questions_aside(turn: TurnContext) -> None:
    lesson = turn.lesson
    grills.need_none_open(lesson)
    if lesson.is_reading:
        ReadAlong(lesson).stop()
    while lesson.asked:
        lesson.skip()
    lesson.focus = lesson.closing = None


def give_help(turn: TurnContext, _: str = "") -> None:
    project = _brief(turn)
    current = project.need_current()
    turn.stage("helping")
    level = project.intervene(current, turn.message, turn.cites)
    count = len(project.work_on(current).calls_for_help)
    turn.publish(subtask=current.id, level=level, interventions=count)
    if count == subtasks.WALK_THROUGH_AT:
        turn.events.say(
            "note", "Your plan now shows this sub-task as harder than planned. Tell your mentor, if you have one."
        )
    if not (turn.dialogue and teaching.talk(turn, level, None)):
        help_by_rule(turn, current, level)
        if level != "nudge":
            _show_what_is_written(turn, f"{current.task.title} {current.task.done_when}")


def _show_what_is_written(turn: TurnContext, about: str) -> None:
    agreements, terms = turn.lesson.briefing.agreements, set(content_terms(about))
    if terms.isdisjoint(content_terms("mentor agreed decided meeting action")):
        agreements = [one for one in agreements if terms.intersection(content_terms(one.text))]
    show_agreed(turn.events, meetings.most_relevant(agreements, about)[:_AGREEMENTS_SHOWN])
    if terms and turn.lesson.library.sources():
        questions.show_hits(turn, about)


def _take_claim(turn: TurnContext, planned: PlannedSubtask) -> None:
    check_and_offer(turn, planned, turn.message)
    if turn.dialogue and not turn.waiting:
        teaching.talk(turn, "evidence", None)


def check_and_offer(turn: TurnContext, planned: PlannedSubtask, claim: str = "") -> EvidenceCheck:
    """Checks the evidence, and asks the learner to confirm unless the work was seen and falls short."""
    check = _check(turn, planned, claim)
    if check.verdict in ("shown", "could_not_check"):
        _offer(turn, planned)
    else:
        turn.events.say("note", "The sub-task stays open. If it is done all the same, /done lets you say so.")
    return check


def _check(turn: TurnContext, planned: PlannedSubtask, claim: str = "") -> EvidenceCheck:
    turn.stage("checking")
    turn.scratch["checked"] = True
    turn.events.emit("tool_call", "evidence", step="tool")
    check = check_work(turn.lesson, planned, claim)
    turn.events.emit("tool_result", "evidence", success=check.verdict != "could_not_check", sources=[])
    show_check(turn.events, check)
    turn.publish(subtask=planned.id, evidence=check.verdict)
    return check


def _offer(turn: TurnContext, planned: PlannedSubtask) -> None:
    turn.stage("confirming")
    offer = Project(turn.lesson).offer_completion(planned)
    question = f"Only you can complete a sub-task.\nIs “{planned.task.title}” completed? Type yes or no."
    turn.events.say("question", question, purpose="completion", step="ask")
    turn.wait(partial(take_confirmation, planned), cites=(offer,))


def take_confirmation(planned: PlannedSubtask, turn: TurnContext) -> None:
    if not is_yes(turn.message):
        turn.events.say("plain", "It stays open. Only a plain yes completes it, and /done asks again.")
        return
    Project(turn.lesson).set_status(planned, "completed", turn.cites)
    turn.events.say("correct", f"✓ Completed: {planned.task.title}")
    turn.publish(completed=planned.id)
    show_subtask(turn)


def check(turn: TurnContext, _: str) -> None:
    _check(turn, _brief(turn).need_current())


def done(turn: TurnContext, _: str) -> None:
    planned = _brief(turn).need_current()
    _check(turn, planned)
    _offer(turn, planned)


def skip(turn: TurnContext, _: str) -> None:
    project = _brief(turn)
    planned = project.need_current()
    project.set_status(planned, "skipped", turn.cites)
    turn.events.say("plain", f"Set aside. /plan goto {planned.number} brings it back.")
    show_subtask(turn)


def plan(turn: TurnContext, argument: str) -> None:
    project = _brief(turn)
    action, _, rest = (part.strip() for part in argument.partition(" "))
    turn.stage("planning")
    match action.lower():
        case "" | "show":
            show_plan(turn.events, project.report())
            return
        case "draft":
            if turn.dialogue:
                turn.events.emit("thinking")
            draft_plan(turn.lesson, rest)
            show_plan(turn.events, Project(turn.lesson).report())
        case "add" if rest:
            title, _, done_when = rest.partition(": ")
            task = validate(Subtask, {"title": title, "done_when": done_when}, "That sub-task")
            add_to_plan(turn.lesson.env, [Week(tasks=(task,))])
            turn.events.say("plain", f"Added as {Project(turn.lesson).plan[-1].number}.")
        case "goto" if rest:
            project.set_status(project.find(rest), "current", turn.cites)
        case _:
            raise YatError("Type /plan, /plan draft [WISHES], /plan add TITLE[: DONE WHEN], or /plan goto NUMBER.")
    if Project(turn.lesson).current != project.current or action.lower() == "goto":
        _set_questions_aside(turn)
        show_subtask(turn)
