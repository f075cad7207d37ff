"""Assembles what a model is told on each turn in a project: memory, the current sub-task and what was agreed."""

from yat.home.env.project_plan import PlannedSubtask
from yat.rules.memory import items
from yat.rules.project import meetings
from yat.study.project.plan import Project
from yat.study.study import Study
from yat.text.tokens import shorten

# Together they leave a first request under 12 KB.
_CHARS = {"patterns": 160, "summary": 300, "gaps": 300, "subtask": 600, "agreed": 500}


def assemble(study: Study, message: str) -> dict[str, str]:
    project, mastery = Project(study), study.mastery
    current, summary = project.current, items.summary_of(study.env.name, mastery)
    patterns = items.patterns(study.learner.state.envs, study.shared)
    agreed = meetings.most_relevant(study.briefing.agreements, f"{message} {current.task.title if current else ''}")
    parts = {
        "patterns": [item.text for item in patterns if item.status == "active"],
        "summary": [summary.text] if summary else [],
        "gaps": [shorten(item.text, 120) for item in items.gaps_of(mastery)],
        "subtask": _subtask(project, current) if current else [],
        "agreed": [f"{agreement.text} ({agreement.file})" for agreement in agreed],
    }
    return {name: _fitted(lines, _CHARS[name]) for name, lines in parts.items()}


def _subtask(project: Project, planned: PlannedSubtask) -> list[str]:
    work = project.work_on(planned)
    lines = [f"{planned.number} {planned.task.title}", f"interventions: {len(work.calls_for_help)}"]
    lines += [f"done when: {shorten(planned.task.done_when, 200)}"] * bool(planned.task.done_when)
    if checked := work.checked:
        missing = f"; not seen: {', '.join(checked.missing)}" * bool(checked.missing)
        lines.append(shorten(f"last check: {checked.verdict}{missing}; {checked.summary}", 160))
    return lines


def _fitted(lines: list[str], limit: int) -> str:
    """As many whole lines as fit the limit, from the first."""
    text = shorten(lines[0], limit) if lines else ""
    for line in lines[1:]:
        if len(text) + len(line) >= limit:
            break
        text += f"\n{line}"
    return text
