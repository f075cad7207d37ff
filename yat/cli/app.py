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
from yat.cli.evals import commands, demo
from yat.cli.ops import lint, schedules, trace, usage, web
from yat.cli.running import run_command
from yat.cli.study import anki, envs, mastery, memory, notebook, practice, project, retro

if TYPE_CHECKING:
    from yat.retro.reflector_proposals import Fault

app = typer.Typer(
    help="Your AI tutor: lessons from your own books that make you do the thinking.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
_COMMANDS: list[Callable[..., None]] = [
    *(lessons.start, lessons.chat, lessons.read, mastery.today, mastery.mastery, practice.practice, notebook.notebook),
    *(web.web, project.project, trace.trace, project.plugins),
    *(sources.add, source_list.sources, sources.lookup, sources.quote, sources.page),
    *(warehouse.run, warehouse.sql, demo.demo, lint.lint),
]
for command in _COMMANDS:
    # An answer may well be "-273".
    app.command(context_settings={"ignore_unknown_options": command is practice.practice})(command)
_BY_NAME: dict[str, Callable[..., None]] = {
    **memory.COMMANDS,
    **retro.COMMANDS,
    **schedules.COMMANDS,
    "usage": usage.usage,
    "export": transfer.export,
    "import": transfer.import_,
    "forget": forget.forget,
    "learn": learn.learn,
    **claude_code.COMMANDS,
}
for name, command in _BY_NAME.items():
    app.command(name)(command)
app.add_typer(envs.app, name="env")
app.add_typer(commands.app, name="evals")
app.add_typer(knowledge_base.app, name="kb")
app.add_typer(anki.app, name="anki")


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


def lint_harness(harness: Path, is_own: bool) -> list["Fault"]:
    """For the flows, which run outside any command."""
    return lint.harness_faults(_command(), harness, is_own)


def run() -> None:
    run_command(_command(), "yat")
