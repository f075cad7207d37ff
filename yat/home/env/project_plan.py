"""Loads and adds to plan.toml, a project's weeks and sub-tasks. Their progress is in the records, and not here."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field, model_validator

from yat.errors import YatError
from yat.home.edited_files import AnyCase, Typed, Words, as_words, parse_toml, read_text, validate, write_text
from yat.home.env.env_file import Env, name_for

MAX_BYTES = 200_000
_Listed = BeforeValidator(lambda typed: [typed] if isinstance(as_words(typed), str) else typed)


class Subtask(Typed):
    title: Words = Field(min_length=1, max_length=200)
    id: Words = ""  # keeps its history when the title changes
    done_when: Words = Field(default="", max_length=500)
    evidence: Annotated[str, AnyCase] = ""  # a connector
    expect: Annotated[tuple[Words, ...], _Listed] = ()  # what the work will hold

    @model_validator(mode="before")
    @classmethod
    def _from_title(cls, typed: Any) -> Any:
        return {"title": typed} if isinstance(typed, str) else typed


class Week(Typed):
    title: Words = Field(default="", max_length=200)
    tasks: tuple[Subtask, ...] = ()


class PlannedSubtask(NamedTuple):
    id: str
    number: str  # as in 2.1
    week: str
    task: Subtask


class ProjectPlan(Typed):
    weeks: tuple[Week, ...] = ()

    @model_validator(mode="after")
    def _own_ids(self) -> "ProjectPlan":
        ids = Counter(planned.id for planned in self.in_order())
        if repeated := [name for name, times in ids.items() if times > 1]:
            raise ValueError(f"two sub-tasks have the id {repeated[0]!r}. Give one of them another `id`.")
        return self

    def in_order(self) -> list[PlannedSubtask]:
        planned, titles = [], Counter[str]()
        for week_number, week in enumerate(self.weeks, start=1):
            for number, task in enumerate(week.tasks, start=1):
                name = name_for(task.title)
                titles[name] += 1
                name += f"-{titles[name]}" * (titles[name] > 1)
                planned.append(PlannedSubtask(task.id or name, f"{week_number}.{number}", week.title, task))
        return planned


def plan_file(env: Env) -> Path:
    return env.folder / "plan.toml"


def load_plan(env: Env) -> ProjectPlan:
    path = plan_file(env)
    if path.exists() and path.stat().st_size > MAX_BYTES:
        raise YatError(f"{path} is over the limit of {MAX_BYTES:,} bytes. Split the project into two subjects.")
    return _parse(read_text(path), path) if path.exists() else ProjectPlan()


def add_to_plan(env: Env, weeks: list[Week]) -> None:
    """A week with no title joins the last one. What the learner wrote stays as it is."""
    import tomlkit  # only drafting and adding write a plan

    path, known = plan_file(env), load_plan(env)
    document = tomlkit.parse(read_text(path) if path.exists() else "")
    tables = document.setdefault("weeks", tomlkit.aot())
    for week in weeks:
        if week.title or not known.weeks:
            tables.append(week.model_dump(include={"title"}, exclude_defaults=True))
        tasks = tables[-1].setdefault("tasks", tomlkit.aot())
        for task in week.tasks:
            tasks.append(task.model_dump(mode="json", exclude_defaults=True))
    text = tomlkit.dumps(document)
    _parse(text, path)
    write_text(path, text)


def _parse(text: str, path: Path) -> ProjectPlan:
    return validate(ProjectPlan, parse_toml(text, path), path)
