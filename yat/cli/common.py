"""The options and the output that the commands share. Everything that is printed is text, never markup."""

import json
import math
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from yat.errors import YatError
from yat.extract.readers import is_supported
from yat.home.env.env_file import Env, env_names, load_env
from yat.home.harness.prompts import use_harness_of
from yat.home.paths import Home
from yat.records.loss_notices import take_notices
from yat.text.cleaning import clean

_HOME_HELP = "Your data folder. Default: YAT_HOME, else the platform's own."
HomeOption = Annotated[Path | None, typer.Option("--home", help=_HOME_HELP)]  # the bare path, for `home_of`
ACTION = typer.Argument(metavar="[ACTION]", help="One of those above.")
EnvOption = Annotated[str | None, typer.Option("--env", help="The subject. May be left out if you have only one.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON alone on stdout.")]

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def home_of(context: typer.Context, flag: Path | None) -> Home:
    """Locates the home, and uses its harness from here on. `--home` may stand before the command or after it.

    As the command ends, it tells of any lost records that nothing else has told of.
    """
    home = Home.locate(flag or context.obj)
    use_harness_of(home)
    context.call_on_close(lambda: warn(*take_notices(home.tracker)))
    return home


# A command that declares `home: Home = HOME` is handed its home, located and in use.
HOME = typer.Option(None, "--home", path_type=Path, callback=home_of, help=_HOME_HELP)  # type: ignore[arg-type]


def env_of(home: Home, name: str | None) -> Env:
    names = env_names(home)
    if name is None and not names:
        raise YatError(f"There is no subject in {home.root} yet. `yat start [FILE]` or `yat env new NAME` makes one.")
    if name is None and len(names) > 1:
        raise typer.BadParameter(f"Name one of: {', '.join(names)}.", param_hint="--env")
    return load_env(home, names[0] if name is None else name)


def restore_ctrl_c() -> None:
    """Makes Ctrl-C interrupt a read again. Importing polars installs a handler under which it does not."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def input_lines() -> Iterator[str]:
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", errors="replace").rstrip("\r\n")


def say(text: str, style: str = "", *, to: Console = out) -> None:
    to.print(Text(clean(text), style), soft_wrap=not to.is_terminal)


def warn(*texts: str) -> None:
    for text in texts:
        say(text, "yellow", to=err)


def fail(*texts: str) -> None:
    for text in texts:
        say(text, "red", to=err)


def print_json(value: object) -> None:
    print(json.dumps(_plain(value)), flush=True)


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def table(rows: Sequence[Sequence[object]], header: Sequence[str] = ()) -> Table:
    grid = Table(box=box.SIMPLE_HEAD if header else None, show_header=bool(header), show_edge=False, pad_edge=False)
    for title in header or [""] * max(map(len, rows), default=0):
        grid.add_column(Text(clean(title)), overflow="fold")
    for row in rows:
        grid.add_row(*(Text("" if cell is None else clean(str(cell))) for cell in row))
    return grid


@contextmanager
def progress_bars(doing: str) -> Iterator[Callable[[Path], Callable[[int, int], None]]]:
    """A spinner for the whole job and a bar for the file being read, on stderr and only at a terminal."""
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[count]}"),
    )
    if not sys.stderr.isatty():
        yield lambda path: lambda done, total: None
        return
    # A descriptor of its own, since a flow points stderr at a log file while Prefect's server starts.
    with (
        os.fdopen(os.dup(sys.stderr.fileno()), "w", errors="replace") as terminal,
        Progress(*columns, console=Console(file=terminal), transient=True, redirect_stdout=False) as bars,
    ):
        task = bars.add_task(doing, total=None, count="")

        def watch(path: Path) -> Callable[[int, int], None]:
            def advance(done: int, total: int) -> None:
                description = f"Reading {clean(path.name)}" if done < total else doing
                unit = "pages" if path.suffix.lower() == ".pdf" else "" if is_supported(path) else "files"
                count = f"{done}/{total} {unit}" if unit else f"{done / max(1, total):.0%}"
                bars.update(task, description=description, completed=done, total=total + 1, count=count)

            return advance

        yield watch
