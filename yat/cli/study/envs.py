"""`yat env`: make and list envs."""

from typing import Annotated

import typer

from yat.cli.common import HOME, JsonOption, out, print_json, say, table, warn
from yat.home.env.env_file import create_env
from yat.home.paths import Home
from yat.study.learner import Learner

app = typer.Typer(help="Make and list subjects. A subject, or env, is one thing that you study.", no_args_is_help=True)


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="Letters, digits and dashes.")],
    title: Annotated[str | None, typer.Option(help="What lessons call it.")] = None,
    project: Annotated[bool, typer.Option("--project", help="For something that you build, with a plan.")] = False,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Make a subject that is active every day."""
    env = create_env(home, name, title, project=project)
    if as_json:
        print_json({"env": env.name, "folder": env.folder})
    else:
        way_on = "say there where your work is, and run yat chat" if project else "yat add FILE"
        say(f"Made {env.folder / 'env.toml'}.\nNext: {way_on} --env {env.name}")


@app.command("list")
def list_(home: Home = HOME, as_json: JsonOption = False) -> None:
    """List the subjects, and mark today's plan."""
    learner = Learner.load(home)
    envs = [(env.name, env.spec, env == learner.todays_env) for env in learner.envs]
    if as_json:
        print_json([{"env": name, "title": s.title, "status": s.status, "today": today} for name, s, today in envs])
    else:
        rows = [[name, spec.title, spec.status, "today's plan" * today] for name, spec, today in envs]
        out.print(
            table(rows, ["subject", "title", "status", ""])
            if rows
            else "No subjects yet. `yat start [FILE]` makes one."
        )
        say(f"Your home is {home.root}", "dim")
    warn(*learner.problems)
    raise typer.Exit(bool(learner.problems))
