"""`yat export` and `yat import`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from yat.cli.common import HOME, JsonOption, print_json, progress_bars, restore_ctrl_c, say, warn
from yat.home.paths import Home

_PARQUET = Path("yat-parquet")


def export(
    file: Annotated[
        Path | None, typer.Argument(help=f"The zip file, or for --parquet a folder ({_PARQUET}).", readable=False)
    ] = None,
    parquet: Annotated[bool, typer.Option("--parquet", help="Write the warehouse's tables and views instead.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Back up your subjects, books, history and settings in one file. It holds no API key."""
    from yat.ops.export_home import export_home

    if parquet:
        _export_parquet(home, file or _PARQUET, force, as_json)
        return
    if not file:
        raise typer.BadParameter("Name the zip file to write.", param_hint="FILE")
    with progress_bars("Exporting"):
        exported = export_home(home, file, overwrite=force)
    size = file.stat().st_size
    warn(*exported.warnings)
    if as_json:
        print_json({"file": file.resolve(), "bytes": size, **asdict(exported)})
    else:
        say(f"Exported {exported.files:,} files to {file} ({size / 1e6:,.1f} MB). It is not encrypted.", "green")


def _export_parquet(home: Home, folder: Path, force: bool, as_json: bool) -> None:
    from yat.warehouse.parquet import export_parquet

    with progress_bars("Exporting"):
        files = export_parquet(home, folder, overwrite=force)
    if as_json:
        print_json({"folder": folder.resolve(), "files": [file.name for file in files]})
    else:
        say(f"Wrote {len(files)} Parquet files to {folder}, as of the last update. They are not encrypted.", "green")


def import_(
    file: Annotated[Path, typer.Argument(help="A file that `yat export` wrote.", readable=False)],
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Restore a backup into an empty data folder. It calls no model."""
    from yat.ops.import_home import import_home

    restore_ctrl_c()
    with progress_bars("Importing") as watch:
        imported = import_home(home, file, watch)
    warn(*imported.warnings)
    if as_json:
        print_json({"home": home.root, **asdict(imported)})
    else:
        say(
            f"Imported {imported.files:,} files into {home.root}. Subjects: {', '.join(imported.envs) or 'none'}.",
            "green",
        )
