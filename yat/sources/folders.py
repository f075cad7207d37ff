"""Finds the sources in a folder, and passes over what desktops, editors and browsers leave there."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from yat.errors import YatError
from yat.extract.readers import is_supported
from yat.text.patterns import regex

MAX_FILES = 2000
_MAX_ENTRIES = 50_000  # of any kind, so that naming a whole disk is refused at once
_CLUTTER = regex(r"[.~].*|.*~|thumbs\.db|desktop\.ini|__macosx|__pycache__|node_modules", re.IGNORECASE)
_PAGE_ASSETS = regex(r"(.+)(?:_files|-Dateien|_fichiers|_archivos)")  # saved by a browser beside its page


class Contents(NamedTuple):
    sources: list[Path]
    others: list[Path]  # in formats that yat does not read


def contents_of(folder: Path, leaving_out: Path) -> Contents:
    """The readable files in a folder, and the others. A YatError's message is meant to follow the folder's name."""
    found = Contents([], [])
    for count, path in enumerate(files_under(folder, leaving_out), start=1):
        (found.sources if is_supported(path) else found.others).append(path)
        if len(found.sources) > MAX_FILES or count > _MAX_ENTRIES:
            raise YatError(
                f"the limit for a folder is {MAX_FILES:,} sources among {_MAX_ENTRIES:,} files. Name a smaller one."
            )
    if not found.sources:
        raise YatError("it is a folder with no file that yat reads. `yat add --help` lists the formats.")
    return found


def files_under(folder: Path, leaving_out: Path | None = None) -> Iterator[Path]:
    """Every file in the folder, in natural order: week 2 before week 10. Links to folders are not followed."""
    with os.scandir(folder) as listing:
        entries = sorted((e for e in listing if not _CLUTTER.fullmatch(e.name)), key=lambda e: _natural(e.name))
    pages = {Path(entry.name).stem for entry in entries if entry.name.lower().endswith((".html", ".htm"))}
    for entry in entries:
        path = Path(entry.path)
        if not entry.is_dir():
            yield path
        elif not entry.is_symlink() and path.resolve() != leaving_out:
            assets = _PAGE_ASSETS.fullmatch(entry.name)
            if not (assets and assets[1] in pages):
                yield from files_under(path, leaving_out)


def _natural(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold()), name
