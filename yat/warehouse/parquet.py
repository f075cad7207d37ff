"""Writes the warehouse's documented tables and views as Parquet files."""

from pathlib import Path

from yat.errors import YatError
from yat.home.paths import Home, replacing
from yat.warehouse.connection import Warehouse

_NAMES = """SELECT table_name FROM information_schema.tables
            WHERE table_catalog = 'yat' AND table_schema = 'main' ORDER BY ALL"""


def export_parquet(home: Home, folder: Path, *, overwrite: bool) -> list[Path]:
    """Writes a file for each table and view, all from the same publish, and returns their paths."""
    if folder.resolve().is_relative_to(home.root):
        raise YatError(f"{folder} is inside your home, where `yat forget` would miss it. Name another folder.")
    if folder.exists() and not folder.is_dir():
        raise YatError(f"{folder} is a file. With --parquet, name a folder.")
    with Warehouse(home.warehouse).need() as connection:
        files = [folder / f"{name}.parquet" for (name,) in connection.execute(_NAMES).fetchall()]
        if (taken := next(filter(Path.exists, files), None)) and not overwrite:
            raise YatError(f"{taken} exists. Name another folder, or pass --force to replace its files.")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for file in files:
            with replacing(file.absolute()) as scratch:
                scratch.touch(mode=0o600)
                connection.execute(f"COPY {file.stem} TO ? (FORMAT parquet, USE_TMP_FILE false)", [str(scratch)])
    return files
