"""`yat project` and `yat plugins`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from yat.cli.common import HomeOption, JsonOption, fail, home_of, out, print_json, table
from yat.cli.study.reporting import EnvOption, env_on, load_learner, show
from yat.connectors.catalogue import CONNECTORS
from yat.plugins import Registry
from yat.study.project.evidence_check import check_work
from yat.study.project.plan import Project
from yat.study.study import Study
from yat.tutor.capabilities.catalogue import CAPABILITIES
from yat.tutor.tools.common import TOOLS
from yat.tutor.views import project as project_views


class Action(StrEnum):
    PLAN = "plan"
    CHECK = "check"


def project(
    context: typer.Context,
    action: Annotated[Action, typer.Argument(metavar="[ACTION]", help="plan or check.")] = Action.PLAN,
    env: EnvOption = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """See a project's plan, or have your work on its current sub-task checked. You complete one in the chat."""
    learner = load_learner(context, home, None)
    study = Study(learner, env_on(learner, env))
    if action == Action.PLAN:
        show(study, Project(study).report(), project_views.plan, as_json)
    else:
        check = check_work(study, Project(study).need_current())
        report = check.as_record().model_dump(exclude={"marker"}) | {"notes": check.notes}
        show(study, report, lambda events, _: project_views.check(events, check), as_json)


def plugins(context: typer.Context, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """List the capabilities, tools and connectors, and the package that each comes from."""
    home_of(context, home)
    registries: dict[str, Registry[Any]] = {"capability": CAPABILITIES, "tool": TOOLS, "connector": CONNECTORS}
    rows = [
        {"kind": kind, "name": one.name, "aliases": one.aliases, "package": registry.packages.get(one.name, "yat")}
        for kind, registry in registries.items()
        for one in registry
    ]
    if as_json:
        print_json(rows)
    else:
        lines = [[row["kind"], row["name"], ", ".join(row["aliases"]), row["package"]] for row in rows]
        out.print(table(lines, ["kind", "name", "aliases", "package"]))
    problems = [problem for registry in registries.values() for problem in registry.problems]
    for problem in problems:
        fail(problem)
    raise typer.Exit(bool(problems))
