"""`yat learn`, `yat kb` and `yat anki`: the commands that reach DeepTutor and Anki."""

from collections.abc import Callable

import typer

kb_app = typer.Typer(help="Ground an env in DeepTutor.", no_args_is_help=True)
anki_app = typer.Typer(help="Take your own work to Anki.", no_args_is_help=True)
COMMANDS: dict[str, Callable[..., None]] = {}
