"""`yat install`, `yat hook` and `yat evals build`, the commands for Claude Code."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from yat.cli.common import HOME, HomeOption, JsonOption, home_of, print_json, say
from yat.errors import describe, wants_traceback
from yat.home.paths import Home
from yat.text.shell_words import shell_word
from yat.text.tokens import counted

_BEGIN = "Start Claude Code anew, and type /yat:session for a lesson. Until you do, nothing is recorded."
_TOLD = {
    "installed": f"The plugin is installed. {_BEGIN}",
    "updated": f"The plugin is refreshed. {_BEGIN}",
    "unchanged": "The plugin is up to date. In Claude Code, /yat:session opens a lesson.",
    "removed": "The plugin is removed. Your lessons stay in your home.",
    "absent": "The plugin was not installed.",
}


def install(
    context: typer.Context,
    uninstall: Annotated[bool, typer.Option("--uninstall", help="Remove the plugin and its marketplace.")] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Install a plugin for taking lessons in Claude Code. Run it again after an upgrade, or an edit to your skills."""
    from yat.claude_code import installation

    outcome = installation.uninstall() if uninstall else installation.install(home_of(context, home))
    if as_json:
        print_json(asdict(outcome))
    else:
        say(_TOLD[outcome.status])


def hook(context: typer.Context, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Answer one of Claude Code's hooks, from JSON on stdin. The plugin calls this."""
    from yat.claude_code.hooks import HookInput, answer

    call = HookInput.parse(sys.stdin.buffer.read())
    try:
        print_json(answer(call, home_of(context, home)))
    except Exception as error:  # it is shown, and Claude Code goes on
        if wants_traceback(error):
            raise
        left = "This step of the lesson may not be recorded or checked. /clear leaves the lesson."
        print_json({"systemMessage": f"{describe(error)} {left}"})


def build(
    out: Annotated[Path | None, typer.Option(help="Where to write. Default: evals/plugin in your home.")] = None,
    case: Annotated[list[str] | None, typer.Option(help="Only the cases whose id holds this. May be repeated.")] = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Write the golden cases for `claude plugin eval`. It calls no model."""
    from yat.evals.cases.plugin_cases import build_cases

    built = build_cases(home, out.expanduser().absolute() if out else None, case or [])
    if as_json:
        print_json(asdict(built))
        return
    say(f"Wrote {counted(len(built.cases), 'case')} to {built.folder}")
    if built.left_out:
        say(f"Left out {len(built.left_out)} in which Claude Code's model writes no reply. --json says why.")
    say("This runs them, and is paid for:")
    print(f"claude plugin eval {shell_word(built.folder)} --no-publish --runs 1 --ablation none")
