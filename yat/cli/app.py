"""The command table. Each command imports what is slow by itself, so that none waits for another's libraries."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from yat import __version__
from yat.cli.chat import claude_code, learn, lessons
from yat.cli.common import HomeOption
from yat.cli.data import forget, knowledge_base, source_list, sources, transfer, warehouse
from yat.cli.error_handling import run_command
from yat.cli.evals import commands, demo
from yat.cli.ops import lint, schedules, trace, usage, web
from yat.cli.study import anki, envs, mastery, memory, notebook, practice, project, retro

if TYPE_CHECKING:
    from yat.retro.reflector_proposals import LintFault

app = typer.Typer(
    help="Your AI tutor: lessons from your own books that make you do the thinking.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
# As `yat --help` lists them: what a learner does every day comes first.
_GROUPS: dict[str, dict[str, Callable[..., None] | typer.Typer]] = {
    "Study": {
        "start": lessons.start,
        "chat": lessons.chat,
        "today": mastery.today,
        "read": lessons.read,
        "practice": practice.practice,
        "learn": learn.learn,
        "project": project.project,
        "web": web.web,
    },
    "Your books and notes": {
        "add": sources.add,
        "sources": source_list.sources,
        "lookup": sources.lookup,
        "page": sources.page,
        "quote": sources.quote,
        "env": envs.app,
    },
    "Your progress": {
        "mastery": mastery.mastery,
        "notebook": notebook.notebook,
        "memory": memory.memory,
        "profile": memory.profile,
        "stats": retro.stats,
    },
    "Setup and your data": {
        "doctor": schedules.doctor,
        "schedule": schedules.schedule,
        "usage": usage.usage,
        "export": transfer.export,
        "import": transfer.import_,
        "forget": forget.forget,
        "demo": demo.demo,
    },
    "Other apps": {"install": claude_code.install, "anki": anki.app, "kb": knowledge_base.app},
    "For engineers": {
        "run": warehouse.run,
        "serve": schedules.serve,
        "sql": warehouse.sql,
        "trace": trace.trace,
        "lint": lint.lint,
        "harness": retro.harness,
        "plugins": project.plugins,
        "hook": claude_code.hook,
        "evals": commands.app,
    },
}
for group, named in _GROUPS.items():
    for name, command in named.items():
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=group)
        else:
            settings = {"ignore_unknown_options": command is practice.practice}  # an answer may well be "-273"
            app.command(name, rich_help_panel=group, context_settings=settings)(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"yat {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    home: HomeOption = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    context.obj = home


@cache
def _command() -> Callable[..., object]:
    return typer.main.get_command(app)


def lint_harness(harness: Path, is_own: bool) -> list["LintFault"]:
    """Lints a harness for the flows, which run outside any command."""
    return lint.harness_faults(_command(), harness, is_own)


def run() -> None:
    run_command(_command(), "yat")
