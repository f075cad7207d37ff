"""Folds each sub-task's status and calls for help, and says how much help comes next."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Any

from yat.home.env.project_plan import PlannedSubtask
from yat.records import kinds
from yat.records.kinds import Frozen, HelpLevel
from yat.records.record import Record
from yat.rules.messages.intent import is_yes
from yat.rules.progress_part import ProgressPart
from yat.text.tokens import content_terms

WALK_THROUGH_AT = 3  # interventions, from which a sub-task is also harder than planned
_ASKS_BEFORE_TRYING = {"pattern/hint-first", "pattern/answer-first"}

KINDS = (kinds.Intervened, kinds.EvidenceChecked, kinds.CompletionOffered, kinds.LearnerSaid, kinds.SubtaskMarked)


class SubtaskState(Frozen):
    """What has happened to one sub-task."""

    title: str = ""
    status: kinds.SubtaskStatus = "open"
    calls_for_help: tuple[str, ...] = ()  # the learner's messages, one for each intervention
    checked: kinds.EvidenceChecked | None = None  # the latest
    yes: str | None = None  # the message that completed it
    day: date | None = None


class CompletionOffer(Frozen):
    """The engine has asked whether a sub-task is completed."""

    record: str
    subtask: str
    yes: str | None = None


class ProjectState(ProgressPart):
    subtasks: dict[str, SubtaskState] = {}
    offer: CompletionOffer | None = None


def apply(project: ProjectState, record: Record) -> None:
    data = record.data
    match data:
        case kinds.Intervened():
            calls = (*work_on(project, data.subtask).calls_for_help, *(record.cites[:1] or [record.id]))
            _change(project, data.subtask, title=data.title, calls_for_help=calls)
        case kinds.EvidenceChecked():
            _change(project, data.subtask, checked=data)
        case kinds.CompletionOffered():
            project.offer = CompletionOffer(record=record.id, subtask=data.subtask)
        case kinds.LearnerSaid() if (offer := project.offer) and offer.record in record.cites:
            is_consent = is_yes(data.text) and data.sent and record.actor == "learner"
            project.offer = offer.model_copy(update={"yes": record.id}) if is_consent else None
        case kinds.SubtaskMarked() if data.status != "completed" or is_confirmed(project, data.subtask, record.cites):
            _mark(project, data, record)


def is_confirmed(project: ProjectState, subtask: str, cites: Collection[str]) -> bool:
    offer = project.offer
    return bool(offer and offer.subtask == subtask and offer.yes in cites)


def _mark(project: ProjectState, marked: kinds.SubtaskMarked, record: Record) -> None:
    for name, work in list(project.subtasks.items()):
        if work.status == marked.status == "current":  # one at a time
            _change(project, name, status="open")
    yes = project.offer.yes if project.offer and marked.status == "completed" else None
    _change(project, marked.subtask, title=marked.title, status=marked.status, yes=yes, day=record.day)
    project.offer = None


def _change(project: ProjectState, subtask: str, **update: object) -> None:
    project.subtasks[subtask] = work_on(project, subtask).model_copy(update=update)


def work_on(project: ProjectState, subtask: str) -> SubtaskState:
    return project.subtasks.get(subtask) or SubtaskState()


def current(project: ProjectState, planned: Sequence[str]) -> str | None:
    """The id of the sub-task that the learner chose, or else of the first that is open."""
    statuses = {name: work_on(project, name).status for name in planned}
    return next((name for wanted in ("current", "open") for name in planned if statuses[name] == wanted), None)


def plan_rows(plan: Sequence[PlannedSubtask], project: ProjectState) -> list[dict[str, Any]]:
    """A row for each sub-task of the plan, with what its records say."""
    now = current(project, [planned.id for planned in plan])
    return [
        {
            "id": planned.id,
            "number": planned.number,
            "week": planned.week,
            "title": planned.task.title,
            "done_when": planned.task.done_when,
            "status": "current" if planned.id == now else work.status,
            "interventions": len(work.calls_for_help),
            "harder_than_planned": is_harder_than_planned(work),
            "evidence": work.checked.verdict if work.checked else None,
            "confirmed_by": work.yes,
        }
        for planned in plan
        for work in [work_on(project, planned.id)]
    ]


def completed(project: ProjectState) -> list[SubtaskState]:
    """The sub-tasks that the learner has confirmed as completed, the latest last."""
    return sorted((work for work in project.subtasks.values() if work.yes), key=lambda work: work.yes or "")


def is_harder_than_planned(work: SubtaskState) -> bool:
    return len(work.calls_for_help) >= WALK_THROUGH_AT


def level_of_help(earlier: int, about: str, gaps: Sequence[str], patterns: Collection[str]) -> HelpLevel:
    """The next level of help. A known gap is explained at once; a habit of asking first gets a second nudge."""
    if earlier + 1 >= WALK_THROUGH_AT:
        return "walk-through"
    terms = set(content_terms(about))
    if any(terms.intersection(content_terms(gap)) for gap in gaps):
        return "explain"
    return "explain" if earlier and _ASKS_BEFORE_TRYING.isdisjoint(patterns) else "nudge"
