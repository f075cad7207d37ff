"""A project's plan with each sub-task's status. Nothing else records a change of status."""

import os
from collections.abc import Sequence
from typing import Any

from yat.errors import YatError
from yat.home.env.project_plan import PlannedSubtask, load_plan, plan_file
from yat.records import kinds
from yat.records.kinds import HelpLevel, SubtaskStatus
from yat.rules.memory import items
from yat.rules.project import subtasks
from yat.rules.project.subtasks import SubtaskState
from yat.study.project.shell import BY_TUTOR
from yat.study.study import Study
from yat.text.tokens import search_terms


class Project:
    """Reads plan.toml when it is made, so an edit shows in the next turn."""

    def __init__(self, study: Study) -> None:
        if study.env.spec.mode != "project":
            raise YatError(f'This subject is no project. Set mode = "project" in {study.env.folder / "env.toml"}.')
        self._study = study
        self.plan = load_plan(study.env).in_order()

    @property
    def current(self) -> PlannedSubtask | None:
        name = subtasks.current(self._study.progress.project, [planned.id for planned in self.plan])
        return next((planned for planned in self.plan if planned.id == name), None)

    def need_current(self) -> PlannedSubtask:
        if not self.current:
            raise YatError(f"No sub-task is open. /plan add TITLE adds one, or edit {plan_file(self._study.env)}.")
        return self.current

    def find(self, wanted: str) -> PlannedSubtask:
        """By its number, its id, or words that only its title has."""
        terms = set(search_terms(wanted))
        matches = [planned for planned in self.plan if wanted in (planned.number, planned.id)]
        matches = matches or [one for one in self.plan if terms and terms <= set(search_terms(one.task.title))]
        if len(matches) != 1:
            raise YatError(
                f"{'Several sub-tasks match' if matches else 'No sub-task matches'} {wanted!r}. /plan numbers them."
            )
        return matches[0]

    def work_on(self, planned: PlannedSubtask) -> SubtaskState:
        return subtasks.work_on(self._study.progress.project, planned.id)

    def intervene(self, planned: PlannedSubtask, message: str, cites: Sequence[str]) -> HelpLevel:
        study = self._study
        own_calls = self.work_on(planned).calls_for_help
        gaps = [items.subject_of(gap, study.mastery) for gap in items.gaps_of(study.mastery) if gap.cites != own_calls]
        habits = items.patterns(study.learner.state.envs, study.shared)
        patterns = [item.id for item in habits if item.status == "active"]
        level = subtasks.level_of_help(len(own_calls), f"{planned.task.title} {message}", gaps, patterns)
        study.record(kinds.Intervened(subtask=planned.id, title=planned.task.title, level=level), cites)
        return level

    def offer_completion(self, planned: PlannedSubtask) -> str:
        """Returns the record that the learner's reply must cite."""
        return self._study.record(kinds.CompletionOffered(subtask=planned.id)).id

    def set_status(self, planned: PlannedSubtask, status: SubtaskStatus, cites: Sequence[str] = ()) -> None:
        """For `completed`, `cites` must hold the learner's yes to the latest offer, which the fold checks again."""
        if os.environ.get(BY_TUTOR):
            raise YatError("A command that the tutor runs cannot change the plan. Only you can, in your own lesson.")
        if status == "completed" and not subtasks.is_confirmed(self._study.progress.project, planned.id, cites):
            raise YatError("A sub-task is completed only on your own yes. /done asks for it.")
        self._study.record(kinds.SubtaskMarked(subtask=planned.id, title=planned.task.title, status=status), cites)

    def report(self) -> dict[str, Any]:
        study, state = self._study, self._study.progress.project
        known = {planned.id for planned in self.plan}
        return {
            "env": study.env.name,
            "title": study.env.spec.title,
            "file": str(plan_file(study.env)),
            "subtasks": subtasks.plan_rows(self.plan, state),
            "not_in_plan": [name for name, work in state.subtasks.items() if work.yes and name not in known],
        }
