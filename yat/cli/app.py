"""The command table. A command is imported only when it is named, so that none waits for another's libraries."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from typer.core import TyperGroup

from yat import __version__
from yat.cli.common import HomeOption
from yat.cli.error_handling import run_command

if TYPE_CHECKING:
    from yat.retro.reflector_proposals import LintFault

# As `yat --help` lists them: what a learner does every day comes first.
_GROUPS: dict[str, dict[str, str]] = {
    "Study": {
        "start": "chat.lessons:start",
        "chat": "chat.lessons:chat",
        "today": "study.mastery:today",
        "goal": "study.goal:goal",
        "read": "chat.lessons:read",
        "practice": "study.practice:practice",
        "learn": "chat.learn:learn",
        "project": "study.project:project",
        "web": "ops.web:web",
    },
    "Your books and notes": {
        "add": "data.add:add",
        "sources": "data.source_list:sources",
        "lookup": "data.sources:lookup",
        "page": "data.sources:page",
        "quote": "data.sources:quote",
        "env": "study.envs:app",
    },
    "Your progress": {
        "mastery": "study.mastery:mastery",
        "notebook": "study.notebook:notebook",
        "memory": "study.memory:memory",
        "profile": "study.memory:profile",
        "stats": "study.retro:stats",
    },
    "Setup and your data": {
        "model": "ops.model:app",
        "doctor": "ops.schedules:doctor",
        "schedule": "ops.schedules:schedule",
        "usage": "ops.usage:usage",
        "export": "data.transfer:export",
        "import": "data.transfer:import_",
        "forget": "data.forget:forget",
        "demo": "evals.demo:demo",
    },
    "Other apps": {"install": "chat.claude_code:install", "anki": "study.anki:app", "kb": "data.knowledge_base:app"},
    "For engineers": {
        "run": "data.warehouse:run",
        "serve": "ops.schedules:serve",
        "sql": "data.warehouse:sql",
        "trace": "ops.trace:trace",
        "lint": "ops.lint:lint",
        "harness": "study.retro:harness",
        "plugins": "study.project:plugins",
        "hook": "chat.claude_code:hook",
        "evals": "evals.commands:app",
    },
}
_GROUP_OF = {name: group for group, named in _GROUPS.items() for name in named}


class _Commands(Mapping[str, object]):
    def __getitem__(self, name: str) -> object:
        return _load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_GROUP_OF)

    def __len__(self) -> int:
        return len(_GROUP_OF)


class _Root(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = cast("Any", _Commands())


@cache
def _load(name: str) -> object:
    module, attribute = _GROUPS[group := _GROUP_OF[name]][name].split(":")
    command, holder = getattr(import_module(f"yat.cli.{module}"), attribute), typer.Typer(rich_markup_mode="markdown")
    if isinstance(command, typer.Typer):
        holder.add_typer(command, name=name, rich_help_panel=group)
    else:
        settings = {"ignore_unknown_options": name == "practice"}  # an answer may well be "-273"
        holder.command(name, rich_help_panel=group, context_settings=settings)(command)
    return typer.main.get_group(holder).commands[name]


app = typer.Typer(
    cls=_Root,
    help="Your AI tutor: lessons from your own books that make you do the thinking.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)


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
    from yat.cli.ops.lint import harness_faults

    return harness_faults(_command(), harness, is_own)


def run() -> None:
    run_command(_command(), "yat")
