"""`yat env`."""

from typing import Annotated

import typer

from yat.cli.common import HomeOption, JsonOption, home_of, out, print_json, say, table, warn
from yat.home.env.env_file import create_env
from yat.home.settings import Clock, load_settings
from yat.study.learner import Learner
from yat.warehouse.connection import Warehouse

app = typer.Typer(help="Make and list subjects. A subject, or env, is one thing that you study.", no_args_is_help=True)


@app.command()
def new(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="Letters, digits and dashes.")],
    title: Annotated[str | None, typer.Option(help="What lessons call it.")] = None,
    project: Annotated[bool, typer.Option("--project", help="For something that you build, with a plan.")] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a subject that is active every day."""
    env = create_env(home_of(context, home), name, title, project=project)
    if as_json:
        print_json({"env": env.name, "folder": env.folder})
    else:
        way_on = "say there where your work is, and run yat chat" if project else "yat add FILE"
        say(f"Made {env.folder / 'env.toml'}.\nNext: {way_on} --env {env.name}")


@app.command("list")
def list_(context: typer.Context, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """List the subjects, and mark today's plan."""
    folder = home_of(context, home)
    learner = Learner(folder, Clock.of(load_settings(folder)), Warehouse(folder.warehouse))
    if as_json:
        print_json(
            [
                {"env": e.name, "title": e.spec.title, "status": e.spec.status, "today": e == learner.todays_env}
                for e in learner.envs
            ]
        )
    else:
        rows = [[e.name, e.spec.title, e.spec.status, "today's plan" * (e == learner.todays_env)] for e in learner.envs]
        out.print(
            table(rows, ["subject", "title", "status", ""])
            if rows
            else "No subjects yet. `yat start [FILE]` makes one."
        )
        say(f"Your home is {folder.root}", "dim")
    for problem in learner.problems:
        warn(problem)
    raise typer.Exit(bool(learner.problems))
