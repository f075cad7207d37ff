"""Has the model draft a project's plan, once. From then on plan.toml is the learner's."""

from typing import Annotated

from pydantic import BaseModel, Field

from yat.errors import YatError
from yat.home.env.project_plan import ProjectPlan, Week, add_to_plan, load_plan, plan_file
from yat.rules.guard.targets import new_code
from yat.rules.project import meetings
from yat.study.model_calls.structured import structured
from yat.study.project.files import DRIVE, files_in
from yat.study.study import Study

_Line = Annotated[str, Field(min_length=1, max_length=200)]
_AGREEMENTS, _FILES = 30, 50


class DraftTask(BaseModel):
    title: _Line
    done_when: _Line
    evidence: str = ""
    expect: list[_Line] = Field(default=[], max_length=8)


class DraftWeek(BaseModel):
    title: _Line
    tasks: list[DraftTask] = Field(min_length=1, max_length=6)


class Draft(BaseModel):
    weeks: list[DraftWeek] = Field(min_length=1, max_length=16)


def draft_plan(study: Study, wishes: str) -> None:
    env, briefing = study.env, study.briefing
    if load_plan(env).in_order():
        raise YatError(f"There is a plan already, and it is yours to change: {plan_file(env)}")
    if not study.client:
        raise YatError(f"Drafting a plan needs a model. Write one with /plan add TITLE, or in {plan_file(env)}.")
    if not (wishes or env.spec.goal or briefing.agreements):
        raise YatError("Say what you are building, as in /plan draft a shop's API, in four weeks.")
    task = {
        **env.spec.model_dump(mode="json", include={"title", "goal", "goal_date"}),
        "today": str(study.today),
        "wishes": wishes,
        "learner": briefing.told_enrolment,
        "agreed": [agreement.text for agreement in briefing.agreements[:_AGREEMENTS]],
        "files": list(files_in(env, DRIVE))[:_FILES],
        "connectors": list(env.spec.project.evidence),
    }

    def fault_in(draft: Draft) -> str | None:
        tasks = [task for week in draft.weeks for task in week.tasks]
        text = "\n".join(f"{task.title}\n{task.done_when}" for task in tasks)
        if unknown := {task.evidence for task in tasks} - {"", *env.spec.project.evidence}:
            return f"evidence {min(unknown)!r} is not one of the connectors"
        if agreement := next(meetings.contradicted(text, meetings.ruled_out(briefing.agreements)), None):
            return f"it goes against what was agreed: {agreement.text}"
        return f"it writes the learner's code: {line}" if (line := new_code(text, given=())) else None

    draft = structured(study, "plan", task, Draft, fault_in)
    plan = ProjectPlan.model_validate(draft.model_dump())
    ids = iter(planned.id for planned in plan.in_order())
    weeks = [
        Week(title=week.title, tasks=tuple(task.model_copy(update={"id": next(ids)}) for task in week.tasks))
        for week in plan.weeks
    ]
    add_to_plan(env, weeks)
