"""Shows a project: its plan, the current sub-task, a check's result, and the help that needs no model."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from yat.home.env.project_plan import PlannedSubtask, plan_file
from yat.records.kinds import EvidenceVerdict, HelpLevel
from yat.rules.project import expected_work
from yat.rules.project.meetings import Agreement
from yat.study.project.plan import Project
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import EventStream, Style
from yat.tutor.views import questions

if TYPE_CHECKING:  # the opener must not wait for the connectors
    from yat.study.project.evidence_check import EvidenceCheck

_MARKS = {"completed": "✓", "current": "▸", "skipped": "–", "open": " "}
_VERDICTS: dict[EvidenceVerdict, tuple[Style, str]] = {
    "shown": ("correct", "All that this sub-task names is there. Whether it works is for you to say."),
    "partly": ("miss", "That is only a part of this sub-task."),
    "not_shown": ("miss", "That does not show this sub-task yet."),
    "unclear": ("plain", "Is that all of it? The plan does not say what to look for; `expect` in plan.toml would."),
    "could_not_check": ("plain", "That says nothing against your work."),
}
_UNCONFIRMED = {"partly": "a part was seen", "not_shown": "nothing was seen", "could_not_check": "not checked"}
_PIECES_NAMED = 6


def show_subtask(turn: TurnContext) -> None:
    project, events = Project(turn.lesson), turn.events
    if not project.plan:
        draft = "/plan draft has the model draft one, and " * bool(turn.dialogue)
        how = f"{draft}/plan add TITLE adds a sub-task. You can also write {plan_file(turn.lesson.env)}."
        events.say("plain", f"This project has no plan yet. {how}")
    elif not (current := project.current):
        skipped = sum(project.work_on(planned).status == "skipped" for planned in project.plan)
        rest = f", but for {skipped} that you set aside" * bool(skipped)
        events.say("plain", f"Every sub-task of your plan is completed{rest}. /plan add TITLE adds another.")
    else:
        task, week = current.task, f" · {current.week}" * bool(current.week)
        lines = [
            f"Sub-task {current.number}{week}",
            task.title,
            *[f"Done when: {task.done_when}"] * bool(task.done_when),
        ]
        events.say("question", "\n".join(lines), purpose="subtask", subtask=current.id)
        ways = "Say where you are with it. /hint helps, /check looks at your work, and /plan shows the rest."
        events.say("note", ways + " /next asks about your sources." * bool(turn.lesson.library.sources()))


def show_briefing(turn: TurnContext) -> None:
    known = turn.lesson.briefing
    if known.enrolment:
        turn.events.say("note", f"Your enrolment: {known.enrolment}", private=True)
    latest = [agreement for agreement in known.agreements if agreement.file == known.agreements[0].file]
    show_agreed(turn.events, latest[:_PIECES_NAMED])


def show_agreed(events: EventStream, agreements: Sequence[Agreement]) -> None:
    for file, some in groupby(agreements, key=lambda agreement: agreement.file):
        events.say("source", f"Agreed in {file}", private=True)
        events.say("passage", "\n".join(f"- {agreement.text}" for agreement in some), private=True)


def show_plan(events: EventStream, report: dict[str, Any]) -> None:
    for number, rows in groupby(report["subtasks"], key=lambda row: row["number"].partition(".")[0]):
        week = list(rows)
        events.say("source", f"Week {number}" + f": {week[0]['week']}" * bool(week[0]["week"]))
        questions.table(events, [[_MARKS[row["status"]], row["number"], row["title"], _remarks(row)] for row in week])
    if lost := report["not_in_plan"]:
        events.say("note", f"Completed, but not in the plan: {', '.join(lost)}. If you renamed one, give it that `id`.")
    events.say("note", f"{'Yours to edit' if report['subtasks'] else 'There is no plan yet'}: {report['file']}")


def _remarks(row: dict[str, Any]) -> str:
    remarks = ["set aside"] * (row["status"] == "skipped") + ["harder than planned"] * row["harder_than_planned"]
    if row["status"] == "completed" and row["evidence"] in _UNCONFIRMED:
        remarks.append(f"on your word; {_UNCONFIRMED[row['evidence']]}")
    return "; ".join(remarks)


def show_check(events: EventStream, found: "EvidenceCheck") -> None:
    is_unchecked = found.verdict == "could_not_check"
    names = [piece.name + " (empty)" * piece.is_empty for piece in found.pieces[:_PIECES_NAMED]]
    listed = ", ".join(names + ["…"] * (len(found.pieces) > _PIECES_NAMED))
    lead = ("Could not check" + " all of it" * bool(found.pieces)) if is_unchecked else "Checked"
    where = f" ({found.connector})" * bool(found.connector)
    events.say("plain", "\n".join(filter(None, [f"{lead}{where}. {found.summary}", listed, *found.notes])))
    unseen = "?" if is_unchecked else "✗"
    if found.sightings:
        questions.table(
            events, [["✓" if s.is_shown else unseen, s.expected, s.where or "not seen"] for s in found.sightings]
        )
    events.say(*_VERDICTS[found.verdict], evidence=found.verdict)


def help_by_rule(turn: TurnContext, planned: PlannedSubtask, level: HelpLevel) -> None:
    task, checked = planned.task, Project(turn.lesson).work_on(planned).checked
    parts = checked.missing if checked and checked.missing else task.expect or expected_work.expected_by(task.done_when)
    part = f"“{parts[0]}”" if parts else "one small part of it"
    texts: dict[HelpLevel, list[str]] = {
        "nudge": [f"Nudge: leave the rest, and take {part}. What is the first thing about it that you could try now?"],
        "explain": [
            "With no model I cannot explain it, so find the exact gap. Write down what you did, what you expected "
            "and what happened. Where do the last two first differ?"
        ],
        "walk-through": [
            "Walk through it, one step at a time:",
            f"  1. Take {part}, and say in a sentence what goes in and what should come out.",
            "  2. Find the nearest thing that already works, in your project or your sources.",
            "  3. Change one thing in a copy of it. Predict the result, and then look.",
            "  4. Keep what worked, and /check it. Then take the next part.",
        ],
    }
    turn.events.say("plain", "\n".join(texts[level]))
