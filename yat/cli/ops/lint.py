"""`yat lint`, and the description of yat's commands that the lint checks a harness against."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args, get_origin, get_type_hints

import typer

from yat.cli.common import HOME, JsonOption, err, print_json, say
from yat.home.paths import Home
from yat.text.tokens import counted

if TYPE_CHECKING:
    from yat.lint.commands import ShellCommand
    from yat.retro.reflector_proposals import LintFault

HarnessOption = Annotated[
    Path | None,
    typer.Option(
        exists=True, file_okay=False, resolve_path=True, help="Check this folder in place of the harness in use."
    ),
]


def lint(context: typer.Context, harness: HarnessOption = None, home: Home = HOME, as_json: JsonOption = False) -> None:
    """Check the skills, the prompts and your subjects, and name each problem by file and line."""
    from yat.lint.everything import find_problems

    problems = find_problems(home, with_scripts(context.find_root().command), harness)
    errors = sum(problem.severity == "error" for problem in problems)
    if as_json:
        print_json([problem._asdict() for problem in problems])
    else:
        for file, line, severity, message in problems:
            is_error = severity == "error"
            say(f"{file}:{line}: {'' if is_error else 'warning: '}{message}", "" if is_error else "yellow")
        summary = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}."
        say(summary if problems else "No problems.", to=err)
    raise typer.Exit(bool(errors))


def harness_faults(root: Any, harness: Path, is_own: bool) -> list["LintFault"]:
    """Lints one harness for the evals and the retro. `root` is the `yat` command, whose names a harness may use."""
    from yat.lint.everything import check_harness
    from yat.retro.reflector_proposals import LintFault

    problems = dict.fromkeys(check_harness(harness, with_scripts(root), is_own=is_own))
    return [LintFault(p.file.relative_to(harness).as_posix(), p.line, p.severity, p.message) for p in problems]


def with_scripts(root: Any) -> "ShellCommand":
    from yat.cli.chat.harness_scripts import SCRIPTS

    scripts = {name: described(typer.main.get_command(script)) for name, script in SCRIPTS.items()}
    return replace(described(root), scripts=scripts)


def described(command: Any) -> "ShellCommand":
    from yat.lint.commands import ShellCommand

    words = {name: described(inner) for name, inner in getattr(command, "commands", {}).items()}
    for first in [param for param in command.params if param.param_type_name == "argument"][:1]:
        if get_origin(actions := get_type_hints(command.callback)[first.name]) is Literal:
            words |= dict.fromkeys(get_args(actions), ShellCommand())
    options = (name for param in command.params for name in (*param.opts, *param.secondary_opts))
    return ShellCommand(frozenset(name for name in options if name.startswith("--")), words)
