"""`yat lint` on one harness, for the retro flow. It stands here since it needs the table of commands."""

from pathlib import Path

import typer

from yat.cli.app import app
from yat.cli.lint import with_scripts
from yat.lint.everything import check_harness
from yat.memory.reflector_proposals import Fault


def harness_faults(harness: Path, is_own: bool) -> list[Fault]:
    problems = dict.fromkeys(check_harness(harness, with_scripts(typer.main.get_command(app)), is_own=is_own))
    return [Fault(p.file.relative_to(harness).as_posix(), p.line, p.severity, p.message) for p in problems]
