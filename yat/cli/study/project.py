"""`yat project` and `yat plugins`."""

from typing import Annotated, Any, Literal

import typer

from yat.cli.common import HOME, JsonOption, fail, out, print_json, table
from yat.cli.study.reporting import EnvOption, open_study, show
from yat.connectors.catalogue import CONNECTORS
from yat.home.paths import Home
from yat.plugins import Registry
from yat.study.project.evidence_check import check_work
from yat.study.project.plan import Project
from yat.tutor.capabilities.catalogue import CAPABILITIES
from yat.tutor.tools.common import TOOLS
from yat.tutor.views.project import show_check, show_plan

Action = Literal["plan", "check"]


def project(
    context: typer.Context,
    action: Annotated[Action, typer.Argument(metavar="[ACTION]", help="plan or check.")] = "plan",
    env: EnvOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """See a project's plan, or have your work checked. To mark a sub-task as done, use the chat."""
    study = open_study(context, home, env)
    if action == "plan":
        show(study, Project(study).report(), show_plan, as_json)
    else:
        check = check_work(study, Project(study).need_current())
        report = check.as_record().model_dump(exclude={"marker"}) | {"notes": check.notes}
        show(study, report, lambda events, _: show_check(events, check), as_json)


def plugins(home: Home = HOME, as_json: JsonOption = False) -> None:
    """List the capabilities, tools and connectors, and the package that each comes from."""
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
    fail(*problems)
    raise typer.Exit(bool(problems))
